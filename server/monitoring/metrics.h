/* The server's numbers, in Prometheus's text format. No label comes from a request or a log. */
#pragma once

#include "base/map.h"
#include "server/monitoring/log_entry.h"

typedef struct ag_server_state ag_server_state;

/* The requests that have ended. Zeroed is empty. */
typedef struct {
    ag_map by_route;
    int64_t bytes, cut;
    int64_t start_time;
} ag_traffic;

void ag_traffic_note(ag_traffic *traffic, const ag_log_entry *visit);
void ag_traffic_free(ag_traffic *traffic);

#define AG_METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

void ag_metrics_print(const ag_server_state *site, ag_buf *out);
