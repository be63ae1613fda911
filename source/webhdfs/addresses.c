#include "source/webhdfs/addresses.h"

#include "base/base64.h"
#include "base/url.h"
#include "source/core/backend.h"

enum { HTTP_PORT = 9870, HTTPS_PORT = 9871 };

typedef struct {
    ag_arena *arena;
    ag_name_nodes *nodes;
    const char *protocol;
} search;

static ag_str port_of(ag_str address)
{
    return ag_str_from(address, ag_url_host(address).len); /* It has its colon. */
}

static bool add_node(const search *s, ag_str host, ag_str port)
{
    if (!port.len)
        port = ag_arena_printf(s->arena, ":%d", s->nodes->is_secure ? HTTPS_PORT : HTTP_PORT);
    AG_APPEND(s->arena, *s->nodes,
              ag_arena_printf(s->arena, "%s://%.*s%.*s", s->protocol, AG_FMT(host), AG_FMT(port)).ptr);
    return ag_name_has_only(host, "-._:[]") && ag_name_has_only(port, ":");
}

/* The suffix is "", ".SERVICE" or ".SERVICE.NODE". */
static ag_str address_of(const char *protocol, const char *suffix)
{
    return ag_str_trim(ag_str_of(ag_hadoop_setting("dfs.namenode.%s-address%s", protocol, suffix)));
}

/* A name node that listens on all its addresses is reached at the host that it has for RPC. */
static bool add_configured(const search *s, const char *suffix, ag_str rpc_address)
{
    ag_str address = address_of(s->protocol, suffix), host = ag_url_host(address);
    if (!host.len || ag_str_is(host, "0.0.0.0") || ag_str_is(host, "[::]"))
        host = ag_url_host(rpc_address.len ? rpc_address : address_of("rpc", suffix));
    return add_node(s, host, port_of(address));
}

static const char *node_suffix(const search *s, ag_str service, ag_str id)
{
    return ag_arena_printf(s->arena, ".%.*s.%.*s", AG_FMT(ag_str_trim(service)), AG_FMT(ag_str_trim(id))).ptr;
}

static ag_str ids_in(ag_str service)
{
    return ag_str_of(ag_hadoop_setting("dfs.ha.namenodes.%.*s", AG_FMT(ag_str_trim(service))));
}

/* The general address describes the default file system. Another cluster's name node shares only its port. */
static bool add_by_rpc_address(const search *s, ag_str authority)
{
    const char *own = ag_arena_printf(s->arena, ".%s", authority.ptr).ptr;
    if (address_of("rpc", own).len || address_of(s->protocol, own).len)
        return add_configured(s, own, AG_NO_STR);
    for (ag_str services = ag_str_of(ag_hadoop_setting("dfs.nameservices")), service;
         ag_str_split(&services, ',', &service);)
        for (ag_str ids = ids_in(service), id; ag_str_split(&ids, ',', &id);)
            if (ag_str_eq(address_of("rpc", node_suffix(s, service, id)), authority))
                return add_configured(s, node_suffix(s, service, id), authority);
    ag_str usual = ag_url_authority(ag_str_of(ag_hadoop_setting("fs.defaultFS")));
    if (ag_str_eq(ag_url_host(usual), ag_url_host(authority)))
        return add_configured(s, "", authority);
    return add_node(s, ag_url_host(authority), port_of(address_of(s->protocol, "")));
}

static bool add_gateway(const search *s, const char *name, ag_str url, ag_error *err)
{
    const char *user = ag_hadoop_setting("%s.user", name), *password = ag_hadoop_setting("%s.password", name);
    url = ag_arena_str(s->arena, ag_str_head(url, url.len - ag_str_ends(url, "/")));
    s->nodes->is_secure = ag_str_starts(url, "https://");
    if (!ag_name_has_only(url, "-._:[]/") || (!s->nodes->is_secure && !ag_str_starts(url, "http://")))
        return ag_fail(err, AG_BAD_REQUEST, "%s.url must look like https://HOST:PORT[/PATH]", name);
    if (user && !ag_url_is_private(url.ptr))
        return ag_fail(err, AG_BAD_REQUEST, "%s.url must be https://, since it gets a password", name);
    if (user)
        s->nodes->basic_credentials =
            ag_base64_encode(ag_arena_printf(s->arena, "%s:%s", user, AG_EITHER(password, "")), s->arena).ptr;
    AG_APPEND(s->arena, *s->nodes, url.ptr);
    return true;
}

bool ag_name_nodes_find(const char *scheme, const char *authority, ag_arena *arena, ag_name_nodes *nodes, ag_error *err)
{
    ag_str whole = ag_str_of(authority), ids = ids_in(whole), id;
    const char *name = ag_arena_printf(arena, "spark.afterglow.webhdfs.%.*s", AG_FMT(ag_url_host(whole))).ptr;
    const char *gateway = ag_hadoop_setting("%s.url", name);
    if (gateway)
        return add_gateway(&(search){arena, nodes}, name, ag_str_of(gateway), err);
    bool is_rpc = !strcmp(scheme, "hdfs");
    nodes->is_secure =
        is_rpc ? ag_str_contains_nocase(ag_str_of(AG_EITHER(ag_hadoop_setting("dfs.http.policy"), "")), AG_STR("HTTPS"))
               : !strcmp(scheme, "swebhdfs");
    search s = {arena, nodes, nodes->is_secure ? "https" : "http"};
    if (!ids.ptr)
        return (is_rpc ? add_by_rpc_address(&s, whole) : add_node(&s, ag_url_host(whole), port_of(whole))) ||
               ag_fail(err, AG_BAD_REQUEST, "an HDFS location begins with a name node's HOST:PORT, or a name service");
    while (ag_str_split(&ids, ',', &id))
        if (ag_str_trim(id).len && !add_configured(&s, node_suffix(&s, whole, id), AG_NO_STR))
            return ag_fail(err, AG_BAD_REQUEST, "the name service %s needs dfs.namenode.%s-address%s, as HOST:PORT",
                           authority, s.protocol, node_suffix(&s, whole, id));
    return nodes->count || ag_fail(err, AG_BAD_REQUEST, "dfs.ha.namenodes.%s names no name node", authority);
}
