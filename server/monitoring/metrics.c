#include "server/monitoring/metrics.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "catalog/core/counters.h"
#include "source/remote.h"

#define PREFIX "afterglow_"

static const int64_t bucket_micros[] = {1000, 5000, 25000, 100000, 500000, 2500000, 10000000, 60000000};

typedef struct {
    ag_map by_status;
    int64_t count, micros;
    int64_t buckets[AG_COUNT(bucket_micros)]; /* Each counts all requests up to its bound. */
} route_traffic;

void ag_http_metrics_add(ag_http_metrics *http, const ag_log_entry *entry)
{
    ag_map_entry *slot = ag_map_put(&http->by_route, ag_str_of(entry->route));
    route_traffic *route = slot->value = slot->value ? slot->value : AG_NEW(route_traffic);
    ag_map_put_id(&route->by_status, entry->status)->number++;
    route->count++;
    route->micros += entry->micros;
    for (size_t i = 0; i < AG_COUNT(bucket_micros); i++)
        route->buckets[i] += entry->micros <= bucket_micros[i];
    http->bytes += entry->bytes;
    http->cut += entry->is_cut;
}

void ag_http_metrics_free(ag_http_metrics *http)
{
    AG_MAP_EACH (entry, &http->by_route) {
        ag_map_free(&((route_traffic *)entry->value)->by_status);
        free(entry->value);
    }
    ag_map_free(&http->by_route);
}

