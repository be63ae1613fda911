/* Requests on a pool of one worker, through a route whose work lasts until the test lets it end. */
#include "tests/unit/support.h"

#include <sched.h>
#include <semaphore.h>
#include <time.h>

#include "base/log.h"
#include "base/thread.h"
#include "server/core/lifecycle.h"
#include "server/core/router.h"
#include "server/core/scheduler.h"

enum { MAX_SLOW = 3, MAX_ALIKE = 2, CACHE_BYTES = 8000 };

static atomic_bool may_end;
static atomic_int completions;

static int64_t thread_millis(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* The reply is the number of the computation, padded to the width in the path. */
static bool answer_slowly(ag_request *request)
{
    for (int64_t start = thread_millis(); !may_end || thread_millis() - start < 10;)
        if (!ag_read(&request->reader, AG_VERSIONS, AG_KEY(0), &(int64_t){0}))
            return true;
    ag_buf_printf(&request->json.out, "%*d", (int)request->ids[0], ++completions);
    return true;
}

static bool answer_quickly(ag_request *request)
{
    return ag_read(&request->reader, AG_VERSIONS, AG_KEY(0), &(int64_t){0});
}

static bool answer_in_parts(ag_request *request)
{
    answer_slowly(request);
    for (int i = 0; i < 3 && ag_reply_flush(request); i++)
        ag_buf_printf(&request->json.out, "%*s", AG_REPLY_PART_SIZE, "");
    return true;
}

static const ag_route routes[] = {
    {"slow/{width:number}", AG_SCOPE_STORE, AG_VIEWERS, answer_slowly},
    {"other/{width:number}", AG_SCOPE_STORE, AG_VIEWERS, answer_slowly},
    {"quick", AG_SCOPE_STORE, AG_VIEWERS, answer_quickly},
    {"long", AG_SCOPE_STORE, AG_VIEWERS, answer_in_parts},
    {0},
};

typedef struct {
    ag_request request;
    ag_request_state state;
    sem_t ended;
    int64_t slow_at_last_part;
} client;

static ag_api api = {(const ag_route *const[]){routes, NULL}};
static ag_pool *pool;
static client clients[16];
static size_t client_count;

static void run(void *argument)
{
    client *self = argument;
    ag_request_state state = ag_request_run(&self->request);
    if (state == AG_REQUEST_PARKED)
        return;
    self->state = state;
    sem_post(&self->ended);
}

static void wake(ag_request *request)
{
    ag_pool_submit(pool, run, request);
}

static bool send_part(ag_request *request, ag_buf *part)
{
    ((client *)request)->slow_at_last_part = ag_scheduler_count(api.scheduler).slow;
    part->len = 0;
    return true;
}

static client *ask_as(const char *user, const char *route)
{
    static const ag_transport transport = {send_part, wake};
    client *self = &clients[client_count++];
    char *target = ag_format(AG_API_ROOT "/applications/app-tiny/%s", route);
    sem_init(&self->ended, 0, 0);
    ag_request_begin(&self->request, &api, &transport, AG_GET, ag_str_of(target));
    self->request.caller.user = ag_str_of(user);
    free(target);
    wake(&self->request);
    return self;
}

static client *ask(const char *route)
{
    return ask_as(NULL, route);
}

static ag_str reply_to(client *self)
{
    sem_wait(&self->ended);
    return self->state == AG_REQUEST_DONE ? ag_str_trim(ag_buf_str(&self->request.json.out)) : AG_STR("broken");
}

static void wait_until(int64_t slow, int64_t waiting)
{
    for (ag_scheduler_stats now; now = ag_scheduler_count(api.scheduler), now.slow != slow || now.waiting != waiting;)
        sched_yield();
}

static void a_quick_request_passes_any_number_of_slow_ones(void **state)
{
    (void)state;
    const char *slow[] = {"slow/1", "slow/2", "slow/3", "slow/4", "other/1", "other/2"};
    for (size_t i = 0; i < AG_COUNT(slow); i++)
        ask(slow[i]);
    assert_str(reply_to(ask("quick")), "");
    wait_until(MAX_SLOW, AG_COUNT(slow) - MAX_SLOW);
    assert_int_equal(completions, 0);
    may_end = true;
    for (size_t i = 0; i < AG_COUNT(slow); i++)
        assert_int_equal(reply_to(&clients[i]).len, 1);
    assert_int_equal(completions, AG_COUNT(slow));
}

static void one_route_of_one_application_leaves_slots_for_others(void **state)
{
    (void)state;
    ask("slow/1"), ask("slow/2"), ask("slow/3");
    wait_until(MAX_ALIKE, 1);
    ask("other/1");
    wait_until(MAX_ALIKE + 1, 1);
}

static void equal_requests_share_one_computation_and_a_repeat_needs_none(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++)
        ask("slow/1");
    wait_until(1, 3);
    may_end = true;
    for (int i = 0; i < 4; i++)
        assert_str(reply_to(&clients[i]), "1");
    assert_str(reply_to(ask("slow/1")), "1");
    assert_int_equal(ag_scheduler_count(api.scheduler).cache_hits, 4);
}

