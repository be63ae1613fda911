/* The OpenAPI document, written from the route table. */
#include "schemas/openapi.h"

#include <ctype.h>

#include "server/core/export.h"
#include "server/core/router.h"

#define PUT(document, ...) ag_buf_printf(&(document)->yaml->out, __VA_ARGS__)

static void put_string(ag_openapi *document, const char *before, const char *text)
{
    PUT(document, "%s", before);
    ag_json_string(document->yaml, ag_str_of(text));
}

static void put_path(ag_openapi *document, ag_str path)
{
    PUT(document, "  ");
    for (ag_step step; ag_step_next(&path, &step);)
        PUT(document, step.kind == AG_STEP_LITERAL ? "/%.*s" : "/{%.*s}", AG_FMT(step.name));
    PUT(document, ":\n");
}

/* jobs/{jobId} is getJobsByJobId. */
static void put_operation_id(ag_openapi *document, const char *method, ag_str path, const char *suffix)
{
    PUT(document, "      operationId: %s", method);
    for (ag_step step; ag_step_next(&path, &step);) {
        PUT(document, "%s", step.kind == AG_STEP_LITERAL ? "" : "By");
        const unsigned char *name = (const unsigned char *)step.name.ptr;
        for (size_t i = 0; i < step.name.len; i++)
            if (isalnum(name[i]))
                PUT(document, "%c", i && isalnum(name[i - 1]) ? name[i] : toupper(name[i]));
    }
    PUT(document, "%s\n", suffix);
}

static void put_param_schema(ag_openapi *document, const ag_param *row)
{
    static const char *const schemas[] = {
        [AG_PARAM_COUNT] = "type: integer, format: int64, minimum: 0",
        [AG_PARAM_LENGTH] = "type: integer, format: int64, minimum: -1",
        [AG_PARAM_INTEGER] = "type: integer, format: int64",
        [AG_PARAM_FLAG] = "type: boolean",
        [AG_PARAM_TEXT] = "type: string",
        [AG_PARAM_DATE] = "type: string, examples: [\"2026-02-03\", \"2026-02-03T16:42:59.720GMT\"]",
        [AG_PARAM_CHOICE] = "",
        [AG_PARAM_CHOICES] = "type: array, items: {",
        [AG_PARAM_QUANTILES] = "type: string, examples: [\"0.05,0.5,0.95\"]",
    };
    bool repeats = row->kind == AG_PARAM_CHOICES;
    PUT(document, "{%s", schemas[row->kind]);
    if (row->choices)
        ag_openapi_choices(document, row->choices);
    PUT(document, "%s", repeats ? "}" : "");
    if (row->default_value && row->kind <= AG_PARAM_FLAG)
        PUT(document, ", default: %s", row->default_value);
    else if (row->default_value && repeats)
        PUT(document, ", default: [\"%s\"]", row->default_value);
    else if (row->default_value)
        put_string(document, ", default: ", row->default_value);
    PUT(document, "}\n");
}

static void put_query_param(ag_openapi *document, const ag_param *row)
{
    put_string(document, "        - name: ", row->name);
    if (row->description)
        put_string(document, "\n          description: ", row->description);
    PUT(document, "\n          in: query\n%s", row->is_required ? "          required: true\n" : "");
    PUT(document, "          schema: ");
    put_param_schema(document, row);
}

/* A list or a page needs no `list`. Any other route needs one, and each has its own choices. */
static void put_export_params(ag_openapi *document, ag_arena *arena, const ag_route *route)
{
    ag_str_list lists = ag_export_lists(route, arena);
    const char **names = AG_ARENA_NEW(arena, const char *, lists.count);
    for (size_t i = 0; i < lists.count; i++)
        names[i] = lists.items[i].ptr;
    ag_type choices = {AG_KIND_ENUM, .count = lists.count, .names = names};
    for (const ag_param *row = ag_export_params; row->name; row++)
        if (strcmp(row->name, "list") != 0)
            put_query_param(document, row);
        else if (!ag_export_row_type(route))
            put_query_param(document, &(ag_param){row->name, AG_PARAM_CHOICE, NULL, row->description, &choices});
}

static void put_params(ag_openapi *document, ag_str path, const ag_param *rows)
{
    for (ag_step step; ag_step_next(&path, &step);)
        if (step.kind != AG_STEP_LITERAL)
            PUT(document, "        - {name: %.*s, in: path, required: true, schema: {%s}}\n", AG_FMT(step.name),
                step.kind == AG_STEP_NUMBER ? "type: integer, format: int64, minimum: 0" : "type: string");
    for (const ag_param *row = rows; row && row->name; row++)
        put_query_param(document, row);
}

