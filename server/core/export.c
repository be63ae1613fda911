#include "server/core/export.h"

#include "server/core/router.h"
#include "server/export/accept.h"

typedef struct ag_reply_export {
    ag_tap tap; /* It comes first, so that its callback can cast it to this struct. */
    ag_request *request;
    ag_export_format format;
    const ag_type *row_type;
    ag_shape reply;   /* Always a struct. A reply that is a list is its only member. */
    ag_str list;      /* The dotted path to the rows in the reply. */
    bool is_streamed; /* The resource may print the rows one by one. */
    ag_export export;
} ag_reply_export;

/* ---- which rows a route has ---- */

static bool is_list_of_records(const ag_type *type)
{
    return type->kind == AG_KIND_LIST && type->item->kind == AG_KIND_STRUCT;
}

static const ag_field *rows_of_page(const ag_type *type)
{
    const ag_field *fields = type->fields(), *rows = NULL;
    for (const ag_field *field = fields; field < fields + type->count; field++) {
        const ag_type *member = field->type->kind == AG_KIND_REF ? field->type->item : field->type;
        if ((field->flags & AG_HIDDEN) || (member->kind != AG_KIND_LIST && member->kind != AG_KIND_STRUCT))
            continue;
        if (rows || !is_list_of_records(member))
            return NULL;
        rows = field;
    }
    return rows;
}

const ag_type *ag_export_row_type(const ag_route *route)
{
    const ag_type *reply = ag_takes_export_params(route) ? route->reply : NULL;
    if (reply && reply->kind == AG_KIND_LIST)
        return reply->item;
    const ag_field *rows = reply && reply->kind == AG_KIND_STRUCT ? rows_of_page(reply) : NULL;
    return rows ? rows->type->item : NULL;
}

static void add_lists(const ag_shape *record, const char *prefix, ag_str_list *paths, ag_arena *arena)
{
    AG_EACH (member, record->children)
        if (member->kind == AG_SHAPE_STRUCT)
            add_lists(member, ag_arena_printf(arena, "%s%.*s.", prefix, AG_FMT(member->name)).ptr, paths, arena);
        else if (member->kind == AG_SHAPE_LIST && is_list_of_records(member->type))
            AG_APPEND(arena, *paths, ag_arena_printf(arena, "%s%.*s", prefix, AG_FMT(member->name)));
}

ag_str_list ag_export_lists(const ag_route *route, ag_arena *arena)
{
    ag_str_list paths = {0};
    if (ag_takes_export_params(route) && route->reply->kind == AG_KIND_STRUCT) {
        ag_shape reply = ag_shape_of(route->reply, arena);
        add_lists(&reply, "", &paths, arena);
    }
    return paths;
}

bool ag_has_exports(const ag_route *route, ag_arena *scratch)
{
    return ag_export_row_type(route) || ag_export_lists(route, scratch).count;
}

const char *ag_export_query(const ag_route *route)
{
    const ag_param *length = ag_param_row(route->params, "length");
    return length && length->kind == AG_PARAM_LENGTH ? "length=-1" : "";
}

/* Follows a path that exists, and with it *value, which becomes NULL if anything on the way is absent. */
static const ag_shape *follow(const ag_shape *shape, ag_str path, const void **value)
{
    for (ag_str name; ag_str_split(&path, '.', &name);) {
        shape = shape->children.items;
        while (!ag_str_eq(shape->name, name))
            shape++;
        *value = ag_shape_member(shape, *value);
    }
    return shape;
}

/* ---- what a request asks for ---- */

static bool refuse_list(ag_request *request, ag_str_list lists, ag_str given)
{
    if (!lists.count && given.ptr && ag_export_row_type(request->route))
        return ag_fail(&request->err, AG_BAD_REQUEST, "This route takes no parameter \"list\": it is a list itself.");
    if (!lists.count)
        return ag_fail(&request->err, AG_BAD_REQUEST, "This route has no list to export. It answers only in JSON.");
    ag_str names = lists.items[0];
    for (size_t i = 1; i < lists.count; i++)
        names = ag_arena_printf(&request->arena, "%s, %s", names.ptr, lists.items[i].ptr);
    if (!given.ptr)
        return ag_fail(&request->err, AG_BAD_REQUEST,
                       "Missing parameter \"list\".  This route is not a list, but holds these: %s", names.ptr);
    return ag_fail(&request->err, AG_BAD_REQUEST, "Bad value for parameter \"list\".  Expected one of %s, got \"%.*s\"",
                   names.ptr, AG_FMT(given));
}

