/* What the parts of a running server share. It is the event loop's. */
#pragma once

#include "server/http/connection.h"
#include "server/http/options.h"
#include "server/monitoring/access_log.h"
#include "server/monitoring/metrics.h"

struct ag_server_state {
    const ag_http_options *options;
    const ag_api *api;
    ag_identity *identity;
    ag_workers *workers;
    ag_connections connections;
    ag_traffic traffic;
    ag_access_log *access_log; /* may be NULL */
    int64_t calls, streams;    /* under way; a stream is a call whose reply goes out in parts */
    bool is_stopping;
};
