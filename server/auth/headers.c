#include "server/auth/headers.h"

#include <strings.h>
#include <sys/queue.h>

#include <event2/http.h>
#include <event2/keyvalq_struct.h>

ag_str ag_header(struct evhttp_request *request, const char *name)
{
    return ag_str_of(evhttp_find_header(evhttp_request_get_input_headers(request), name));
}

size_t ag_header_count(struct evhttp_request *request, const char *name)
{
    size_t count = 0;
    struct evkeyval *header;
    TAILQ_FOREACH(header, evhttp_request_get_input_headers(request), next)
    count += !name || !strcasecmp(header->key, name);
    return count;
}

ag_str ag_header_joined(struct evhttp_request *request, const char *name, char separator, ag_arena *arena)
{
    ag_buf all = {0};
    struct evkeyval *header;
    TAILQ_FOREACH(header, evhttp_request_get_input_headers(request), next)
    {
        if (!strcasecmp(header->key, name))
            ag_buf_printf(&all, "%s%c", header->value, separator);
    }
    ag_str joined = all.len ? ag_arena_str(arena, (ag_str){all.data, all.len - 1}) : AG_NO_STR;
    ag_buf_free(&all);
    return joined;
}

ag_str ag_cookie_in(ag_str cookies, const char *name)
{
    for (ag_str value, key; ag_str_split(&cookies, ';', &value);) {
        ag_str_split(&value, '=', &key);
        value = ag_str_trim(value);
        if (value.len > 1 && ag_str_starts(value, "\"") && ag_str_ends(value, "\""))
            value = (ag_str){value.ptr + 1, value.len - 2};
        if (value.len && ag_str_is(ag_str_trim(key), name))
            return value;
    }
    return AG_NO_STR;
}

bool ag_asks_to_close(struct evhttp_request *request)
{
    struct evkeyval *header;
    TAILQ_FOREACH(header, evhttp_request_get_input_headers(request), next)
    {
        ag_str rest = strcasecmp(header->key, "Connection") ? AG_NO_STR : ag_str_of(header->value);
        for (ag_str option; ag_str_split(&rest, ',', &option);)
            if (ag_str_is_nocase(ag_str_trim(option), "close"))
                return true;
    }
    return false;
}

bool ag_has_unclear_body(struct evhttp_request *request)
{
    size_t framings = ag_header_count(request, "Content-Length") + ag_header_count(request, "Transfer-Encoding");
    if (framings != 1)
        return framings > 1;
    ag_str coding = ag_header(request, "Transfer-Encoding");
    if (coding.ptr && !ag_str_is_nocase(coding, "chunked"))
        return true;
    enum evhttp_cmd_type method = evhttp_request_get_command(request);
    bool body_is_read = method & (EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PUT | EVHTTP_REQ_DELETE |
                                  EVHTTP_REQ_PATCH | EVHTTP_REQ_OPTIONS);
    return !body_is_read && !ag_str_is(ag_header(request, "Content-Length"), "0");
}

static bool has_host(ag_str url, ag_str host)
{
    const char *mark = ag_str_find(url, AG_STR("://"));
    ag_str rest = mark ? ag_str_from(url, (size_t)(mark - url.ptr) + 3) : AG_NO_STR, authority;
    return host.len && ag_str_split(&rest, '/', &authority) && ag_str_is_nocase(authority, host.ptr);
}

bool ag_is_cross_site(struct evhttp_request *request)
{
    ag_str site = ag_header(request, "Sec-Fetch-Site"); /* sent only to HTTPS and localhost */
    if (site.ptr)
        return !ag_str_is(site, "same-origin") && !ag_str_is(site, "none");
    ag_str origin = ag_str_or(ag_header(request, "Origin"), ag_header(request, "Referer"));
    /* A page cannot add X-Forwarded-Host to a request for another origin without a consent that is never given. */
    return origin.ptr && !has_host(origin, ag_header(request, "Host")) &&
           !has_host(origin, ag_header(request, "X-Forwarded-Host"));
}