static bool choose_list(ag_reply_export *plan, ag_str given)
{
    ag_request *request = plan->request;
    const ag_type *reply = request->route->reply;
    plan->is_streamed = ag_export_row_type(request->route);
    if (plan->is_streamed && !given.ptr) {
        plan->list =
            reply->kind == AG_KIND_LIST ? plan->reply.children.items[0].name : ag_field_name(rows_of_page(reply));
        return true;
    }
    plan->list = given;
    ag_str_list lists = ag_export_lists(request->route, &request->arena);
    AG_EACH (path, lists)
        if (ag_str_eq(*path, given))
            return true;
    return refuse_list(request, lists, given);
}

bool ag_reply_export_plan(ag_request *request)
{
    if (!ag_takes_export_params(request->route))
        return true;
    request->varies_by_accept = !ag_param_text(request, "format").ptr &&
                                (ag_export_row_type(request->route) || ag_param_text(request, "list").ptr);
    ag_export_format format = request->varies_by_accept
                                  ? ag_accepted_format(request->accept)
                                  : (ag_export_format)ag_or(ag_param_number(request, "format"), AG_AS_JSON);
    if (format == AG_AS_JSON)
        return true;
    ag_reply_export *plan = AG_ARENA_NEW(&request->arena, ag_reply_export, 1);
    plan->request = request;
    plan->format = format;
    plan->reply = ag_shape_of(request->route->reply, &request->arena);
    if (!choose_list(plan, ag_param_text(request, "list")))
        return false;
    plan->row_type = follow(&plan->reply, plan->list, &(const void *){NULL})->type->item;
    request->export = plan;
    return true;
}

bool ag_wants_schema_only(const ag_request *request)
{
    return request->export && ag_param_flag(request, "schemaOnly");
}

/* "/api/v1/applications/app-1/stages/3/0/taskList?format=csv" is "app-1-stages-3-0-taskList.csv". */
static ag_str file_name(ag_request *request)
{
    ag_str path, target = request->target;
    ag_str_split(&target, '?', &path);
    path = ag_str_from(path, request->app_id.ptr ? strlen(AG_API_ROOT "/applications/") : strlen(AG_API_ROOT "/"));
    ag_str list = ag_param_text(request, "list");
    ag_str name = ag_arena_printf(&request->arena, "%.*s%s%.*s.%s", AG_FMT(path), list.ptr ? "-" : "", AG_FMT(list),
                                  ag_writer_of(request->export->format)->extension);
    for (char *slash = strchr(name.ptr, '/'); slash; slash = strchr(slash, '/'))
        *slash = '-';
    return name;
}

/* ---- the rows ---- */

/* A failure is recorded in the reader, because that stops every resource. */
static void add_rows(ag_reply_export *plan, const void *rows, size_t count)
{
    ag_error *err = &plan->request->reader.err;
    if (!err->code && !ag_export_add(&plan->export, rows, count))
        ag_fail(err, AG_BAD_REQUEST, "A row is too large for this format.");
}

static bool take(ag_tap *tap, const ag_type *type, const void *values, size_t count)
{
    ag_reply_export *plan = (ag_reply_export *)tap;
    if (plan->request->status != 200)
        return false;
    if (plan->is_streamed && type == plan->row_type) {
        add_rows(plan, values, count);
        return true;
    }
    if (type == plan->request->route->reply)
        follow(&plan->reply, plan->list, &values);
    else if (!plan->is_streamed || type->kind != AG_KIND_LIST || type->item != plan->row_type)
        return false;
    const ag_any_list *rows = values;
    for (size_t i = 0; rows && i < rows->count && ag_reply_flush(plan->request); i++)
        add_rows(plan, rows->items + i * plan->row_type->size, 1);
    return true;
}

void ag_reply_export_begin(ag_request *request)
{
    ag_reply_export *plan = request->export;
    ag_export_begin(&plan->export, plan->format, plan->row_type);
    plan->tap.take = take;
    request->json.tap = &plan->tap;
    request->rows = &plan->export.json.out;
    request->media_type = ag_writer_of(plan->format)->media_type;
    if (!request->varies_by_accept)
        request->suggested_name = file_name(request);
}

void ag_reply_export_end(ag_request *request)
{
    ag_export *export = &request->export->export;
    ag_export_end(export);
    if (request->status == 200) {
        ag_buf rest = export->json.out;
        export->json.out = request->json.out;
        request->json.out = rest;
    } else { /* Any other status comes with JSON. */
        request->media_type = AG_JSON_MEDIA_TYPE;
        request->suggested_name = AG_NO_STR;
    }
    request->rows = NULL;
    request->json.tap = NULL;
    ag_export_free(export);
}
