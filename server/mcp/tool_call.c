#include "server/mcp/tool_call.h"

#include "base/spelling.h"
#include "base/url.h"
#include "server/core/body.h"
#include "server/core/page_url.h"
#include "server/core/router.h"
#include "server/mcp/fit.h"

enum {
    MIN_RESULT_BYTES = 2000,
    MAX_RESULT_BYTES = 1000000,
    MAX_REPLY_BYTES = 16 << 20, /* A route's answer takes ten times that as a tree. */
    MAX_QUOTED = 64,
};

/* ---- arguments ---- */

static bool check_argument(ag_tool_call *call, ag_param_refs params, const ag_str_entry *given)
{
    ag_suggestion guess = {given->key};
    int64_t number;
    AG_EACH (each, params) {
        const ag_param *row = *each;
        ag_suggestion_offer(&guess, ag_str_of(row->name));
        if (!ag_str_is(given->key, row->name))
            continue;
        if (row->kind == AG_PARAM_COUNT && !(ag_str_to_i64(given->value, &number) && ag_is_digit(*given->value.ptr)))
            return ag_fail(&call->err, AG_BAD_REQUEST, "The argument \"%s\" must be an integer from 0.", row->name);
        return true;
    }
    const char *hint = ag_suggestion_hint(&guess, "", call->input.arena);
    return ag_fail(&call->err, AG_BAD_REQUEST, "Unknown argument \"%.*s\"%s",
                   AG_FMT(ag_str_cut(given->key, MAX_QUOTED)), *hint ? hint : ".");
}

static bool check_arguments(ag_tool_call *call)
{
    ag_param_refs params = ag_tool_params(call->shape.api, call->shape.tool, call->input.arena);
    AG_EACH (given, call->input.arguments)
        if (!check_argument(call, params, given))
            return false;
    AG_EACH (row, params)
        if ((*row)->is_required && !ag_tool_argument(&call->input, (*row)->name).ptr)
            return ag_fail(&call->err, AG_BAD_REQUEST, "Missing argument \"%s\".", (*row)->name);
    return true;
}

static bool read_common_arguments(ag_tool_call *call)
{
    int64_t max_bytes = 0;
    ag_str usual = ag_str_of(ag_param_row(ag_common_tool_params, "maxBytes")->default_value);
    ag_str_to_i64(ag_str_or(ag_tool_argument(&call->input, "maxBytes"), usual), &max_bytes);
    if (max_bytes < MIN_RESULT_BYTES || max_bytes > MAX_RESULT_BYTES)
        return ag_fail(&call->err, AG_BAD_REQUEST, "The argument \"maxBytes\" must be from %d to %d.", MIN_RESULT_BYTES,
                       MAX_RESULT_BYTES);
    call->max_bytes = (size_t)max_bytes;
    if (ag_tool_argument(&call->input, "fields").ptr)
        call->shape.selection = (ag_selection){0};
    AG_EACH (given, call->input.arguments)
        if (ag_str_is(given->key, "fields") && given->value.len &&
            !ag_shape_select(&call->shape, given->value, call->input.arena))
            return ag_fail(&call->err, AG_BAD_REQUEST, "The data has no field \"%.*s\".",
                           AG_FMT(ag_str_cut(given->value, MAX_QUOTED)));
    return true;
}

void ag_tool_call_begin(ag_tool_call *call, ag_request *request, const ag_tool *tool, json_object *arguments,
                        ag_str server_url)
{
    ag_arena *arena = &request->arena;
    *call = (ag_tool_call){request, server_url, ag_default_shape(request->api, tool, arena), {{0}, arena, &call->err}};
    if ((!arguments || ag_json_params_add(arguments, arena, &call->input.arguments, &call->err)) &&
        check_arguments(call))
        read_common_arguments(call);
    call->attempt_id = ag_tool_argument(&call->input, "attempt");
    call->data = json_object_new_object();
}

/* ---- addresses ---- */

/* Appends the parameters of a pattern such as "id={stageId}&limit=5". */
static void add_query(const ag_tool_call *call, ag_str pattern, ag_buf *url)
{
    for (ag_str value, name; pattern.len && ag_str_split(&pattern, '&', &value);) {
        ag_str_split(&value, '=', &name);
        if (ag_str_starts(value, "{"))
            value = ag_tool_argument(&call->input,
                                     ag_arena_str(call->input.arena, (ag_str){value.ptr + 1, value.len - 2}).ptr);
        ag_url_add_param(url, ag_arena_str(call->input.arena, name).ptr, value);
    }
}

static const char *finish_url(ag_buf *url, ag_arena *arena)
{
    url->len -= ag_str_ends(ag_buf_str(url), "?");
    const char *text = ag_arena_str(arena, ag_buf_str(url)).ptr;
    ag_buf_free(url);
    return text;
}

