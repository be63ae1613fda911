/* A whole log: listed, replayed into a real store, and asked for each resource of an application. */
#include <semaphore.h>

#include "base/files.h"
#include "server/api/exchange.h"
#include "server/api/redaction.h"
#include "server/api/router.h"
#include "tests/fuzz/support.h"

static sem_t woken;

static bool drop_part(ag_exchange *exchange, ag_buf *part)
{
    (void)exchange;
    part->len = 0;
    return true;
}

static void wake(ag_exchange *exchange)
{
    (void)exchange;
    sem_post(&woken);
}

/* Every placeholder is 0, which is the first of most things. */
static void ask(ag_exchange *exchange, const ag_route *route, const char *query)
{
    ag_buf target = {0};
    ag_buf_printf(&target, AG_API_ROOT "/applications/app");
    ag_step step;
    for (ag_str path = ag_str_of(route->path); ag_step_next(&path, &step);)
        ag_buf_printf(&target, "/%.*s", AG_FMT(step.kind == AG_STEP_LITERAL ? step.name : AG_STR("0")));
    ag_buf_printf(&target, "?%s", query);
    ag_exchange_begin(exchange, ag_buf_str(&target));
    while (ag_exchange_run(exchange) == AG_EXCHANGE_PARKED)
        sem_wait(&woken);
    AG_ASSERT(exchange->request.reader.err.code != AG_CORRUPT); /* replay wrote what cannot be read back */
    ag_buf_free(&target);
}

void fuzz(ag_str input, ag_arena *arena)
{
    static const char start[] = "{\"Event\":\"SparkListenerApplicationStart\",\"App ID\":\"app\",\"Timestamp\":1}\n";
    static ag_api api;
    ag_error err = {0};
    if (!api.redactor) {
        api.redactor = ag_redactor_new(AG_DEFAULT_REDACTION, &err);
        sem_init(&woken, 0, 0);
    }
    ag_buf log = {0};
    ag_buf_add_str(&log, ag_str_of(start));
    ag_buf_add_str(&log, input);
    ag_catalog_options options = {.single_log = fuzz_file("log", ag_buf_str(&log), arena),
                                  .store_directory = fuzz_path("store", arena),
                                  .threads = 1};
    ag_buf_free(&log);
    api.catalog = ag_catalog_open(&options, &err);
    ag_exchange exchange = {&api, drop_part, wake};
    for (const ag_route *const *group = ag_route_groups; api.catalog && *group; group++)
        for (const ag_route *route = *group; route->path; route++)
            if (route->scope == AG_SCOPE_STORE)
                ask(&exchange, route, "details=true&withSummaries=true&q=a");
    ag_catalog_close(api.catalog);
    ag_exchange_free(&exchange);
    ag_remove_tree(options.store_directory);
}
