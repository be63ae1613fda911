/* A request to a server on samples/. The lines are its target, Accept and Content-Type; the rest is its body. */
#include "server/core/router.h"
#include "server/export/accept.h"
#include "server/http/prefix.h"
#include "tests/fuzz/asking.h"
#include "tests/fuzz/support.h"

static ag_api api;

static void close_catalog(void)
{
    ag_catalog_close(api.catalog);
}

static void open_catalog(ag_arena *arena)
{
    ag_error err = {0};
    ag_catalog_options options = {.log_directories = {(const char *[]){"samples"}, 1},
                                  .store_directory = fuzz_path("store", arena),
                                  .data_directory = fuzz_path("data", arena)};
    api = (ag_api){ag_route_groups, ag_catalog_open(&options, &err)};
    AG_ASSERT(api.catalog);
    /* RocksDB sets up its statics at the first store, and they must outlive the catalog: the last to register runs
     * first. */
    AG_ASSERT(fuzz_ask(&api, &(ag_request){.target = AG_STR(AG_API_ROOT "/applications/app-tiny/jobs")}) == 200);
    atexit(close_catalog);
}

void fuzz(ag_str input, ag_arena *arena)
{
    if (!api.catalog)
        open_catalog(arena);
    ag_request request = {.target = fuzz_take_line(&input, arena)};
    request.accept = fuzz_take_line(&input, arena);
    request.content_type = fuzz_take_line(&input, arena);
    request.body = input;
    request.method = input.len ? AG_POST : AG_GET;
    ag_gzip_is_accepted(request.accept);
    ag_prefix_parse(request.accept, "a header", &(ag_str){0}, &(ag_error){0});

    AG_ASSERT(fuzz_ask(&api, &request) != 500);

    ag_route_body(&request); /* The server reads a body only from those who may change something. */
    ag_arena_free(&request.arena);
}
