/* A message of an agent, about the smallest sample. The same text is also read as budgets and as a page's URL. */
#include <semaphore.h>

#include "insight/compare/budget.h"
#include "server/core/page_url.h"
#include "server/mcp/protocol.h"
#include "tests/fuzz/asking.h"
#include "tests/fuzz/support.h"

static ag_api api;
static sem_t woken;

static void close_catalog(void)
{
    ag_catalog_close(api.catalog);
}

static void open_catalog(ag_arena *arena)
{
    ag_catalog_options options = {.single_log = "samples/app-tiny", .store_directory = fuzz_path("store", arena)};
    api = (ag_api){ag_route_groups, ag_catalog_open(&options, &(ag_error){0})};
    sem_init(&woken, 0, 0);
    /* The first store sets up RocksDB's statics, which must be torn down after the catalog. */
    AG_ASSERT(api.catalog &&
              fuzz_ask(&api, &(ag_request){.target = AG_STR("/api/v1/applications/app-tiny/jobs")}) == 200);
    atexit(close_catalog);
}

static void wake(ag_request *request)
{
    (void)request;
    sem_post(&woken);
}

void fuzz(ag_str input, ag_arena *arena)
{
    static const ag_transport transport = {.wake = wake};
    if (!api.catalog)
        open_catalog(arena);
    ag_request request = {0};
    ag_request_begin(&request, &api, &transport, AG_POST, AG_STR(AG_MCP_PATH));
    request.body = input;
    ag_mcp_exchange *exchange = ag_mcp_begin(&request, (ag_mcp_setting){AG_STR("http://localhost"), "1"});
    while (ag_mcp_run(exchange) == AG_REQUEST_PARKED)
        while (sem_wait(&woken))
            continue;
    json_object *reply = ag_json_parse_object(ag_buf_str(&request.json.out));
    AG_ASSERT(request.status == 202 || (reply && !memchr(request.json.out.data, '\n', request.json.out.len)));
    json_object_put(reply);
    ag_request_free(&request);

    ag_str server, app_id, attempt_id;
    ag_page_url_parse(input, &server, &app_id, &attempt_id, arena, &(ag_error){0});
    ag_budgets budgets = {0};
    ag_run_figures run = {0};
    ag_budgets_parse(input, &budgets, arena, &(ag_error){0});
    AG_EACH (budget, budgets)
        AG_ASSERT(ag_budget_check(budget, &run, (ag_run_figures_list){&run, 1}, AG_NO_STR, arena).result ==
                  AG_GATE_PASSED);
}
