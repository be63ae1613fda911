/* The workers share a queue, which one of them refills from the listing now and then. Results and failures go into the
 * listing, so nothing that serves a request ever takes the lock here, and no request waits for these threads. */
#include "catalog/open/prewarm.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "base/thread.h"
#include "catalog/listing/liveness.h"
#include "catalog/open/store_job.h"
#include "source/remote.h"
#include "source/traits.h"

enum {
    MAX_BACKGROUND_THREADS = 4,
    REFILL_INTERVAL = 500, /* A new log waits at most this many milliseconds to get ahead of older ones. */
    REFILL_SHARE = 50,     /* Refills take at most one part in this many of the time, however many logs there are. */
    RETRY_INTERVAL = 10 * 60 * 1000,
    OUTAGE_PAUSE = 10 * 1000,
    DEFAULT_REMOTE_RATE = 16 << 20,
    MIN_REMOTE_COST = 256 << 10, /* A small log counts as this many bytes, which also bounds the rate of requests. */
};

typedef struct {
    int64_t last_time; /* The queue is sorted by this, and the last entry goes first. */
    ag_str app_id, attempt_id;
} queue_entry;

struct ag_prewarmer {
    ag_listing *listing;
    ag_store_dir *dir;
    ag_pool *pool;
    bool is_background, keeps_stores;
    int64_t remote_rate; /* This is in bytes a second. 0 means no limit. */
    int64_t started;
    ag_summary_callback *on_progress;
    void *context;
    atomic_bool is_stopping;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    ag_arena arena;
    AG_VEC(queue_entry) local, remote; /* They are separate, so that local logs do not wait for the remote rate. */
    ag_map running;                    /* This has the key of each log that a worker has taken. */
    int64_t next_refill, next_remote;
    size_t done, total;
};

static int64_t key_of(const ag_listed_log *log)
{
    return (int64_t)ag_stable_hash(log->inner, ag_stable_hash(log->path, 0));
}

/* A restart tries failed logs again at once, since it may have mended their cause. */
static bool is_due(const ag_prewarmer *p, const ag_listed_log *log, int64_t abandoned_before)
{
    return (!log->usage.ptr || (p->keeps_stores && !log->was_stored)) && !ag_log_is_growing(log, abandoned_before) &&
           (!log->failed_at || log->failed_at < AG_MAX(p->started, ag_now() - RETRY_INTERVAL));
}

static void refill(ag_prewarmer *p)
{
    int64_t start = ag_monotonic(), abandoned_before = ag_abandoned_before(p->listing);
    ag_arena_reset(&p->arena);
    p->local.count = p->remote.count = 0;
    const ag_view *view = ag_listing_view(p->listing);
    for (size_t i = 0; i < view->count && !view->is_partial; i++)
        for (size_t j = 0; j < view->items[i]->attempt_count; j++) {
            const ag_listed_log *log = view->items[i]->logs[j];
            if (!is_due(p, log, abandoned_before))
                continue;
            queue_entry entry = {ag_run_last_time(log), ag_arena_str(&p->arena, log->head.app_id),
                                 ag_arena_str(&p->arena, log->head.attempt_id)};
            if (p->remote_rate && ag_source_traits_of(log->path.ptr).has_costly_requests)
                AG_PUSH(p->remote, entry);
            else
                AG_PUSH(p->local, entry);
        }
    ag_listing_release(p->listing, view);
    AG_SORT(p->local, ag_compare_i64s);
    AG_SORT(p->remote, ag_compare_i64s);
    p->next_refill = start + AG_MAX(REFILL_INTERVAL, (ag_monotonic() - start) * REFILL_SHARE);
    pthread_cond_broadcast(&p->wake);
}