static void another_caller_gets_a_reply_of_its_own(void **state)
{
    (void)state;
    may_end = true;
    assert_str(reply_to(ask_as("ann", "slow/1")), "1");
    assert_str(reply_to(ask_as("bob", "slow/1")), "2");
    assert_str(reply_to(ask_as("ann", "slow/1")), "1");
}

static void the_cache_drops_the_reply_that_was_used_longest_ago(void **state)
{
    (void)state;
    const char *const steps[][2] = {{"slow/3000", "1"}, {"slow/3001", "2"}, {"slow/3000", "1"}, {"slow/3002", "3"},
                                    {"slow/3000", "1"}, {"slow/3001", "4"}, {"slow/5000", "5"}, {"slow/5000", "6"}};
    may_end = true;
    for (size_t i = 0; i < AG_COUNT(steps); i++) {
        assert_str(reply_to(ask(steps[i][0])), steps[i][1]);
        assert_in_range(ag_scheduler_count(api.scheduler).cache_bytes, 1, CACHE_BYTES);
    }
}

static void cancelled_requests_stop_whether_they_run_or_wait(void **state)
{
    (void)state;
    ask("slow/1"), ask("slow/2"), ask("slow/3");
    wait_until(2, 1);
    for (int i = 3; i--;) {
        ag_request_cancel(&clients[i].request);
        assert_str(reply_to(&clients[i]), "broken");
    }
    assert_int_equal(completions, 0);
    assert_int_equal(ag_scheduler_count(api.scheduler).cancelled, 3);
    assert_int_equal(ag_scheduler_count(api.scheduler).cache_bytes, 0);
}

static void cancelled_work_goes_on_for_an_equal_request(void **state)
{
    (void)state;
    client *first = ask("slow/1");
    wait_until(1, 0);
    client *second = ask("slow/1");
    wait_until(1, 1);
    ag_request_cancel(&first->request);
    may_end = true;
    assert_str(reply_to(first), "1");
    assert_str(reply_to(second), "1");
}

static void a_reply_in_parts_keeps_no_slot_and_is_not_cached(void **state)
{
    (void)state;
    may_end = true;
    client *reader = ask("long");
    reply_to(reader);
    assert_int_equal(reader->slow_at_last_part, 0);
    assert_int_equal(ag_scheduler_count(api.scheduler).cache_bytes, 0);
}

static int set_up(void **state)
{
    (void)state;
    ag_catalog_options options = {.single_log = "samples/app-tiny", .store_directory = scratch_path("store")};
    api.catalog = ag_catalog_open(&options, &(ag_error){0});
    api.scheduler = ag_scheduler_new((ag_scheduler_options){MAX_SLOW, MAX_ALIKE, CACHE_BYTES});
    pool = ag_pool_new((ag_pool_options){"request", 1}, &(ag_error){0});
    reply_to(ask("quick")); /* Requests that wait for the replay would not keep their order. */
    client_count = 0;
    completions = 0;
    may_end = false;
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    may_end = true;
    ag_pool_free(pool);
    for (size_t i = 0; i < AG_COUNT(clients); i++)
        ag_request_free(&clients[i].request);
    client_count = 0;
    ag_scheduler_free(api.scheduler);
    ag_catalog_close(api.catalog);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    ag_log_set_level(AG_ERROR);
    const struct CMUnitTest tests[] = {
        TEST(a_quick_request_passes_any_number_of_slow_ones),
        TEST(one_route_of_one_application_leaves_slots_for_others),
        TEST(equal_requests_share_one_computation_and_a_repeat_needs_none),
        TEST(another_caller_gets_a_reply_of_its_own),
        TEST(the_cache_drops_the_reply_that_was_used_longest_ago),
        TEST(cancelled_requests_stop_whether_they_run_or_wait),
        TEST(cancelled_work_goes_on_for_an_equal_request),
        TEST(a_reply_in_parts_keeps_no_slot_and_is_not_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
