/* Requests against a real catalog, through a route table of this test's own whose resources fail on demand. */
#include "tests/unit/support.h"

#include <semaphore.h>

#include "base/log.h"
#include "server/core/lifecycle.h"
#include "server/core/route.h"

static struct {
    int runs, damaged_runs; /* the first so many runs find the store damaged */
    int parks;
    size_t bytes_sent, bytes_wanted;
    sem_t woken;
} seen;

/* Writes as many kB as the path says, and only then meets the damage. */
static bool answer_text(ag_request *request)
{
    static const char kilobyte[1000] = {0};
    for (int64_t i = 0; i < request->ids[0] && ag_reply_flush(request); i++)
        ag_buf_add(&request->json.out, kilobyte, sizeof kilobyte);
    if (++seen.runs <= seen.damaged_runs)
        ag_reader_damaged(&request->reader, AG_META);
    return true;
}

static bool answer_missing(ag_request *request)
{
    return answer_text(request) && ag_fail(&request->err, AG_NOT_FOUND, "not in run %d", seen.runs);
}

static bool answer_code(ag_request *request)
{
    return ag_fail(&request->err, (ag_code)request->ids[0], "as asked");
}

static bool answer_with_path(ag_request *request)
{
    ag_buf_printf(&request->json.out, "%s", request->route->path);
    return true;
}

static const ag_route routes[] = {
    {"text/{kilobytes:number}", AG_SCOPE_STORE, AG_VIEWERS, answer_text},
    {"missing", AG_SCOPE_STORE, AG_VIEWERS, answer_missing},
    {"code/{code:number}", AG_SCOPE_SERVER, AG_ANYONE, answer_code},
    {"things/{id}", AG_SCOPE_SERVER, AG_ANYONE, answer_with_path},
    {"things/detail", AG_SCOPE_SERVER, AG_ANYONE, answer_with_path},
    {"forgotten", AG_SCOPE_SERVER, .answer = answer_with_path},
    {0},
};
static const ag_route *const groups[] = {routes, NULL};

static bool send_part(ag_request *request, ag_buf *part)
{
    (void)request;
    seen.bytes_sent += part->len;
    part->len = 0;
    return seen.bytes_sent < seen.bytes_wanted;
}

static void wake(ag_request *request)
{
    (void)request;
    sem_post(&seen.woken);
}

static ag_api api = {groups};
static const ag_transport transport = {send_part, wake};
static ag_request asked;

static ag_request_state ask(const char *target, int damaged_runs)
{
    seen.runs = seen.parks = 0;
    seen.bytes_sent = 0;
    seen.damaged_runs = damaged_runs;
    ag_request_begin(&asked, &api, &transport, AG_GET, ag_str_of(target));
    asked.caller.is_local = true;
    ag_request_state outcome;
    for (; (outcome = ag_request_run(&asked)) == AG_REQUEST_PARKED; seen.parks++)
        sem_wait(&seen.woken);
    return outcome;
}

#define TINY "/api/v1/applications/app-tiny/"
#define BODY ag_buf_str(&asked.json.out)

static void a_cold_application_parks_the_request_and_a_warm_one_does_not(void **state)
{
    (void)state;
    for (int parks = 1; parks >= 0; parks--) {
        assert_int_equal(ask(TINY "text/1", 0), AG_REQUEST_DONE);
        assert_int_equal(seen.parks, parks);
        assert_int_equal(BODY.len, 1000);
    }
}

static void a_damaged_store_is_rebuilt_and_the_answer_begun_afresh(void **state)
{
    (void)state;
    assert_int_equal(ask(TINY "text/3", 1), AG_REQUEST_DONE);
    assert_int_equal(seen.parks, 2);
    assert_int_equal(asked.status, 200);
    assert_int_equal(BODY.len, 3000);
}

