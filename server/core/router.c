#include "server/core/router.h"

#include <ctype.h>

#include "base/url.h"
#include "server/core/body.h"

bool ag_step_next(ag_str *path, ag_step *step)
{
    ag_str text;
    if (!path->len || !ag_str_split(path, '/', &text))
        return false;
    *step = (ag_step){AG_STEP_LITERAL, text};
    if (!ag_str_starts(text, "{"))
        return true;
    ag_str kind = {text.ptr + 1, text.len - 2};
    ag_str_split(&kind, ':', &step->name);
    step->kind = !kind.ptr ? AG_STEP_TEXT : ag_str_is(kind, "number") ? AG_STEP_NUMBER : AG_STEP_REST;
    return true;
}

static int hex_value(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* A % without two hex digits stands for itself. */
static ag_str decode(ag_arena *arena, ag_str text, bool plus_is_space)
{
    char *out = ag_arena_take(arena, text.len + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '%' && i + 2 < text.len && hex_value(text.ptr[i + 1]) >= 0 && hex_value(text.ptr[i + 2]) >= 0) {
            c = (char)(hex_value(text.ptr[i + 1]) * 16 + hex_value(text.ptr[i + 2]));
            i += 2;
        } else if (c == '+' && plus_is_space) {
            c = ' ';
        }
        out[length++] = c;
    }
    out[length] = '\0';
    return (ag_str){out, length};
}

static void parse_query(ag_request *request, ag_str query)
{
    ag_arena *arena = &request->arena;
    for (ag_str value, key; ag_str_split(&query, '&', &value);) {
        ag_str_split(&value, '=', &key);
        if (key.len)
            AG_APPEND(arena, request->query, (ag_str_entry){decode(arena, key, true), decode(arena, value, true)});
    }
}

/* Splitting comes before decoding, so that %2F stays inside its segment. */
static bool split_path(ag_request *request, ag_str path, ag_str_list *segments)
{
    if (ag_str_ends(path, "/"))
        path.len--;
    for (ag_str segment; ag_str_split(&path, '/', &segment);) {
        segment = decode(&request->arena, segment, false);
        if (memchr(segment.ptr, '\0', segment.len))
            return ag_fail(&request->err, AG_BAD_REQUEST, "The path holds a NUL character.");
        AG_APPEND(&request->arena, *segments, segment);
    }
    return true;
}

static bool to_number(ag_str segment, int64_t *number)
{
    return isdigit((unsigned char)segment.ptr[0]) && ag_str_to_i64(segment, number);
}

/* A route that fits a path. Its own steps begin at the segment `first`. */
typedef struct {
    const ag_route *route;
    size_t first;
    uint64_t rank; /* a bit for each literal segment, the leftmost highest */
} route_match;

static void consider(route_match *best, const ag_route *route, ag_str_list segments, size_t first)
{
    const uint64_t leftmost = UINT64_C(1) << 63;
    uint64_t rank = first ? leftmost : 0;
    size_t at = first;
    int64_t number;
    ag_step step;
    for (ag_str path = ag_str_of(route->path); ag_step_next(&path, &step); at++) {
        if (at >= segments.count || !segments.items[at].len)
            return;
        if (step.kind == AG_STEP_LITERAL && !ag_str_eq(step.name, segments.items[at]))
            return;
        if (step.kind == AG_STEP_NUMBER && !to_number(segments.items[at], &number))
            return;
        if (step.kind == AG_STEP_LITERAL)
            rank |= leftmost >> at;
        if (step.kind == AG_STEP_REST)
            at = segments.count - 1;
    }
    if (at == segments.count && rank > best->rank)
        *best = (route_match){route, first, rank};
}

static route_match find_route(const ag_api *api, ag_str_list segments)
{
    route_match best = {0};
    bool has_app = segments.count > 1 && ag_str_is(segments.items[0], "applications") && segments.items[1].len;
    bool has_attempt = has_app && segments.count > 2 && segments.items[2].len;
    for (const ag_route *const *group = api->routes; *group; group++)
        for (const ag_route *route = *group; route->path; route++) {
            if (route->scope == AG_SCOPE_SERVER) {
                consider(&best, route, segments, 0);
                continue;
            }
            if (has_app)
                consider(&best, route, segments, 2);
            if (has_attempt)
                consider(&best, route, segments, 3);
        }
    return best;
}

