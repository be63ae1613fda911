#include "server/core/scheduler.h"

#include <time.h>

#include "base/clock.h"
#include "base/thread.h"

enum { QUICK_MICROS = 4000 }; /* This much work is lost when a slow request finds no slot. */

typedef AG_VEC(ag_request *) request_list;

struct ag_scheduler {
    ag_scheduler_options options;
    pthread_mutex_t lock;
    request_list slow;    /* These have a slot. */
    request_list waiting; /* These are parked, oldest first. */
    ag_reply_cache cache;
    ag_scheduler_stats totals;
};

ag_scheduler *ag_scheduler_new(ag_scheduler_options options)
{
    ag_scheduler *scheduler = AG_NEW(ag_scheduler);
    *scheduler = (ag_scheduler){options, PTHREAD_MUTEX_INITIALIZER};
    ag_reply_cache_init(&scheduler->cache, options.cache_bytes);
    return scheduler;
}

void ag_scheduler_free(ag_scheduler *scheduler)
{
    ag_reply_cache_free(&scheduler->cache);
    free(scheduler->slow.items);
    free(scheduler->waiting.items);
    free(scheduler);
}

ag_scheduler_stats ag_scheduler_count(ag_scheduler *scheduler)
{
    pthread_mutex_lock(&scheduler->lock);
    ag_scheduler_stats stats = scheduler->totals;
    stats.slow = (int64_t)scheduler->slow.count;
    stats.waiting = (int64_t)scheduler->waiting.count;
    stats.cache_bytes = (int64_t)scheduler->cache.bytes;
    pthread_mutex_unlock(&scheduler->lock);
    return stats;
}

/* ---- slots; the caller of these has the lock ---- */

static bool are_equal(const ag_request *a, const ag_request *b)
{
    return a != b && a->schedule.key.ptr && ag_str_eq(a->schedule.key, b->schedule.key);
}

static bool has_equal(request_list others, const ag_request *request)
{
    AG_EACH (other, others)
        if (are_equal(request, *other))
            return true;
    return false;
}

static bool take_slot(ag_scheduler *scheduler, ag_request *request)
{
    if ((int)scheduler->slow.count >= scheduler->options.max_slow || has_equal(scheduler->slow, request))
        return false;
    int alike = 0;
    AG_EACH (other, scheduler->slow)
        alike += (*other)->route == request->route && ag_str_eq((*other)->app_id, request->app_id);
    if (alike >= scheduler->options.max_slow_alike)
        return false;
    AG_PUSH(scheduler->slow, request);
    return request->schedule.has_slot = true;
}

/* Wakes those that get a slot, and those that need none: the cancelled, and the equals of `cached`, which may be NULL.
 */
static void wake_waiting(ag_scheduler *scheduler, const ag_request *cached)
{
    size_t kept = 0;
    AG_EACH (each, scheduler->waiting) {
        ag_request *request = *each;
        if (request->is_cancelled || (cached && are_equal(cached, request)) || take_slot(scheduler, request))
            request->transport->wake(request);
        else
            scheduler->waiting.items[kept++] = request;
    }
    scheduler->waiting.count = kept;
}

static void leave_slot(ag_scheduler *scheduler, ag_request *request, bool is_cached)
{
    for (size_t i = 0; i < scheduler->slow.count; i++)
        if (scheduler->slow.items[i] == request)
            scheduler->slow.items[i] = scheduler->slow.items[--scheduler->slow.count];
    request->schedule.has_slot = false;
    wake_waiting(scheduler, is_cached ? request : NULL);
}

/* ---- a running request ---- */