static void a_404_from_a_damaged_store_is_not_believed(void **state)
{
    (void)state;
    ask(TINY "missing", 1);
    assert_str(BODY, "not in run 2");
}

static void damage_after_the_rebuild_is_an_error(void **state)
{
    (void)state;
    assert_int_equal(ask(TINY "text/3", 100), AG_REQUEST_DONE);
    assert_int_equal(seen.runs, 2);
    assert_int_equal(asked.status, 500);
    assert_non_null(ag_str_find(BODY, AG_STR("damaged")));
}

static void damage_amid_a_stream_breaks_it_and_the_next_request_succeeds(void **state)
{
    (void)state;
    assert_int_equal(ask(TINY "text/1000", 1), AG_REQUEST_BROKEN);
    assert_int_equal(seen.runs, 1);
    assert_int_equal(ask(TINY "text/1000", 0), AG_REQUEST_DONE);
    assert_int_equal(seen.parks, 1);
    assert_int_equal(seen.bytes_sent + BODY.len, 1000000);
}

static void a_resource_stops_when_its_client_has_gone(void **state)
{
    (void)state;
    seen.bytes_wanted = 1;
    assert_int_equal(ask(TINY "text/100000", 0), AG_REQUEST_BROKEN);
    assert_in_range(seen.bytes_sent + BODY.len, 1, 300000);
}

static void each_error_has_its_status(void **state)
{
    (void)state;
    static const int statuses[] = {
        [AG_BAD_REQUEST] = 400, [AG_NOT_FOUND] = 404, [AG_CONFLICT] = 409, [AG_UNAVAILABLE] = 503,
        [AG_CORRUPT] = 500,     [AG_NO_SPACE] = 507,  [AG_IO] = 500};
    for (size_t code = AG_BAD_REQUEST; code < AG_COUNT(statuses); code++) {
        char *target = ag_format("/api/v1/code/%zu", code);
        ask(target, 0);
        free(target);
        assert_int_equal(asked.status, statuses[code]);
        assert_str(BODY, "as asked");
    }
}

static void a_literal_segment_wins_over_a_placeholder(void **state)
{
    (void)state;
    ask("/api/v1/things/detail", 0);
    assert_str(BODY, "things/detail");
    ask("/api/v1/things/details", 0);
    assert_str(BODY, "things/{id}");
}

static void a_row_that_states_no_rule_answers_nobody(void **state)
{
    (void)state;
    ask("/api/v1/forgotten", 0);
    assert_int_equal(asked.status, 500);
    assert_str(BODY, "the route forgotten states no access rule");
}

static int open_catalog(void **state)
{
    (void)state;
    static char name[] = "store-a"; /* a new store for each test, so that the application is cold */
    name[sizeof name - 2]++;
    ag_catalog_options options = {.single_log = "samples/app-tiny", .store_directory = scratch_path(name)};
    api.catalog = ag_catalog_open(&options, &(ag_error){0});
    seen.bytes_wanted = SIZE_MAX;
    return !api.catalog;
}

static int close_catalog(void **state)
{
    (void)state;
    ag_catalog_close(api.catalog);
    ag_request_free(&asked);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_catalog, close_catalog)

int main(void)
{
    ag_log_set_level(AG_ERROR);
    sem_init(&seen.woken, 0, 0);
    const struct CMUnitTest tests[] = {
        TEST(a_cold_application_parks_the_request_and_a_warm_one_does_not),
        TEST(a_damaged_store_is_rebuilt_and_the_answer_begun_afresh),
        TEST(a_404_from_a_damaged_store_is_not_believed),
        TEST(damage_after_the_rebuild_is_an_error),
        TEST(damage_amid_a_stream_breaks_it_and_the_next_request_succeeds),
        TEST(a_resource_stops_when_its_client_has_gone),
        TEST(each_error_has_its_status),
        TEST(a_literal_segment_wins_over_a_placeholder),
        TEST(a_row_that_states_no_rule_answers_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
