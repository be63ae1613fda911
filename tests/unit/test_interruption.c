/* The scheduler may interrupt a resource at any read. None may crash then, or keep what it has half computed. */
#include "tests/unit/support.h"

#include "base/log.h"
#include "server/api/common.h"
#include "server/core/lifecycle.h"
#include "server/core/router.h"

static const ag_route *real_route;
static int64_t reads_left;

static bool count_read(void *context)
{
    (void)context;
    return reads_left-- != 0;
}

static bool answer_until_interrupted(ag_request *request)
{
    request->reader.checkpoint = count_read;
    return real_route->answer(request);
}

static bool drop_part(ag_request *request, ag_buf *part)
{
    (void)request;
    part->len = 0;
    return true;
}

/* Every placeholder is 0, and a negative `reads` is no limit. */
static void ask(ag_catalog *catalog, const char *app, int64_t reads, ag_request *request)
{
    static const ag_transport transport = {drop_part};
    ag_route rows[2] = {*real_route};
    rows[0].answer = answer_until_interrupted;
    ag_api api = {(const ag_route *const[]){rows, NULL}, catalog};
    ag_buf target = {0};
    ag_buf_printf(&target, AG_API_ROOT "/applications/%s", app);
    ag_step step;
    for (ag_str path = ag_str_of(real_route->path); ag_step_next(&path, &step);)
        ag_buf_printf(&target, "/%.*s", AG_FMT(step.kind == AG_STEP_LITERAL ? step.name : AG_STR("0")));
    ag_buf_printf(&target, "?%s", ag_param_row(real_route->params, "text") ? "text=e" : "");
    ag_request_begin(request, &api, &transport, AG_GET, ag_buf_str(&target));
    reads_left = reads;
    assert_int_not_equal(ag_request_run(request), AG_REQUEST_PARKED);
    ag_buf_free(&target);
}

static ag_catalog *open_log(const char *path, const char *store, ag_lease *lease, ag_arena *arena)
{
    ag_catalog_options options = {.single_log = path, .store_directory = scratch_path(store)};
    ag_catalog *catalog = ag_catalog_open(&options, &(ag_error){0});
    *lease = (ag_lease){.needs_store = true};
    assert_true(catalog && ag_catalog_newest(catalog, arena, &lease->app_id, &lease->attempt_id));
    assert_true(ag_catalog_acquire_waiting(catalog, lease));
    return catalog;
}

static void every_route_answers_as_before_after_interruptions(void **state)
{
    ag_arena arena = {0};
    ag_lease leases[2];
    ag_catalog *calm = open_log(*state, "calm", &leases[0], &arena);
    ag_catalog *interrupted = open_log(*state, "interrupted", &leases[1], &arena);
    const char *app = leases[0].app_id.ptr;
    ag_request expected = {0}, actual = {0};
    int interruptions = 0;
    for (const ag_route *const *group = ag_route_groups; *group; group++)
        for (real_route = *group; real_route->path; real_route++) {
            if (real_route->scope != AG_SCOPE_STORE)
                continue;
            ask(calm, app, -1, &expected);
            for (int64_t reads = 0; ask(interrupted, app, reads, &actual), reads_left < 0; reads += 1 + reads / 16) {
                assert_int_equal(actual.err.code, AG_UNAVAILABLE);
                interruptions++;
            }
            if (!ag_str_eq(ag_buf_str(&actual.json.out), ag_buf_str(&expected.json.out)))
                fail_msg("%s has changed", real_route->path);
        }
    assert_true(interruptions > 100);
    ag_request_free(&expected);
    ag_request_free(&actual);
    ag_catalog_release(calm, &leases[0], false);
    ag_catalog_release(interrupted, &leases[1], false);
    ag_catalog_close(calm);
    ag_catalog_close(interrupted);
    ag_arena_free(&arena);
}

#define TEST(log)                                                                               \
    {                                                                                           \
        log, every_route_answers_as_before_after_interruptions, .initial_state = "samples/" log \
    }

int main(void)
{
    ag_log_set_level(AG_ERROR);
    const struct CMUnitTest tests[] = {TEST("app-connect.lzf"), TEST("app-failures.lz4"), TEST("app-streaming.snappy"),
                                       TEST("eventlog_v2_app-etl")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