static void describe(ag_buf *out, const char *name, const char *type, const char *help)
{
    ag_buf_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* A name that ends with _total is a counter's. */
static void put(ag_buf *out, const char *name, double value, const char *help)
{
    describe(out, name, ag_str_ends(ag_str_of(name), "_total") ? "counter" : "gauge", help);
    ag_buf_printf(out, "%s %.15g\n", name, value);
}

static void put_count(ag_buf *out, const char *name, int64_t count, const char *help)
{
    put(out, name, (double)count, help);
}

static void put_durations(ag_buf *out, const char *name, ag_str label, const route_traffic *route)
{
    for (size_t i = 0; i < AG_COUNT(bucket_micros); i++)
        ag_buf_printf(out, "%s_bucket{route=\"%s\",le=\"%g\"} %" PRId64 "\n", name, label.ptr,
                      (double)bucket_micros[i] / 1e6, route->buckets[i]);
    ag_buf_printf(out, "%s_bucket{route=\"%s\",le=\"+Inf\"} %" PRId64 "\n", name, label.ptr, route->count);
    ag_buf_printf(out, "%s_sum{route=\"%s\"} %.6f\n", name, label.ptr, (double)route->micros / 1e6);
    ag_buf_printf(out, "%s_count{route=\"%s\"} %" PRId64 "\n", name, label.ptr, route->count);
}

static void put_traffic(ag_buf *out, const ag_http_metrics *http)
{
    const char *requests = PREFIX "http_requests_total", *durations = PREFIX "http_request_duration_seconds";
    describe(out, requests, "counter", "Requests that have ended, by route and status.");
    AG_MAP_EACH (route, &http->by_route)
        AG_MAP_EACH (status, &((route_traffic *)route->value)->by_status)
            ag_buf_printf(out, "%s{route=\"%s\",code=\"%" PRId64 "\"} %" PRId64 "\n", requests, route->text.ptr,
                          status->id, status->number);
    describe(out, durations, "histogram", "From a request's last byte to its reply's.");
    AG_MAP_EACH (route, &http->by_route)
        put_durations(out, durations, route->text, route->value);
    put_count(out, PREFIX "http_response_bytes_total", http->bytes, "Bytes in the bodies of replies.");
    put_count(out, PREFIX "http_responses_cut_total", http->cut, "Replies whose connection closed before the end.");
}

static void put_load(ag_buf *out, const ag_http_metrics *http, const ag_access_log *log)
{
    put_count(out, PREFIX "http_connections", http->connections, "Open connections.");
    put_count(out, PREFIX "http_connections_max", http->max_connections, "The bound on connections.");
    put_count(out, PREFIX "http_connections_timed_out_total", http->timed_out,
              "Connections closed for bringing no request in time.");
    put_count(out, PREFIX "http_connections_displaced_total", http->displaced, "Idle connections closed to make room.");
    put_count(out, PREFIX "http_requests_in_flight", http->requests, "API requests queued, waiting or running.");
    put_count(out, PREFIX "http_streams", http->streams, "Long replies under way.");
    put_count(out, PREFIX "access_log_lost_lines_total", ag_access_log_lost(log),
              "Lines that the access log could not take.");
}

static void put_scheduler(ag_buf *out, ag_scheduler_stats stats)
{
    put_count(out, PREFIX "http_slow_requests", stats.slow, "Slow requests that are being computed.");
    put_count(out, PREFIX "http_slow_requests_waiting", stats.waiting, "Requests that wait for a slow one to end.");
    put_count(out, PREFIX "http_requests_cancelled_total", stats.cancelled,
              "Requests stopped because the client left.");
    put_count(out, PREFIX "reply_cache_bytes", stats.cache_bytes, "Bytes of cached replies.");
    put_count(out, PREFIX "reply_cache_additions_total", stats.computed, "Slow replies that were computed and cached.");
    put_count(out, PREFIX "reply_cache_hits_total", stats.cache_hits, "Requests answered from the cache.");
}

static void put_directories(ag_buf *out, ag_root_states roots)
{
    static const char *const families[][3] = {
        {PREFIX "log_directory_up", "gauge", "Whether the last scan of a log directory succeeded."},
        {PREFIX "log_directory_scans_total", "counter", "Scans of a log directory."},
        {PREFIX "log_directory_failed_scans_total", "counter", "Scans that failed."},
        {PREFIX "log_directory_scan_seconds", "gauge", "How long the last scan took."},
        {PREFIX "log_directory_last_success_timestamp_seconds", "gauge", "When the last good scan ended, or 0."},
    };
    for (size_t family = 0; family < AG_COUNT(families); family++) {
        describe(out, families[family][0], families[family][1], families[family][2]);
        AG_EACH (root, roots) {
            const double values[AG_COUNT(families)] = {ag_root_is_up(root), (double)root->scans,
                                                       (double)root->failed_scans, (double)root->scan_millis / 1000,
                                                       (double)root->last_good_scan / 1000};
            ag_buf_printf(out, "%s{directory=\"%td\"} %.15g\n", families[family][0], root - roots.items,
                          values[family]);
        }
    }
}

static void put_catalog(ag_buf *out, ag_health health)
{
    ag_arena arena = {0};
    put_count(out, PREFIX "ready", !health.why_not_ready, "Whether /readyz answers 200.");
    put_count(out, PREFIX "applications", health.applications, "Applications in the listing.");
    put_count(out, PREFIX "logs_finished", health.summaries.total, "Attempts whose logs have stopped growing.");
    put_count(out, PREFIX "logs_summarised", health.summaries.summarised, "Those of them that have a summary.");
    put_count(out, PREFIX "logs_summary_failed", health.summaries.failed, "Those that could not be summarised.");
    put_directories(out, health.directories);
    for (ag_counter counter = 0; counter < AG_COUNTER_COUNT; counter++)
        put_count(out, ag_arena_printf(&arena, PREFIX "%s_total", ag_counters[counter].name).ptr,
                  ag_counter_value(counter), ag_counters[counter].help);
    ag_arena_free(&arena);
}

static void put_storage(ag_buf *out)
{
    ag_remote_counters remote = ag_remote_count();
    put_count(out, PREFIX "storage_requests_total", remote.requests, "Requests to remote storage, each try counted.");
    put_count(out, PREFIX "storage_retries_total", remote.retries, "Tries that repeated a failed one.");
    put_count(out, PREFIX "storage_failures_total", remote.failures, "Requests that were given up.");
    put_count(out, PREFIX "storage_received_bytes_total", remote.bytes, "Bytes received from remote storage.");
    put_count(out, PREFIX "storage_connections", remote.busy_connections, "Connections to remote storage in use.");
    put_count(out, PREFIX "storage_connections_max", remote.max_connections, "The bound on those.");
}

static void put_webhooks(ag_buf *out, const ag_alerts *alerts)
{
    static const char *const families[][3] = {
        {PREFIX "webhook_sender", "gauge", "Whether this server is the one that sends a webhook's alerts."},
        {PREFIX "webhook_waiting_runs", "gauge", "Runs that are still to be judged, or whose alerts to be sent."},
        {PREFIX "webhook_delivered_total", "counter", "Alerts that a webhook has taken."},
        {PREFIX "webhook_failed_tries_total", "counter", "Tries that failed."},
        {PREFIX "webhook_dropped_total", "counter", "Alerts that were given up, as the receiver kept refusing them."},
    };
    for (size_t family = 0; family < AG_COUNT(families); family++) {
        ag_webhook_stats hook;
        for (size_t i = 0; ag_alerts_stats(alerts, i, &hook); i++) {
            const int64_t values[AG_COUNT(families)] = {hook.is_sender, hook.waiting, hook.delivered, hook.failed_tries,
                                                        hook.dropped};
            if (!i)
                describe(out, families[family][0], families[family][1], families[family][2]);
            ag_buf_printf(out, "%s{webhook=\"%s\"} %" PRId64 "\n", families[family][0], hook.name, values[family]);
        }
    }
}

static void put_resident_memory(ag_buf *out)
{
    ag_buf content = {0};
    ag_str rest = ag_read_file("/proc/self/statm", &content, &(ag_error){0}) ? ag_buf_str(&content) : AG_NO_STR;
    ag_str whole, resident;
    int64_t pages;
    if (ag_str_split(&rest, ' ', &whole) && ag_str_split(&rest, ' ', &resident) && ag_str_to_i64(resident, &pages))
        put_count(out, "process_resident_memory_bytes", pages * sysconf(_SC_PAGESIZE), "Resident memory.");
    ag_buf_free(&content);
}

static void put_descriptors(ag_buf *out)
{
    DIR *directory = opendir("/proc/self/fd");
    if (!directory)
        return;
    int64_t count = -1; /* The directory's own descriptor does not count. */
    for (const struct dirent *entry; (entry = readdir(directory));)
        count += entry->d_name[0] != '.';
    closedir(directory);
    put_count(out, "process_open_fds", count, "Open descriptors.");
    put_count(out, "process_max_fds", sysconf(_SC_OPEN_MAX), "The bound on open descriptors.");
}

/* These have the names that Prometheus's own clients use. */
static void put_process(ag_buf *out, const ag_http_metrics *http)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    put(out, "process_cpu_seconds_total",
        (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
            (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
        "User and system CPU time.");
    put(out, "process_start_time_seconds", (double)http->start_time / 1000, "When the server started.");
    put_resident_memory(out);
    put_descriptors(out);
    describe(out, PREFIX "build_info", "gauge", "Always 1, with the version.");
    ag_buf_printf(out, PREFIX "build_info{version=\"%s\"} 1\n", http->version);
}

void ag_metrics_print(const ag_http_metrics *http, ag_scheduler_stats scheduler, const ag_access_log *log,
                      ag_health health, ag_buf *out)
{
    put_traffic(out, http);
    put_load(out, http, log);
    put_scheduler(out, scheduler);
    put_catalog(out, health);
    ag_run_metrics_print(http->runs, out);
    put_webhooks(out, http->alerts);
    put_storage(out);
    put_process(out, http);
}
