#include "catalog/open/slot.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/listing/liveness.h"
#include "catalog/open/usage.h"
#include "replay/head.h"
#include "source/traits.h"

enum {
    MAX_QUEUED_SUMMARIES = 16, /* Each holds a store open. */
    MAX_SMALL_LOG = 4 << 20,   /* Its replay takes a tenth of a second at most, so it waits for no larger one. */
    RETRY_MILLIS = 10 * 1000,
    MIN_TRIMMED_MILLIS = 20,
};

void ag_slot_free(ag_slot *slot)
{
    if (!slot)
        return;
    if (slot->held)
        ag_held_store_touch(slot->held, slot->last_used);
    ag_held_store_release(slot->held);
    ag_draft_free(slot->job.draft);
    ag_arena_free(&slot->arena);
    free(slot);
}

void ag_slot_grant(ag_slot *slot, ag_lease *lease)
{
    lease->held = ag_held_store_retain(slot->held);
    lease->store = slot->held->store;
    lease->clock = ag_or(lease->clock, ag_store_meta_of(lease->store)->summary.last_event_time);
}

static void wake_janitor(ag_stores *stores)
{
    pthread_mutex_lock(&stores->lock);
    stores->needs_janitor = true;
    pthread_cond_signal(&stores->wake_janitor);
    pthread_mutex_unlock(&stores->lock);
}

typedef struct {
    ag_stores *stores;
    ag_held_store *held;
    ag_listed_log log; /* Only `path` and `inner` are set. */
    ag_arena arena;
} summary_job;

static void summarise(void *argument)
{
    summary_job *work = argument;
    ag_error err = {0};
    if (!ag_keep_usage(work->stores->listing, &work->log, work->held->store, &err))
        ag_log_message(AG_WARNING, "%s is left out of the fleet: %s", work->log.path.ptr, err.message);
    if (err.code == AG_CORRUPT)
        ag_held_store_mark_damaged(work->held);
    ag_held_store_release(work->held);
    work->stores->summaries--;
    wake_janitor(work->stores);
    ag_arena_free(&work->arena);
    free(work);
}

/* The outcome is noted at once. The summary takes a pass over all tasks, which gives way to requests and replays. */
static void note_index(ag_stores *stores, const ag_listed_log *log, ag_held_store *held)
{
    const ag_store_meta *meta = ag_store_meta_of(held->store);
    ag_listing_note_index(stores->listing, log, meta, NULL);
    ag_listing_note_store(stores->listing, log, meta);
    if (!ag_listing_lacks_usage(stores->listing, log, meta))
        return;
    summary_job *work = AG_NEW(summary_job);
    *work = (summary_job){stores, ag_held_store_retain(held)};
    work->log = (ag_listed_log){ag_arena_str(&work->arena, log->path), ag_arena_str(&work->arena, log->inner)};
    if (++stores->summaries <= MAX_QUEUED_SUMMARIES)
        ag_pool_submit(stores->summarisers, summarise, work);
    else
        summarise(work);
}

static void handle_failure(ag_store_job *job)
{
    const char *path = job->listed->path.ptr;
    if (job->err.code != AG_NOT_FOUND && job->err.code != AG_UNAVAILABLE)
        ag_log_message(AG_ERROR, "cannot replay %s: %s", path, job->err.message);
    ag_source_classify_error(path, &job->err);
    /* In an outage, what has been read of the log is better than no answer. Each lease asks for the rest again. */
    if (job->err.code == AG_UNAVAILABLE && job->previous && !job->previous->is_damaged && !job->head_changed &&
        ag_source_traits_of(path).has_outages) {
        job->held = ag_held_store_retain(job->previous);
        return;
    }
    ag_draft_free(job->draft);
    job->draft = NULL;
}

