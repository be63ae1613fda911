#include "server/auth/hosts.h"

#include <event2/bufferevent.h>
#include <event2/http.h>

#include "base/url.h"
#include "server/auth/headers.h"
#include "server/auth/network.h"

enum { MAX_HOST_LENGTH = 255 };

#define DIGITS "0123456789"

static size_t span(ag_str text, const char *characters)
{
    size_t length = 0;
    while (length < text.len && text.ptr[length] && strchr(characters, text.ptr[length]))
        length++;
    return length;
}

ag_str ag_host_without_port(ag_str authority)
{
    size_t length = span(authority, "abcdefghijklmnopqrstuvwxyz.-_" DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (ag_str_starts(authority, "[")) {
        length = 1 + span(ag_str_from(authority, 1), DIGITS "abcdefABCDEF:.");
        length = ag_str_starts(ag_str_from(authority, length), "]") ? length + 1 : 0;
    }
    if (!length || length > MAX_HOST_LENGTH)
        return AG_NO_STR;
    ag_str port = ag_str_from(authority, length);
    bool is_port = ag_str_starts(port, ":") && span(ag_str_from(port, 1), DIGITS) == port.len - 1;
    return !port.len || is_port ? ag_str_head(authority, length) : AG_NO_STR;
}

/* The form in which hosts are compared: without a port, brackets or a final dot. */
static ag_str bare_host(ag_str authority)
{
    ag_str host = ag_host_without_port(authority);
    if (ag_str_starts(host, "["))
        return (ag_str){host.ptr + 1, host.len - 2};
    host.len -= ag_str_ends(host, ".");
    return host;
}

bool ag_hosts_allow(ag_host_options *hosts, ag_str pattern, ag_arena *arena)
{
    bool is_domain = ag_str_starts(pattern, "*.");
    bool is_address = !memchr(pattern.ptr, '/', pattern.len) && ag_network_parse(pattern, &(ag_network){0});
    ag_str host = is_address ? pattern : bare_host(ag_str_from(pattern, is_domain ? 2 : 0));
    if (!host.len || ag_str_starts(host, "."))
        return false;
    AG_APPEND(arena, hosts->allowed, ag_arena_printf(arena, "%s%.*s", is_domain ? "." : "", AG_FMT(host)));
    return true;
}

/* A pattern that begins with a dot matches the names below that domain. */
static bool matches_name(ag_str host, ag_str pattern)
{
    bool is_below = ag_str_starts(pattern, ".") && host.len > pattern.len;
    return ag_str_is_nocase(ag_str_from(host, is_below ? host.len - pattern.len : 0), pattern.ptr);
}

static bool matches_address(const ag_network *address, ag_str pattern)
{
    ag_network network;
    return ag_network_parse(pattern, &network) && ag_network_contains(&network, address);
}

static bool find_local_address(struct evhttp_request *request, ag_network *address)
{
    struct bufferevent *socket = evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
    return ag_socket_address(bufferevent_getfd(socket), address);
}

static bool is_allowed(const ag_host_options *hosts, struct evhttp_request *request, ag_str host)
{
    if (!host.len)
        return false;
    if (matches_name(host, AG_STR("localhost")) || matches_name(host, AG_STR(".localhost")))
        return true;
    ag_network address, local;
    bool is_address = ag_network_parse(host, &address);
    if (is_address && ag_is_loopback(&address))
        return true;
    AG_EACH (pattern, hosts->allowed)
        if (is_address ? matches_address(&address, *pattern) : matches_name(host, *pattern))
            return true;
    /* Probes and scrapers name a server by the address at which they reach it. */
    return is_address && find_local_address(request, &local) && ag_network_contains(&local, &address);
}

static bool is_checked(const ag_host_options *hosts, struct evhttp_request *request)
{
    ag_network local;
    return hosts->check == AG_CHECK_ALL_HOSTS || !find_local_address(request, &local) || ag_is_loopback(&local);
}

bool ag_hosts_check(const ag_host_options *hosts, struct evhttp_request *request, ag_str target_host, ag_error *err)
{
    if (hosts->check == AG_CHECK_NO_HOSTS)
        return true;
    ag_str origin = ag_header(request, "Origin");
    /* Every browser sends Host, so a request without one is not from a page. */
    const struct {
        const char *place;
        ag_str authority;
    } named[] = {{"Host", ag_header(request, "Host")},
                 {"target", target_host},
                 {"Origin", origin.ptr ? ag_str_or(ag_url_authority(origin), AG_STR("")) : AG_NO_STR}};
    for (size_t i = 0; i < AG_COUNT(named); i++) {
        ag_str host = bare_host(named[i].authority);
        if (!named[i].authority.ptr || is_allowed(hosts, request, host))
            continue;
        if (!is_checked(hosts, request))
            return true;
        if (!host.len)
            return ag_fail(err, AG_BAD_REQUEST,
                           "The request's %s names no host. This server answers only to localhost and to the names "
                           "given with --allow-host.",
                           named[i].place);
        return ag_fail(err, AG_BAD_REQUEST,
                       "The request's %s is not a name of this server. If it should be, start the server with "
                       "--allow-host %.*s",
                       named[i].place, AG_FMT(host));
    }
    return true;
}
