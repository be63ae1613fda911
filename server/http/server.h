/* Serves the API and the web UI over HTTP. */
#pragma once

#include "server/api/exchange.h"

typedef struct {
    const char *address;
    int64_t port;
    int64_t client_timeout; /* milliseconds for which a client may send nothing, or take nothing of its reply */
    ag_str prefix;          /* from ag_prefix_configured */
} ag_http_options;

/* Takes over a socket from ag_listen, and serves until SIGINT or SIGTERM. It then stops the catalog, so that requests
 * which wait for a replay end too. */
bool ag_http_serve(int listener, const ag_http_options *options, const ag_api *api, ag_error *err);