/* Installs the job's result, and returns the leases that waited. The slot may be freed as soon as this returns. */
static ag_lease *install(ag_slot *slot, const ag_store_job *done)
{
    int64_t memory = done->draft ? (int64_t)ag_draft_memory(done->draft) : 0;
    pthread_mutex_lock(&slot->stores->lock);
    slot->live_memory = memory;
    slot->failure = done->err;
    slot->retry_time = done->err.code ? ag_monotonic() + RETRY_MILLIS : 0;
    if (done->held && done->held != slot->held) {
        slot->last_used = ag_now_nanos();
        slot->last_touched = 0;
    }
    slot->held = done->held ? ag_held_store_retain(done->held) : NULL;
    if (!done->err.code)
        slot->held_identity = slot->log.identity;
    ag_lease *leases = slot->waiting;
    /* A lease that came during the job may have seen a later state of the log than the job did. */
    for (ag_lease *lease = leases; lease && slot->held; lease = lease->next)
        if (lease->identity == slot->log.identity || lease->identity == (int64_t)done->log.identity) {
            ag_slot_grant(slot, lease);
            lease->is_fresh = done->origin == AG_STORE_REPLAYED && !done->err.code;
        }
    slot->job = (ag_store_job){.draft = done->draft};
    slot->is_following = done->draft;
    slot->waiting = NULL;
    slot->is_busy = false;
    pthread_mutex_unlock(&slot->stores->lock);
    return leases;
}

static void finish(ag_slot *slot)
{
    ag_stores *stores = slot->stores;
    ag_store_job done = slot->job;
    if (done.err.code)
        handle_failure(&done);
    ag_listed_log log = {ag_arena_str(&done.arena, slot->log.path), ag_arena_str(&done.arena, slot->log.inner)};
    for (ag_lease *lease = install(slot, &done), *next; lease; lease = next) {
        next = lease->next;
        if (lease->held || (done.err.code && done.err.code != AG_NOT_FOUND)) {
            lease->err = lease->held ? (ag_error){0} : done.err;
            lease->wake(lease);
        } else
            stores->retry(stores->retry_context, lease, done.err.code == AG_NOT_FOUND);
    }
    ag_held_store_release(done.previous);
    if (!done.draft && !done.err.code)
        note_index(stores, &log, done.held);
    ag_store_job_reset(&done);
    wake_janitor(stores);
}

static void replay(void *argument)
{
    ag_slot *slot = argument;
    ag_stores *stores = slot->stores;
    ag_store_job *job = &slot->job;
    int64_t start = ag_monotonic();
    int replays = ++stores->replays;
    job->how.threads = (int)AG_MAX(ag_listing_options(stores->listing)->threads / replays, 1);
    ag_store_job_replay(job);
    if (job->held)
        ag_log_message(AG_INFO, "replayed %s: %" PRId64 " events in %" PRId64 " ms", job->log.path,
                       ag_store_meta_of(job->held->store)->report.events_read, ag_monotonic() - start);
    if (ag_monotonic() - start >= MIN_TRIMMED_MILLIS) /* What follows runs on other threads, which have other heaps. */
        ag_trim_heaps();
    stores->replays--;
    finish(slot);
}

static void open_or_follow(void *argument)
{
    ag_slot *slot = argument;
    if (ag_store_job_reuse(&slot->job)) {
        finish(slot);
        return;
    }
    ag_store_job_reset(&slot->job); /* The log may change while the replay is queued. */
    pthread_mutex_lock(&slot->stores->lock);
    slot->is_following = false;
    pthread_mutex_unlock(&slot->stores->lock);
    ag_pool_submit(slot->log.size <= MAX_SMALL_LOG ? slot->stores->small_replayers : slot->stores->replayers, replay,
                   slot);
}

bool ag_slot_would_follow(const ag_stores *stores, const ag_listed_log *log)
{
    return !ag_listing_options(stores->listing)->single_log &&
           ag_log_is_growing(log, ag_abandoned_before(stores->listing));
}

void ag_slot_refresh(ag_slot *slot, const ag_listed_log *log)
{
    slot->job = (ag_store_job){.dir = slot->stores->store_dir,
                               .listed = &slot->log,
                               .is_for_request = true,
                               .follows = ag_slot_would_follow(slot->stores, log),
                               .head_changed = slot->held && !ag_same_head(&slot->log.head, &log->head),
                               .previous = slot->held,
                               .draft = slot->job.draft};
    ag_arena_reset(&slot->arena);
    slot->log = *log;
    ag_value_own(&ag_listed_log_type, &slot->log, &slot->arena);
    slot->log.path = ag_arena_str(&slot->arena, log->path);
    slot->is_busy = true;
    ag_pool_submit(slot->stores->openers, open_or_follow, slot);
}
