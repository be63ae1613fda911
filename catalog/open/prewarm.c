#include "catalog/open/prewarm.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "base/thread.h"
#include "catalog/listing/liveness.h"
#include "catalog/open/store_job.h"

enum { LOWEST_PRIORITY = 19, IDLE_INTERVAL = 500, RETRY_INTERVAL = 10 * 60 * 1000, ROUND_MILLIS = 1000 };

struct ag_prewarmer {
    ag_listing *listing;
    ag_store_dir *store_dir;
    ag_stores *stores;
    ag_thread thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_bool is_stopping;
    ag_map tried; /* the identities of logs that failed */
    int64_t next_retry;
};

static bool is_due(ag_prewarmer *prewarmer, const ag_listed_log *log, int64_t abandoned_before)
{
    return !log->usage.ptr && !ag_log_is_growing(log, abandoned_before) &&
           !ag_map_find_id(&prewarmer->tried, log->identity);
}

/* A store counts as last used when its log was written, so that old history never pushes out what people look at. */
static void prewarm(ag_prewarmer *prewarmer, const ag_listed_log *log)
{
    ag_store_job job = {.dir = prewarmer->store_dir,
                        .listed = log,
                        .threads = 1,
                        .last_used = AG_MIN(log->modified, ag_now()) * AG_NANOS_PER_MILLI};
    if (!ag_stores_claim(prewarmer->stores, log))
        return;
    bool is_indexed = ag_store_job_run(&job, prewarmer->listing);
    ag_error err = job.err;
    ag_store_job_reset(&job);
    ag_stores_unclaim(prewarmer->stores, log);
    if (is_indexed || prewarmer->is_stopping)
        return;
    ag_map_put_id(&prewarmer->tried, log->identity);
    if (err.code != AG_NOT_FOUND)
        ag_log_message(AG_WARNING, "cannot prewarm %s: %s", log->path.ptr, err.message);
}

/* A round is short, so that a new log does not wait for years of old ones. Returns whether it left work undone. */
static bool prewarm_some(ag_prewarmer *prewarmer)
{
    const ag_view *view = ag_listing_view(prewarmer->listing);
    int64_t abandoned_before = ag_abandoned_before(prewarmer->listing), end = ag_monotonic() + ROUND_MILLIS;
    bool is_over = view->is_partial;
    for (size_t i = 0; i < view->count && !is_over; i++)
        for (size_t j = 0; j < view->items[i]->attempt_count && !is_over; j++)
            if (is_due(prewarmer, view->items[i]->logs[j], abandoned_before)) {
                prewarm(prewarmer, view->items[i]->logs[j]);
                is_over = prewarmer->is_stopping || ag_monotonic() >= end;
            }
    bool has_more = is_over && !view->is_partial;
    ag_listing_release(prewarmer->listing, view);
    return has_more;
}

static void *run(void *argument)
{
    ag_prewarmer *prewarmer = argument;
    ag_thread_set_nice(LOWEST_PRIORITY);
    while (!prewarmer->is_stopping) {
        if (ag_monotonic() >= prewarmer->next_retry) {
            ag_map_clear(&prewarmer->tried);
            prewarmer->next_retry = ag_monotonic() + RETRY_INTERVAL;
        }
        if (prewarm_some(prewarmer))
            continue;
        pthread_mutex_lock(&prewarmer->lock);
        if (!prewarmer->is_stopping)
            ag_cond_wait_for(&prewarmer->wake, &prewarmer->lock, IDLE_INTERVAL);
        pthread_mutex_unlock(&prewarmer->lock);
    }
    return NULL;
}

ag_prewarmer *ag_prewarmer_start(ag_listing *listing, ag_store_dir *store_dir, ag_stores *stores, ag_error *err)
{
    ag_prewarmer *prewarmer = AG_NEW(ag_prewarmer);
    *prewarmer =
        (ag_prewarmer){listing, store_dir, stores, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    if (ag_thread_start(&prewarmer->thread, (ag_thread_options){"prewarm", AG_DEEP_STACK}, run, prewarmer, err))
        return prewarmer;
    free(prewarmer);
    return NULL;
}

void ag_prewarmer_free(ag_prewarmer *prewarmer)
{
    if (!prewarmer)
        return;
    pthread_mutex_lock(&prewarmer->lock);
    prewarmer->is_stopping = true;
    pthread_cond_signal(&prewarmer->wake);
    pthread_mutex_unlock(&prewarmer->lock);
    ag_thread_join(&prewarmer->thread);
    ag_map_free(&prewarmer->tried);
    free(prewarmer);
}