/* Copies the entry's log into the arena, unless it needs no work by now, or another thread is replaying it. */
static bool claim(ag_prewarmer *p, const queue_entry *entry, ag_arena *arena, ag_listed_log *copy)
{
    const ag_view *view = ag_listing_view(p->listing);
    const ag_listed_log *log = ag_listing_attempt(p->listing, entry->app_id, entry->attempt_id);
    bool is_claimed = log && is_due(p, log, ag_abandoned_before(p->listing)) &&
                      !ag_map_find_id(&p->running, key_of(log)) &&
                      !ag_store_dir_progress(p->dir, ag_store_name_of(log).text, &(ag_replay_report){0});
    if (is_claimed) {
        ag_map_put_id(&p->running, key_of(log));
        *copy = *log;
        ag_value_own(&ag_listed_log_type, copy, arena);
        copy->path = ag_arena_str(arena, log->path);
    }
    ag_listing_release(p->listing, view);
    return is_claimed;
}

/* Returns the job's outcome, with its results released. */
static ag_store_origin summarise(const ag_prewarmer *p, const ag_listed_log *log, ag_error *err)
{
    /* A store that is kept counts as last used when its log was written, so old history is evicted first. */
    ag_store_job job = {.dir = p->dir,
                        .listed = log,
                        .how = {.threads = 1, .yields = true, .is_temporary = !p->keeps_stores},
                        .last_used = AG_MIN(log->modified, ag_now()) * AG_NANOS_PER_MILLI};
    if (ag_store_job_run(&job, p->listing) && ag_store_meta_of(job.held->store)->log_identity != log->identity)
        ag_fail(&job.err, AG_NOT_FOUND, "the log has changed since it was listed");
    ag_store_origin origin = job.origin;
    *err = job.err;
    ag_store_job_reset(&job);
    if (!err->code || err->code == AG_CONFLICT || p->is_stopping)
        return origin;
    if (err->code != AG_NOT_FOUND && log->failed_at < p->started)
        ag_log_message(AG_WARNING, "cannot summarise %s: %s", log->path.ptr, err->message);
    ag_listing_note_failure(p->listing, log);
    return origin;
}

/* The caller holds the lock, which is released during the work. A remote log is paid for in advance. */
static void run_next(ag_prewarmer *p, bool is_remote, ag_arena *arena)
{
    queue_entry entry = is_remote ? p->remote.items[--p->remote.count] : p->local.items[--p->local.count];
    ag_listed_log log;
    ag_error err;
    if (!claim(p, &entry, arena, &log))
        return;
    int64_t base_millis = is_remote ? MIN_REMOTE_COST * 1000LL / p->remote_rate : 0;
    int64_t read_millis = is_remote ? AG_MAX(log.size - MIN_REMOTE_COST, 0) * 1000 / p->remote_rate : 0;
    if (is_remote)
        p->next_remote = ag_monotonic() + base_millis + read_millis;
    pthread_mutex_unlock(&p->lock);
    bool was_read = summarise(p, &log, &err) == AG_STORE_REPLAYED;
    ag_source_classify_error(log.path.ptr, &err);
    pthread_mutex_lock(&p->lock);
    ag_map_remove(&p->running, ag_map_find_id(&p->running, key_of(&log)));
    if (!was_read)
        p->next_remote -= read_millis;
    if (is_remote && err.code == AG_UNAVAILABLE)
        p->next_remote = AG_MAX(p->next_remote, ag_monotonic() + OUTAGE_PAUSE);
}

static void work(void *argument)
{
    ag_prewarmer *p = argument;
    ag_arena arena = {0};
    pthread_mutex_lock(&p->lock);
    while (!p->is_stopping && (p->is_background || p->local.count)) {
        int64_t now = ag_monotonic();
        bool is_remote = p->remote.count && now >= p->next_remote;
        if (p->is_background && now >= p->next_refill) {
            refill(p);
        } else if (is_remote || p->local.count) {
            run_next(p, is_remote, &arena);
            ag_arena_reset(&arena);
            if (p->on_progress)
                p->on_progress(p->context, ++p->done, p->total);
        } else {
            int64_t until = p->remote.count ? AG_MIN(p->next_remote, p->next_refill) : p->next_refill;
            ag_cond_wait_for(&p->wake, &p->lock, until - now);
        }
    }
    pthread_mutex_unlock(&p->lock);
    ag_arena_free(&arena);
}

