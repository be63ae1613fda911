/* The server's numbers, in Prometheus's text format. No label comes from a request, and only a few teams'
 * names from logs. */
#pragma once

#include "base/map.h"
#include "server/alerts/alerts.h"
#include "server/core/scheduler.h"
#include "server/monitoring/access_log.h"
#include "server/monitoring/health.h"
#include "server/monitoring/run_metrics.h"

#define AG_METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* The event loop keeps these. */
typedef struct {
    const char *version;
    int64_t start_time, max_connections;
    int64_t connections, requests, streams; /* These are under way. A stream is a reply that is sent in parts. */
    int64_t timed_out, displaced;           /* These count the connections that were closed for each reason. */
    int64_t bytes, cut;
    ag_map by_route;
    ag_run_metrics *runs;
    ag_alerts *alerts;
} ag_http_metrics;

void ag_http_metrics_add(ag_http_metrics *http, const ag_log_entry *entry);
void ag_http_metrics_free(ag_http_metrics *http);

/* The access log may be NULL. */
void ag_metrics_print(const ag_http_metrics *http, ag_scheduler_stats scheduler, const ag_access_log *log,
                      ag_health health, ag_buf *out);
