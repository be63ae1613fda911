#include "server/core/page_url.h"

#include "base/url.h"
#include "server/core/router.h"

#define PAGES "/history/"
#define ROUTES AG_API_ROOT "/applications/"

bool ag_is_http_url(ag_str text)
{
    return ag_str_is_nocase(ag_str_head(text, strlen("http://")), "http://") ||
           ag_str_is_nocase(ag_str_head(text, strlen("https://")), "https://");
}

/* No message quotes the address, since what is wrong with it may be a password. */
bool ag_server_url_parse(ag_str given, const char *origin, ag_str *server, ag_error *err)
{
    ag_str authority = ag_url_authority(given);
    if (!ag_is_http_url(given) || !authority.len)
        return ag_fail(err, AG_BAD_REQUEST, "%s must begin with http:// or https:// and a host", origin);
    if (memchr(authority.ptr, '@', authority.len))
        return ag_fail(err, AG_BAD_REQUEST, "%s must have no user or password", origin);
    for (size_t i = 0; i < given.len; i++)
        if (!ag_is_alphanumeric(given.ptr[i]) && !ag_is_one_of(given.ptr[i], "/-._~%:@+,=[]"))
            return ag_fail(err, AG_BAD_REQUEST, "%s must have only letters, digits and /-._~%%:@+,=[]", origin);
    *server = ag_str_head(given, given.len - ag_str_ends(given, "/"));
    return true;
}

ag_str ag_page_url(ag_str server, ag_str app_id, ag_str attempt_id, const char *page, ag_arena *arena)
{
    ag_str route = ag_application_url(app_id, attempt_id, page, arena);
    return ag_arena_printf(arena, "%.*s" PAGES "%s", AG_FMT(server), route.ptr + strlen(ROUTES));
}

static ag_str take_segment(ag_str *path, ag_arena *arena)
{
    ag_buf decoded = {0};
    ag_str segment;
    bool is_there = ag_str_split(path, '/', &segment) && segment.len && ag_url_decode(&decoded, segment, false);
    segment = is_there ? ag_arena_str(arena, ag_buf_str(&decoded)) : AG_NO_STR;
    ag_buf_free(&decoded);
    return segment;
}

bool ag_page_url_parse(ag_str url, ag_str *server, ag_str *app_id, ag_str *attempt_id, ag_arena *arena, ag_error *err)
{
    ag_str rest = url;
    ag_str_split(&rest, '#', &url);
    url = ag_path_of(url);
    ag_str authority = ag_url_authority(url);
    ag_str path = authority.ptr ? ag_str_from(url, (size_t)(authority.ptr - url.ptr) + authority.len) : AG_STR("");
    const char *root = ag_str_find(path, AG_STR(ROUTES)) ? ROUTES : PAGES;
    const char *start = ag_str_find(path, ag_str_of(root));
    /* A proxy's prefix may end in /history too. */
    while (start && ag_str_starts(ag_str_from(url, (size_t)(start - url.ptr)), "/history" PAGES))
        start += strlen("/history");
    rest = start ? ag_str_from(url, (size_t)(start - url.ptr) + strlen(root)) : AG_NO_STR;
    if (!(*app_id = take_segment(&rest, arena)).ptr)
        return ag_fail(err, AG_BAD_REQUEST, "the URL must be that of an application's page, which has " PAGES "ID");
    ag_str next = take_segment(&rest, arena);
    *attempt_id = next.len && ag_str_to_i64(next, &(int64_t){0}) ? next : AG_NO_STR;
    return ag_server_url_parse(ag_str_head(url, (size_t)(start - url.ptr)), "the URL", server, err);
}
