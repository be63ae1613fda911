/* An SQL statement over samples/. The first byte chooses the format of its answer. */
#include "catalog/open/prewarm.h"
#include "catalog/query/query.h"
#include "catalog/scan_once.h"
#include "server/export/result.h"
#include "tests/fuzz/support.h"

enum { TIMEOUT = 200, MAX_ROWS = 1000 };

static ag_arena lasting;
static ag_listing *listing;

static void close_listing(void)
{
    ag_listing_free(listing);
    ag_arena_free(&lasting);
}

static void open_listing(void)
{
    ag_error err = {0};
    ag_catalog_options options = {.log_directories = {(const char *[]){"samples"}, 1},
                                  .store_directory = fuzz_path("store", &lasting),
                                  .data_directory = fuzz_path("data", &lasting)};
    listing = ag_scan_once(&options, &lasting, &err);
    AG_ASSERT(listing && ag_summarise_all(listing, NULL, NULL, &err));
    atexit(close_listing);
}

static ag_app_reader open_no_store(void *unused, const ag_listed_log *log, ag_error *err)
{
    (void)unused, (void)log;
    ag_fail(err, AG_BAD_REQUEST, "there are no stores here");
    return (ag_app_reader){0};
}

static bool drop_output(void *json)
{
    ((ag_json *)json)->out.len = 0;
    return true;
}

void fuzz(ag_str input, ag_arena *arena)
{
    (void)arena;
    if (!listing)
        open_listing();
    if (!input.len)
        return;
    const ag_view *view = ag_listing_view(listing);
    ag_query query = {ag_str_from(input, 1), MAX_ROWS, TIMEOUT, view, ag_outcome_context_of(listing, view),
                      open_no_store};
    ag_result result;
    ag_error err = {0};
    ag_json json = {0};
    if (ag_run_query(&query, &result, &err))
        ag_print_result(&result, (unsigned char)input.ptr[0] % ag_export_format_type.count, &json, drop_output, &json);
    AG_ASSERT(!err.code || err.code == AG_BAD_REQUEST);
    ag_buf_free(&json.out);
    ag_result_free(&result);
    ag_listing_release(listing, view);
}