static void put_content(ag_openapi *document, const ag_route *route, bool has_exports)
{
    PUT(document, "        \"200\":\n          description: OK\n          content:\n");
    if (!route->reply) {
        PUT(document, "            \"%s\": {}\n", route->media_type);
        return;
    }
    PUT(document, "            application/json: {schema: ");
    ag_openapi_schema(document, route->reply);
    PUT(document, "}\n");
    for (ag_export_format format = AG_AS_JSON + 1; has_exports && format < ag_export_format_type.count; format++)
        PUT(document, "            \"%s\": {}\n", ag_writer_of(format)->media_type);
}

static void put_body(ag_openapi *document, const ag_param *rows)
{
    static const char *const media_types[] = {"application/json", "application/x-www-form-urlencoded"};
    PUT(document, "      requestBody:\n        description: The query's parameters may come here instead.\n"
                  "        content:\n");
    for (size_t i = 0; i < AG_COUNT(media_types); i++) {
        PUT(document, "          %s:\n            schema:\n              type: object\n              properties:\n",
            media_types[i]);
        for (const ag_param *row = rows; row->name; row++) {
            put_string(document, "                ", row->name);
            PUT(document, ": ");
            put_param_schema(document, row);
        }
    }
}

static void put_operation(ag_openapi *document, ag_arena *arena, const ag_route *route, const char *prefix,
                          const char *id_suffix)
{
    static const char *const methods[] = {[AG_GET] = "get", [AG_POST] = "post", [AG_PUT] = "put"};
    ag_str path = ag_arena_printf(arena, "%s%s", prefix, route->path);
    put_path(document, path);
    PUT(document, "    %s:\n", methods[route->method]);
    put_string(document, "      summary: ", route->summary);
    PUT(document, "\n");
    if (route->access == AG_OWNERS)
        PUT(document, "      description: With identities on, only a log's owner and admins get it.\n");
    put_operation_id(document, methods[route->method], ag_str_of(route->path), id_suffix);
    bool has_exports = ag_has_exports(route, arena);
    if (route->params || has_exports || memchr(path.ptr, '{', path.len))
        PUT(document, "      parameters:\n");
    put_params(document, path, route->params);
    if (has_exports)
        put_export_params(document, arena, route);
    if (route->method != AG_GET && route->params)
        put_body(document, route->params);
    PUT(document, "      responses:\n");
    if (route->reply || route->media_type)
        put_content(document, route, has_exports);
    PUT(document, "        default: {$ref: \"#/components/responses/Error\"}\n");
}

static bool answer_openapi(ag_request *request)
{
    ag_openapi document = {&request->json};
    PUT(&document, "# Written by afterglow from its route table. To refresh the copy in schemas/:\n"
                   "#   build/afterglow get samples/app-tiny /api/v1/openapi.yaml > schemas/openapi.yaml\n"
                   "openapi: 3.1.0\n"
                   "info:\n"
                   "  title: afterglow\n"
                   "  version: v1\n"
                   "  description: The REST API of Spark's History Server, and afterglow's additions to it.\n"
                   "servers:\n"
                   "  - url: " AG_API_ROOT "\n"
                   "paths:\n");
    for (const ag_route *const *group = request->api->routes; *group; group++)
        for (const ag_route *route = *group; route->path; route++) {
            if (route->scope == AG_SCOPE_SERVER) {
                put_operation(&document, &request->arena, route, "", "");
                continue;
            }
            put_operation(&document, &request->arena, route, "applications/{appId}/", "OfApp");
            put_operation(&document, &request->arena, route, "applications/{appId}/{attemptId}/", "OfAttempt");
        }
    ag_openapi_finish(&document);
    PUT(&document, "  responses:\n"
                   "    Error:\n"
                   "      description: What went wrong. Only the 409 for an ambiguous id is JSON.\n"
                   "      content: {text/plain: {schema: {type: string}}, application/json: {}}\n");
    return true;
}

const ag_route ag_openapi_routes[] = {
    {"openapi.yaml", AG_SCOPE_SERVER, AG_ANYONE, answer_openapi, NULL, "This document", NULL, "application/yaml"},
    {0},
};
