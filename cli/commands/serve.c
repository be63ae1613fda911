#include <unistd.h>

#include "catalog/config/resolve.h"
#include "cli/command.h"
#include "cli/options/common.h"
#include "cli/options/security.h"
#include "cli/options/spark_settings.h"
#include "server/core/page_url.h"
#include "server/http/prefix.h"
#include "server/http/server.h"

#define AT(member) offsetof(ag_http_options, member)

enum { DEFAULT_MAX_CLIENTS = 4096, MIN_HEADER_BYTES = 1 << 10, MAX_HEADER_BYTES = 16 << 20 };
enum { MAX_STREAMS = 400 }; /* Each may hold one of a pool's 512 threads. */

typedef struct {
    ag_http_options http;
    ag_catalog_options catalog;
    ag_security_options security;
    const char *proxy_base, *public_url, *webhooks;
    bool is_lazy;
} settings;

static const ag_option http_rows[] = {
    {"port", AG_OPTION_NUMBER, AT(port), "N", "18080", "where to listen; 0 takes a free port", UINT16_MAX,
     .setting = "spark.history.ui.port"},
    {"bind", AG_OPTION_TEXT, AT(address), "ADDRESS", "127.0.0.1", "an IPv4 or IPv6 address; 0.0.0.0 or :: for all"},
    {"client-timeout", AG_OPTION_DURATION, AT(client_timeout), "DURATION", "60s",
     "drop a client that brings no whole request, or reads nothing, for this long"},
    {"max-clients", AG_OPTION_NUMBER, AT(max_clients), "N", NULL,
     "connections at once (4096, or half the descriptor limit)", .min = 1},
    {"max-requests", AG_OPTION_NUMBER, AT(max_requests), "N", "2048", "API requests queued, waiting or running at once",
     .min = 1},
    {"max-streams", AG_OPTION_NUMBER, AT(max_streams), "N", "256", "replies of over 200 KiB at once", MAX_STREAMS,
     .min = 1},
    {"max-header-size", AG_OPTION_SIZE, AT(max_header_bytes), "SIZE", "64K", "of a request's line and headers together",
     .setting = "spark.ui.requestHeaderSize"},
    {"reply-cache", AG_OPTION_SIZE, AT(reply_cache_bytes), "SIZE", "64M",
     "memory for replies that were slow to compute"},
    {"stop-grace", AG_OPTION_DURATION, AT(stop_grace), "DURATION", "5s", "how long replies may go on after SIGTERM"},
    {"access-log", AG_OPTION_TEXT, AT(access_log), "FILE", NULL, "add a line for each request; - is standard error"},
    {0},
};

static const ag_option outside_rows[] = {
    {"proxy-base", AG_OPTION_TEXT, offsetof(settings, proxy_base), "PATH", NULL,
     "the path or URL under which a proxy shows the web UI", .setting = "spark.ui.proxyBase"},
    {"public-url", AG_OPTION_TEXT, offsetof(settings, public_url), "URL", NULL,
     "where users reach this server, for signing in and for the links that alerts and agents get",
     .setting = "spark.afterglow.publicUrl"},
    {"webhooks", AG_OPTION_TEXT, offsetof(settings, webhooks), "FILE", NULL,
     "send alerts about failed, abandoned and regressed runs as this file says", .setting = "spark.afterglow.webhooks"},
    {0},
};

static const ag_option lazy_rows[] = {
    {"no-prewarm", AG_OPTION_FLAG, offsetof(settings, is_lazy), NULL, NULL,
     "do not summarise logs in the background; --prewarm overrides this"},
    {0},
};

static bool resolve(settings *options, ag_arena *arena, ag_policy *policy, ag_error *err)
{
    ag_http_options *http = &options->http;
    http->version = AG_VERSION;
    if (!http->max_clients) /* stores and logs need descriptors too */
        http->max_clients = AG_MIN(DEFAULT_MAX_CLIENTS, sysconf(_SC_OPEN_MAX) / 2);
    if (!http->client_timeout) /* As in evhttp, 0 means no timeout. */
        http->client_timeout = INT32_MAX;
    if (http->max_header_bytes < MIN_HEADER_BYTES || http->max_header_bytes > MAX_HEADER_BYTES)
        return ag_fail(err, AG_BAD_REQUEST, "--max-header-size and spark.ui.requestHeaderSize take from 1K to 16M");
    return ag_prefix_configured(options->proxy_base, &http->prefix, &http->public_url, err) &&
           (!options->public_url ||
            ag_server_url_parse(ag_str_of(options->public_url), "--public-url", &http->public_url, err)) &&
           (!options->webhooks || ag_webhooks_read(options->webhooks, arena, &http->webhooks, err)) &&
           ag_security_options_resolve(&options->security, arena, http, policy, err);
}

static bool check(void *given, ag_words directories, ag_arena *arena, ag_error *err)
{
    settings *options = given;
    ag_catalog_options where = options->catalog;
    where.log_directories = (ag_paths){directories.items, directories.count};
    return ag_catalog_options_resolve(&where, arena, &options->catalog, err) &&
           (directories.count ||
            ag_fail(err, AG_BAD_REQUEST, "it needs DIR... or the setting " AG_LOG_DIRECTORY_SETTING)) &&
           resolve(options, arena, &(ag_policy){0}, err) && ag_server_check(&options->http, err);
}

static bool serve(void *given, ag_words directories, ag_error *err)
{
    settings *options = given;
    options->catalog.log_directories = (ag_paths){directories.items, directories.count};
    options->catalog.summarises = options->catalog.prewarm || !options->is_lazy;
    ag_arena arena = {0};
    ag_api api = ag_common.api;
    ag_server *server = resolve(options, &arena, &api.policy, err) ? ag_server_new(&options->http, err) : NULL;
    api.catalog = server ? ag_catalog_open(&options->catalog, err) : NULL;
    bool served = api.catalog && ag_server_run(server, &api, err);
    ag_catalog_close(api.catalog);
    ag_server_free(server);
    ag_arena_free(&arena);
    return served;
}

const ag_command ag_serve_command = {
    .name = "serve",
    .operands = "DIR...",
    .summary = "Serves the event logs in the directories, with a web UI and the REST API of Spark's History Server.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .reports_ignored_settings = true,
    .settings_size = sizeof(settings),
    .groups = {{http_rows, offsetof(settings, http)},
               {outside_rows},
               {ag_security_option_rows, offsetof(settings, security)},
               {ag_filter_option_rows, offsetof(settings, security.filters)},
               {ag_catalog_option_rows, offsetof(settings, catalog)},
               {ag_building_option_rows, offsetof(settings, catalog)},
               {lazy_rows},
               {ag_serving_option_rows, offsetof(settings, catalog)}},
    .run = serve,
    .check = check,
};