static int64_t thread_micros(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

/* Processor time decides, so that a busy machine makes no request slow. It takes a system call, so it is read only
 * once in a millisecond. */
static bool has_become_slow(ag_schedule *schedule)
{
    int64_t now = ag_monotonic();
    if (now == schedule->last_timed)
        return false;
    schedule->last_timed = now;
    return thread_micros() - schedule->start_micros >= QUICK_MICROS;
}

static void add_to_key(ag_buf *key, ag_str text)
{
    ag_buf_add(key, &text.len, sizeof text.len);
    ag_buf_add_str(key, text);
}

static ag_str key_of(ag_request *request)
{
    ag_buf bytes = {0};
    add_to_key(&bytes, request->target);
    add_to_key(&bytes, ag_str_of(request->media_type));
    add_to_key(&bytes, request->caller.user);
    AG_EACH (group, request->caller.groups)
        add_to_key(&bytes, *group);
    ag_str key = ag_arena_str(&request->arena, ag_buf_str(&bytes));
    ag_buf_free(&bytes);
    return key;
}

static bool is_cacheable(const ag_request *request)
{
    return request->schedule.reads_store && !request->schedule.is_uncacheable && !request->has_sent;
}

static ag_interruption look_for_equal(ag_scheduler *scheduler, ag_request *request)
{
    ag_schedule *schedule = &request->schedule;
    ag_str key = schedule->key.ptr ? schedule->key : key_of(request);
    pthread_mutex_lock(&scheduler->lock);
    schedule->key = key;
    schedule->cached = ag_reply_cache_find(&scheduler->cache, key, &schedule->inputs);
    bool must_wait = !schedule->has_slot && has_equal(scheduler->slow, request);
    pthread_mutex_unlock(&scheduler->lock);
    return schedule->cached ? AG_IS_CACHED : must_wait ? AG_MUST_WAIT : AG_NOT_INTERRUPTED;
}

static void leave_pool(ag_schedule *schedule)
{
    schedule->is_slow = true;
    ag_pool_block_begin();
}

static ag_interruption decide(ag_scheduler *scheduler, ag_request *request)
{
    ag_schedule *schedule = &request->schedule;
    if (is_cacheable(request) && schedule->inputs_looked_up != schedule->inputs.count) {
        schedule->inputs_looked_up = schedule->inputs.count;
        ag_interruption found = look_for_equal(scheduler, request);
        if (found)
            return found;
    }
    bool wants_slot = !schedule->is_slow && has_become_slow(schedule);
    /* A reply that has begun cannot start again. It keeps no slot either, since its client may stall. */
    bool must_leave_slot = request->has_sent && schedule->has_slot;
    if (!wants_slot && !must_leave_slot && !request->is_cancelled)
        return AG_NOT_INTERRUPTED;

    ag_interruption interruption = AG_NOT_INTERRUPTED;
    pthread_mutex_lock(&scheduler->lock);
    if (request->is_cancelled && !(schedule->has_slot && has_equal(scheduler->waiting, request)))
        interruption = AG_IS_CANCELLED;
    else if (must_leave_slot)
        leave_slot(scheduler, request, false);
    else if (wants_slot && !request->has_sent && !take_slot(scheduler, request))
        interruption = AG_MUST_WAIT;
    pthread_mutex_unlock(&scheduler->lock);
    if (wants_slot && !interruption)
        leave_pool(schedule);
    return interruption;
}

static bool checkpoint(void *context)
{
    ag_request *request = context;
    if (!request->schedule.interruption)
        request->schedule.interruption = decide(request->api->scheduler, request);
    return !request->schedule.interruption;
}

void ag_schedule_begin(ag_request *request)
{
    ag_schedule *schedule = &request->schedule;
    if (!request->api->scheduler || request->method != AG_GET)
        return;
    schedule->is_running = true;
    schedule->interruption = AG_NOT_INTERRUPTED;
    schedule->is_slow = schedule->reads_store = schedule->is_uncacheable = false;
    schedule->inputs.count = schedule->inputs_looked_up = 0;
    schedule->start_micros = thread_micros();
    schedule->last_timed = ag_monotonic();
    request->reader.checkpoint = checkpoint;
    request->reader.context = request;
    if (schedule->has_slot)
        leave_pool(schedule);
}

/* A resource that does its work between two reads turns out to be slow only at its end. */
static ag_cached_reply *copy_if_slow(ag_scheduler *scheduler, ag_request *request)
{
    ag_schedule *schedule = &request->schedule;
    bool is_whole = request->status == 200 && !request->writer.step && !request->forward.ptr;
    if (!is_whole || !is_cacheable(request) || !schedule->key.ptr || !(schedule->is_slow || has_become_slow(schedule)))
        return NULL;
    return ag_cached_reply_new(&scheduler->cache, schedule->key, &schedule->inputs, ag_buf_str(&request->json.out));
}

bool ag_schedule_end(ag_request *request, bool answered)
{
    ag_scheduler *scheduler = request->api->scheduler;
    ag_schedule *schedule = &request->schedule;
    if (!schedule->is_running)
        return answered;
    schedule->is_running = false;
    request->reader.checkpoint = NULL;
    ag_cached_reply *copy = answered ? copy_if_slow(scheduler, request) : NULL;
    if (schedule->is_slow)
        ag_pool_block_end();
    if (copy || schedule->has_slot || schedule->interruption) {
        pthread_mutex_lock(&scheduler->lock);
        if (copy)
            ag_reply_cache_put(&scheduler->cache, copy);
        scheduler->totals.computed += copy != NULL;
        scheduler->totals.cache_hits += schedule->interruption == AG_IS_CACHED;
        scheduler->totals.cancelled += schedule->interruption == AG_IS_CANCELLED;
        if (schedule->has_slot)
            leave_slot(scheduler, request, copy);
        pthread_mutex_unlock(&scheduler->lock);
    }
    request->is_unwanted |= schedule->interruption == AG_IS_CANCELLED;
    if (!schedule->cached)
        return answered;
    request->json.out.len = 0;
    ag_buf_add_str(&request->json.out, schedule->cached->body);
    ag_cached_reply_release(schedule->cached);
    schedule->cached = NULL;
    request->err.code = request->reader.err.code = AG_OK;
    return true;
}

bool ag_schedule_park(ag_request *request)
{
    ag_scheduler *scheduler = request->api->scheduler;
    if (request->schedule.interruption != AG_MUST_WAIT)
        return false;
    pthread_mutex_lock(&scheduler->lock);
    if (request->is_cancelled || take_slot(scheduler, request)) /* This may have changed since the interruption. */
        request->transport->wake(request);
    else
        AG_PUSH(scheduler->waiting, request);
    pthread_mutex_unlock(&scheduler->lock);
    return true;
}

void ag_request_cancel(ag_request *request)
{
    ag_scheduler *scheduler = request->api->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    request->is_cancelled = true;
    wake_waiting(scheduler, NULL);
    pthread_mutex_unlock(&scheduler->lock);
}
