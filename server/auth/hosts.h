/* Which host names the server answers to.
 *
 * A web page can point its own name at 127.0.0.1 (DNS rebinding) and then read a local server as its own origin. The
 * browser still sends that name in Host or Origin, which is how such a request is told from the user's own. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "schemas/schema.h"

struct evhttp_request;

typedef enum { AG_CHECK_NO_HOSTS, AG_CHECK_HOSTS_ON_LOOPBACK, AG_CHECK_ALL_HOSTS } ag_host_check;

typedef struct {
    ag_host_check check;
    ag_str_list allowed; /* beside localhost and the server's own addresses */
} ag_host_options;

/* The host of "host[:port]", with the brackets of an IPv6 address. Absent unless it is a name or an address. */
ag_str ag_host_without_port(ag_str authority);

/* Allows a name, an address or "*.domain", on any port. False if the text is none of these. */
bool ag_hosts_allow(ag_host_options *hosts, ag_str pattern, ag_arena *arena);

/* Fails with the text of the refusal if the request names a host that is not allowed. `target_host` is the authority of
 * a target in absolute form, or absent. */
bool ag_hosts_check(const ag_host_options *hosts, struct evhttp_request *request, ag_str target_host, ag_error *err);
