/* A whole log: listed, replayed into a real store, and asked for each resource of an application. */
#include "base/files.h"
#include "server/core/router.h"
#include "tests/fuzz/asking.h"
#include "tests/fuzz/support.h"

/* Every placeholder is 0, which is the first of most things. */
static void ask(const ag_api *api, const ag_route *route, const char *format)
{
    ag_buf target = {0};
    ag_buf_printf(&target, AG_API_ROOT "/applications/app");
    ag_step step;
    for (ag_str path = ag_str_of(route->path); ag_step_next(&path, &step);)
        ag_buf_printf(&target, "/%.*s", AG_FMT(step.kind == AG_STEP_LITERAL ? step.name : AG_STR("0")));
    ag_buf_printf(&target, "?%s&%s", route->is_sparks ? "details=true&withSummaries=true" : "",
                  ag_param_row(route->params, "text") ? "text=a" : "");
    if (ag_takes_export_params(route))
        ag_buf_printf(&target, "&format=%s", format);
    fuzz_ask(api, &(ag_request){.target = ag_buf_str(&target)});
    ag_buf_free(&target);
}

void fuzz(ag_str input, ag_arena *arena)
{
    static const char start[] = "{\"Event\":\"SparkListenerApplicationStart\",\"App ID\":\"app\",\"Timestamp\":1}\n";
    static const char *const formats[] = {"", "", "arrow", "csv"};
    static ag_api api = {ag_route_groups};
    ag_error err = {0};
    ag_buf log = {0};
    ag_buf_add_str(&log, ag_str_of(start));
    ag_buf_add_str(&log, input);
    ag_catalog_options options = {.single_log = fuzz_file("log", ag_buf_str(&log), arena),
                                  .store_directory = fuzz_path("store", arena),
                                  .threads = 1};
    ag_buf_free(&log);
    api.catalog = ag_catalog_open(&options, &err);
    for (const ag_route *const *group = ag_route_groups; api.catalog && *group; group++)
        for (const ag_route *route = *group; route->path; route++)
            if (route->scope == AG_SCOPE_STORE)
                ask(&api, route, formats[input.len % AG_COUNT(formats)]);
    if (api.catalog)
        fuzz_ask(&api, &(ag_request){.target = AG_STR(AG_API_ROOT "/compare?before=app&after=app")});
    ag_catalog_close(api.catalog);
    ag_remove_tree(options.store_directory);
}