static void bind_segments(ag_request *request, route_match found, const ag_str *segments)
{
    AG_ASSERT(segments);
    request->route = found.route;
    if (found.first > 1)
        request->app_id = segments[1];
    if (found.first > 2)
        request->attempt_id = segments[2];
    size_t bound = 0;
    ag_step step;
    const ag_str *segment = segments + found.first;
    for (ag_str path = ag_str_of(found.route->path); ag_step_next(&path, &step); segment++) {
        if (step.kind == AG_STEP_LITERAL)
            continue;
        AG_ASSERT(bound < AG_COUNT(request->segments));
        if (ag_str_is(step.name, "appId"))
            request->app_id = *segment;
        else if (ag_str_is(step.name, "attemptId"))
            request->attempt_id = *segment;
        if (step.kind == AG_STEP_NUMBER)
            to_number(*segment, &request->ids[bound]);
        request->segments[bound++] = *segment;
    }
}

bool ag_route_request(ag_request *request)
{
    ag_str path, query = request->target;
    ag_str_list segments = {0};
    ag_str_split(&query, '?', &path);
    if (ag_str_starts(path, AG_API_ROOT "/") && !split_path(request, ag_str_from(path, sizeof AG_API_ROOT), &segments))
        return false;
    route_match found = find_route(request->api, segments);
    if (found.route)
        bind_segments(request, found, segments.items);
    ag_method allowed = found.route ? found.route->method : AG_GET;
    if (request->method != allowed && allowed == AG_GET)
        return ag_refuse(request, 405, "Only GET and HEAD are allowed.");
    if (request->method != allowed)
        return ag_refuse(request, 405, "Only %s is allowed.", ag_method_name(allowed));
    if (!found.route) /* Spark's message is the path alone. */
        return ag_fail(&request->err, AG_NOT_FOUND, "%.*s", AG_FMT(path));
    parse_query(request, query);
    return true;
}

void ag_route_query(ag_request *request)
{
    parse_query(request, ag_str_from(request->target, ag_path_of(request->target).len + 1));
}

bool ag_route_body(ag_request *request)
{
    ag_str content_type = request->content_type, body = request->body, media_type = AG_NO_STR;
    if (!body.len || request->method == AG_GET)
        return true;
    ag_str_split(&content_type, ';', &media_type);
    media_type = ag_str_trim(media_type);
    bool is_form = ag_str_is_nocase(media_type, "application/x-www-form-urlencoded");
    bool looks_like_json = ag_str_starts(ag_str_trim(body), "{"); /* curl -d calls any body a form. */
    if (ag_str_is_nocase(media_type, "application/json") || (is_form && looks_like_json))
        return ag_json_body_parse(body, &request->arena, &request->query, &request->err);
    if (!is_form)
        return ag_refuse(request, 415, "The body must be application/json or application/x-www-form-urlencoded.");
    parse_query(request, body);
    return true;
}

ag_str ag_path_of(ag_str target)
{
    ag_str path = target;
    ag_str_split(&target, '?', &path);
    return path;
}

static bool is_meaningful(const ag_route *route, ag_str name)
{
    for (const ag_param *row = route->params; row && row->name; row++)
        if (ag_str_is(name, row->name))
            return true;
    return ag_str_is(name, "doAs") || ag_str_is(name, "format");
}

void ag_describe_params(const ag_request *request, ag_buf *out)
{
    enum { MAX_VALUE = 200 };
    char separator = '?';
    AG_EACH (entry, request->query) {
        if (!request->route || !is_meaningful(request->route, entry->key))
            continue;
        ag_buf_printf(out, "%c%.*s=", separator, AG_FMT(entry->key));
        separator = '&';
        ag_url_encode(out, ag_str_head(entry->value, MAX_VALUE), ",:");
    }
}

const char *ag_allowed_methods(const ag_request *request)
{
    return request->route && request->route->method != AG_GET ? ag_method_name(request->route->method) : "GET, HEAD";
}

static void add_segment(ag_buf *url, ag_str segment)
{
    ag_buf_add_char(url, '/');
    ag_url_encode(url, segment, "");
}

ag_str ag_application_url(ag_str app_id, ag_str attempt_id, const char *route, ag_arena *arena)
{
    ag_buf url = {0};
    ag_buf_printf(&url, AG_API_ROOT "/applications");
    add_segment(&url, app_id);
    if (attempt_id.ptr)
        add_segment(&url, attempt_id);
    ag_buf_printf(&url, "/%s", route);
    ag_str text = ag_arena_str(arena, ag_buf_str(&url));
    ag_buf_free(&url);
    return text;
}