static ag_str target_of(const ag_tool_call *call, const ag_tool_step *step)
{
    const ag_tool *tool = call->shape.tool;
    ag_arena *arena = call->input.arena;
    ag_buf url = {0};
    const char *const *id = tool->ids;
    ag_step segment;
    for (ag_str path = ag_str_of(step->route); ag_step_next(&path, &segment);) {
        ag_url_encode(&url, segment.kind == AG_STEP_LITERAL ? segment.name : ag_tool_argument(&call->input, *id++), "");
        ag_buf_add_char(&url, path.len ? '/' : '?');
    }
    ag_param_refs passed = {0};
    if (step == &tool->steps[tool->main_step])
        passed = ag_passed_params(call->shape.api, tool, arena);
    AG_EACH (row, passed)
        AG_EACH (given, call->input.arguments)
            if (ag_str_is(given->key, (*row)->name))
                ag_url_add_param(&url, (*row)->name, given->value);
    add_query(call, ag_str_of(step->query), &url);
    const char *route = finish_url(&url, arena);
    if (ag_step_route(call->shape.api, step)->scope == AG_SCOPE_SERVER)
        return ag_arena_printf(arena, AG_API_ROOT "/%s", route);
    return ag_application_url(ag_tool_argument(&call->input, "application"), call->attempt_id, route, arena);
}

/* A link that would take much of the answer goes without its query. */
static ag_str page_of(const ag_tool_call *call)
{
    ag_str query = ag_str_of(call->shape.tool->page), path;
    ag_str_split(&query, '?', &path);
    ag_buf url = {0};
    ag_buf_printf(&url, "%.*s?", AG_FMT(path));
    add_query(call, query, &url);
    if (url.len > call->max_bytes / 10)
        url.len = path.len;
    const char *page = finish_url(&url, call->input.arena);
    if (*page == '/')
        return ag_arena_printf(call->input.arena, "%.*s%s", AG_FMT(call->server_url), page);
    return ag_page_url(call->server_url, ag_tool_argument(&call->input, "application"), call->attempt_id, page,
                       call->input.arena);
}

/* ---- steps ---- */

static void keep_answer(ag_tool_call *call, const ag_tool_step *step, json_object *answer)
{
    ag_arena *arena = call->input.arena;
    if (step->max_items && json_object_array_length(answer) >= step->max_items)
        AG_APPEND(arena, call->shape.gaps,
                  ag_arena_printf(arena, "%s: any beyond the first %zu", step->key, step->max_items));
    if (call->request->notice.ptr)
        AG_APPEND(arena, call->shape.gaps, call->request->notice);
    if (step->key) {
        json_object_object_add(call->data, step->key, json_object_get(answer));
    } else if (!step->finds) {
        json_object_object_foreach(answer, key, value) json_object_object_add(call->data, key, json_object_get(value));
    }
}

static void take_answer(ag_tool_call *call, const ag_tool_step *step)
{
    enum { MAX_MESSAGE = 1000 };
    ag_request *request = call->request;
    ag_str body = ag_buf_str(&request->json.out);
    call->attempt_id = ag_str_or(call->attempt_id, request->attempt_id);
    /* An attempt that is called like a route leads to that route. */
    if (request->route && request->route != ag_step_route(request->api, step)) {
        ag_fail(&call->err, AG_NOT_FOUND, "The application has no such attempt.");
        return;
    }
    if (request->status == 404 && step->may_be_absent)
        return;
    if (request->status != 200) {
        ag_fail(&call->err, AG_BAD_REQUEST, "%.*s", AG_FMT(ag_str_cut(body, MAX_MESSAGE)));
        return;
    }
    json_object *answer = body.len <= MAX_REPLY_BYTES ? ag_json_parse(body) : NULL;
    if (!answer)
        ag_fail(&call->err, AG_NO_SPACE, AG_TOO_LARGE_TO_KEEP, (size_t)MAX_REPLY_BYTES >> 20);
    else if (!step->adapt || step->adapt(answer, &call->input))
        keep_answer(call, step, answer);
    json_object_put(answer);
}

ag_request_state ag_tool_call_run(ag_tool_call *call)
{
    const ag_tool *tool = call->shape.tool;
    ag_request *request = call->request;
    ag_request_state state = AG_REQUEST_DONE;
    for (; !call->err.code && call->step < AG_COUNT(tool->steps) && tool->steps[call->step].route; call->step++) {
        const ag_tool_step *step = &tool->steps[call->step];
        if (!call->is_in_step && step->finds && ag_tool_argument(&call->input, step->finds).ptr)
            continue;
        if (!call->is_in_step)
            ag_request_ask_within(request, target_of(call, step), MAX_REPLY_BYTES);
        call->is_in_step = true;
        state = ag_request_run(request);
        if (state == AG_REQUEST_PARKED)
            return state;
        if (state == AG_REQUEST_BROKEN)
            break;
        call->is_in_step = false;
        take_answer(call, step);
    }
    if (state == AG_REQUEST_DONE && !call->err.code)
        call->result = ag_fit_result(&call->shape, call->data, page_of(call), call->max_bytes, &request->arena);
    json_object_put(call->data);
    return state;
}