static ag_prewarmer *start(ag_prewarmer settings, int threads, ag_error *err)
{
    ag_pool_options pool = {"prewarm", threads, settings.is_background ? AG_BACKGROUND_NICE : 0, AG_DEEP_STACK};
    if (!(settings.pool = ag_pool_new(pool, err)))
        return NULL;
    ag_prewarmer *p = AG_NEW(ag_prewarmer);
    *p = settings;
    p->started = ag_now();
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->wake, NULL);
    if (!p->is_background) {
        refill(p);
        p->total = p->local.count;
        if (p->on_progress)
            p->on_progress(p->context, 0, p->total);
    }
    for (int i = 0; i < threads; i++)
        ag_pool_submit(p->pool, work, p);
    return p;
}

ag_prewarmer *ag_prewarmer_start(ag_listing *listing, ag_store_dir *dir, ag_error *err)
{
    const ag_catalog_options *options = ag_listing_options(listing);
    ag_prewarmer settings = {.listing = listing,
                             .dir = dir,
                             .is_background = true,
                             .keeps_stores = options->prewarm,
                             .remote_rate = options->prewarm_rate};
    /* No scan may have started the thread that drives all transfers, and it would inherit a worker's priority. */
    if (options->shared_store && ag_source_traits_of(options->shared_store).has_costly_requests)
        ag_connections_start(&(ag_error){0});
    if (!settings.remote_rate && !options->prewarm)
        settings.remote_rate = DEFAULT_REMOTE_RATE;
    return start(settings, options->prewarm ? 1 : (int)AG_MIN(options->threads, MAX_BACKGROUND_THREADS), err);
}

void ag_prewarmer_free(ag_prewarmer *prewarmer)
{
    if (!prewarmer)
        return;
    pthread_mutex_lock(&prewarmer->lock);
    prewarmer->is_stopping = true;
    pthread_cond_broadcast(&prewarmer->wake);
    pthread_mutex_unlock(&prewarmer->lock);
    ag_pool_free(prewarmer->pool);
    ag_map_free(&prewarmer->running);
    ag_arena_free(&prewarmer->arena);
    free(prewarmer->local.items);
    free(prewarmer->remote.items);
    free(prewarmer);
}

bool ag_summarise_all(ag_listing *listing, ag_summary_callback *on_progress, void *context, ag_error *err)
{
    const ag_catalog_options *options = ag_listing_options(listing);
    ag_store_dir dir;
    ag_store_dir_init(&dir, options->store_directory, options->quota);
    ag_store_dir_make_directories(&dir, &(ag_error){0}); /* A log that needs them reports the failure. */
    ag_prewarmer settings = {.listing = listing, .dir = &dir, .on_progress = on_progress, .context = context};
    ag_prewarmer *p = ag_store_start_threads(err) ? start(settings, (int)options->threads, err) : NULL;
    bool has_run = p;
    if (has_run)
        ag_pool_wait(p->pool);
    ag_prewarmer_free(p);
    ag_store_dir_free(&dir);
    return has_run;
}

ag_summary_progress ag_summary_progress_of(const ag_listing *listing, const ag_view *view)
{
    ag_summary_progress progress = {.is_enabled = ag_listing_options(listing)->summarises,
                                    .is_partial = view->is_partial};
    int64_t abandoned_before = ag_abandoned_before(listing);
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++) {
            const ag_listed_log *log = (*app)->logs[i];
            if (ag_log_is_growing(log, abandoned_before))
                continue;
            progress.total++;
            progress.summarised += log->usage.ptr != NULL;
            progress.failed += !log->usage.ptr && log->failed_at;
        }
    return progress;
}
