#include <unistd.h>

#include "server/http/listener.h"
#include "server/http/prefix.h"
#include "server/http/server.h"
#include "tools/command.h"
#include "tools/common_options.h"

typedef struct {
    ag_http_options http;
    ag_catalog_options catalog;
    const char *proxy_base;
} settings;

static const ag_option http_rows[] = {
    {"port", AG_OPTION_NUMBER, offsetof(ag_http_options, port), "N", "18080", "where to listen; 0 takes a free port",
     UINT16_MAX, .setting = "spark.history.ui.port"},
    {"bind", AG_OPTION_TEXT, offsetof(ag_http_options, address), "ADDRESS", "127.0.0.1",
     "an IPv4 or IPv6 address; 0.0.0.0 or :: for all"},
    {"client-timeout", AG_OPTION_DURATION, offsetof(ag_http_options, client_timeout), "DURATION", "60s",
     "drop a client that neither sends nor reads for this long"},
    {0},
};

static const ag_option proxy_rows[] = {
    {"proxy-base", AG_OPTION_TEXT, offsetof(settings, proxy_base), "PATH", NULL,
     "the path under which a proxy shows the web UI", .setting = "spark.ui.proxyBase"},
    {0},
};

static bool serve(void *given, ag_words directories, ag_error *err)
{
    settings *options = given;
    options->catalog.log_directories = (ag_paths){directories.items, directories.count};
    if (!ag_prefix_configured(options->proxy_base, &options->http.prefix, err))
        return false;
    int listener = ag_listen(options->http.address, (int)options->http.port, err);
    if (listener < 0)
        return false;
    ag_api api = ag_common.api;
    api.catalog = ag_catalog_open(&options->catalog, err);
    bool served = api.catalog && ag_http_serve(listener, &options->http, &api, err);
    if (!api.catalog)
        close(listener);
    ag_catalog_close(api.catalog);
    return served;
}

const ag_command ag_serve_command = {
    .name = "serve",
    .operands = "DIR...",
    .summary = "Serves the event logs in the directories, with a web UI and the REST API of Spark's History Server.",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_log_directories = true,
    .reports_idle_settings = true,
    .settings_size = sizeof(settings),
    .groups = {{http_rows, offsetof(settings, http)},
               {proxy_rows},
               {ag_catalog_option_rows, offsetof(settings, catalog)},
               {ag_serving_option_rows, offsetof(settings, catalog)}},
    .run = serve,
};
