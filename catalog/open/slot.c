#include "catalog/open/slot.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/listing/examine.h"
#include "catalog/listing/liveness.h"
#include "catalog/open/usage.h"
#include "replay/head.h"

enum { MAX_QUEUED_SUMMARIES = 16 }; /* each holds a store open */

enum { MAX_REPLAYS = 3 };

enum { FINISH_RETRY_MILLIS = 10 * 1000 };

/* What a job has come to. */
typedef struct {
    ag_arena arena;
    ag_log log;
    ag_held_store held; /* no store: the slot's handle is still right, unless there is an error */
    bool is_replayed;   /* from the log's start */
    ag_error err;
} job;

void ag_handle_release(ag_handle *handle)
{
    if (!handle || atomic_fetch_sub(&handle->users, 1) > 1)
        return;
    ag_held_store_close(handle->held);
    free(handle);
}

void ag_handle_retire(ag_handle *handle)
{
    ag_held_store_mark_damaged(handle->held);
    if (!atomic_exchange(&handle->is_damaged, true))
        ag_log_message(AG_WARNING, "the store of %.*s is damaged, and will be rebuilt",
                       AG_FMT(ag_store_meta_of(handle->held.store)->head.app_id));
}

void ag_slot_free(ag_slot *slot)
{
    if (!slot)
        return;
    if (slot->handle)
        ag_held_store_touch(slot->handle->held, slot->last_used);
    ag_handle_release(slot->handle);
    ag_draft_discard(slot->draft);
    ag_arena_free(&slot->arena);
    free(slot);
}

void ag_slot_grant(ag_slot *slot, ag_lease *lease)
{
    slot->handle->users++;
    lease->handle = slot->handle;
    lease->store = slot->handle->held.store;
    lease->clock = ag_or(lease->clock, ag_store_meta_of(lease->store)->summary.last_event_time);
}

static void set_draft(ag_slot *slot, ag_draft *draft)
{
    pthread_mutex_lock(&slot->stores->lock);
    slot->draft = draft;
    pthread_mutex_unlock(&slot->stores->lock);
}

static void drop_draft(ag_slot *slot)
{
    ag_draft *draft = slot->draft;
    set_draft(slot, NULL);
    ag_draft_discard(draft);
}

/* What has been read of a remote log is better than no answer. Each lease asks for the rest again. */
static bool serves_through_outage(const ag_slot *slot, const ag_error *err)
{
    return err->code == AG_UNAVAILABLE && slot->handle && !slot->handle->is_damaged && !slot->head_changed &&
           ag_source_is_remote(slot->log.path.ptr);
}

/* Returns the handle that is no longer the slot's, if any. */
static ag_handle *install(ag_slot *slot, const job *done)
{
    ag_handle *old = slot->handle;
    slot->failure = done->err;
    slot->retry_time = done->err.code ? ag_monotonic() + FINISH_RETRY_MILLIS : 0;
    if (done->err.code && serves_through_outage(slot, &done->err))
        return NULL;
    if (done->err.code)
        slot->handle = NULL;
    else if (done->held.store) {
        slot->handle = AG_NEW(ag_handle);
        *slot->handle = (ag_handle){done->held, 1};
        slot->last_used = ag_now_nanos();
        slot->last_touched = 0;
    }
    if (slot->handle)
        slot->handle->identity = slot->log.identity;
    return old == slot->handle ? NULL : old;
}

/* A lease that came during the job may have seen a later state of the log than the job did. */
static bool is_outdated(const ag_lease *lease, const ag_slot *slot, const job *done)
{
    return lease->identity != slot->log.identity && lease->identity != (int64_t)done->log.identity;
}

static void answer(const ag_stores *stores, ag_lease *leases, const ag_error *err)
{
    for (ag_lease *lease; (lease = leases);) {
        leases = lease->next;
        if (lease->handle || (err->code && err->code != AG_NOT_FOUND)) {
            lease->err = lease->handle ? (ag_error){0} : *err;
            lease->wake(lease);
        } else
            stores->hooks.on_outdated(stores->hooks.context, lease, err->code == AG_NOT_FOUND);
    }
}

static void call_keeper(ag_stores *stores)
{
    pthread_mutex_lock(&stores->lock);
    stores->needs_keeper = true;
    pthread_cond_signal(&stores->wake_keeper);
    pthread_mutex_unlock(&stores->lock);
}

typedef struct {
    ag_stores *stores;
    ag_handle *handle;
    ag_listed_log log; /* only its place */
    ag_arena arena;
} summary_job;

static void summarise(void *argument)
{
    summary_job *work = argument;
    ag_error err = {0};
    if (!ag_keep_usage(work->stores->listing, &work->log, work->handle->held.store, &err))
        ag_log_message(AG_WARNING, "%s is left out of the fleet: %s", work->log.path.ptr, err.message);
    if (err.code == AG_CORRUPT)
        ag_handle_retire(work->handle);
    ag_handle_release(work->handle);
    work->stores->summaries--;
    call_keeper(work->stores);
    ag_arena_free(&work->arena);
    free(work);
}

/* The outcome is noted at once. The usage takes a pass over all tasks, which gives way to requests and replays. */
static void note_index(ag_stores *stores, const ag_listed_log *log, ag_handle *handle)
{
    const ag_store_meta *meta = ag_store_meta_of(handle->held.store);
    ag_listing_note_index(stores->listing, log, meta, AG_NO_STR);
    if (!ag_listing_lacks_usage(stores->listing, log, meta))
        return;
    summary_job *work = AG_NEW(summary_job);
    *work = (summary_job){stores, handle};
    work->log = (ag_listed_log){ag_arena_str(&work->arena, log->path), ag_arena_str(&work->arena, log->inner)};
    handle->users++;
    if (++stores->summaries <= MAX_QUEUED_SUMMARIES)
        ag_pool_submit(stores->summarisers, summarise, work);
    else
        summarise(work);
}

static void finish(ag_slot *slot, job *done)
{
    ag_stores *stores = slot->stores;
    if (done->err.code && done->err.code != AG_NOT_FOUND && done->err.code != AG_UNAVAILABLE)
        ag_log_message(AG_ERROR, "cannot replay %s: %s", slot->log.path.ptr, done->err.message);
    if (done->err.code && !serves_through_outage(slot, &done->err))
        drop_draft(slot);
    if (done->err.code == AG_IO && ag_source_is_remote(slot->log.path.ptr))
        done->err.code = AG_UNAVAILABLE;
    ag_listed_log log = {ag_arena_str(&done->arena, slot->log.path), ag_arena_str(&done->arena, slot->log.inner)};

    pthread_mutex_lock(&stores->lock);
    ag_handle *old = install(slot, done), *indexed = slot->draft || done->err.code ? NULL : slot->handle;
    if (indexed)
        indexed->users++;
    ag_lease *leases = slot->waiting;
    for (ag_lease *lease = leases; lease && slot->handle; lease = lease->next)
        if (!is_outdated(lease, slot, done)) {
            ag_slot_grant(slot, lease);
            lease->is_fresh = done->is_replayed;
        }
    slot->waiting = NULL;
    slot->is_busy = false; /* from here on the slot may be freed */
    pthread_mutex_unlock(&stores->lock);

    answer(stores, leases, &done->err);
    ag_handle_release(old);
    if (indexed)
        note_index(stores, &log, indexed);
    ag_handle_release(indexed);
    ag_arena_free(&done->arena);
    call_keeper(stores);
}

/* Returns whether that has settled the matter. An outage does, and leaves the draft to go on later. */
static bool continue_draft(ag_slot *slot, job *work)
{
    ag_error err = {0};
    ag_draft *draft = slot->draft;
    if (!ag_draft_follow(draft, &work->log, &err)) {
        if (err.code == AG_UNAVAILABLE)
            work->err = err;
        return work->err.code;
    }
    if (slot->follows)
        return ag_draft_snapshot(draft, &work->held, &err);
    set_draft(slot, NULL);
    return ag_draft_publish(draft, &slot->log, &work->held, &err);
}

/* A remote log is taken to be as it was listed, so that its store answers without a request, and in an outage. */
static bool open_as_listed(ag_slot *slot, job *work)
{
    work->log = (ag_log){slot->log.path.ptr, .identity = (uint64_t)slot->log.identity};
    if (!slot->draft && !(slot->handle && slot->handle->is_damaged) &&
        ag_store_dir_open_current(slot->stores->shelf, slot->name.text, &work->log, &work->held))
        return true;
    work->held.store = NULL;
    return false;
}

static bool fetch(ag_slot *slot, job *work)
{
    ag_stores *stores = slot->stores;
    if (!stores->shelf->shared || slot->follows)
        return false;
    ag_pool_block_begin(); /* a store that is here does not wait for the network */
    bool is_fetched = ag_store_dir_fetch(stores->shelf, &slot->log, &work->log, &work->held);
    ag_pool_block_end();
    return is_fetched;
}

/* Does all that takes no replay from the start. Returns whether that has settled the matter, if only by failing. */
static bool try_shortcuts(ag_slot *slot, job *work)
{
    if (!ag_listed_log_on_disk(&slot->log, &work->arena, &work->log, &work->err))
        return true;
    work->err.code = AG_OK;
    const ag_handle *handle = slot->handle;
    bool is_damaged = handle && handle->is_damaged, is_snapshot = handle && handle->held.lock < 0;
    if (handle && !is_damaged && (!is_snapshot || (slot->draft && slot->follows)) &&
        ag_store_meta_of(handle->held.store)->log_identity == (int64_t)work->log.identity)
        return true;
    /* A replay compares only two samples of what it has read, and another run's log may agree in both. */
    if (slot->draft && !is_damaged && !slot->head_changed && continue_draft(slot, work))
        return true;
    drop_draft(slot);
    if (!is_damaged && ag_store_dir_open_current(slot->stores->shelf, slot->name.text, &work->log, &work->held))
        return true;
    work->held.store = NULL;
    return !is_damaged && fetch(slot, work);
}

static bool replay_from_start(ag_slot *slot, job *work, int threads)
{
    ag_store_dir *shelf = slot->stores->shelf;
    if (!slot->follows)
        return ag_store_dir_build(shelf, &slot->log, &work->log, threads, &work->held, &work->err);
    set_draft(slot, ag_draft_start(shelf, slot->name.text, &work->log, threads, &work->err));
    return slot->draft && ag_draft_snapshot(slot->draft, &work->held, &work->err);
}

/* The log may have changed while the job was queued, and a remote one may be replaced while it is read. */
static bool replay_as_it_is(ag_slot *slot, job *work, int threads)
{
    for (int tries = 1; ag_listed_log_on_disk(&slot->log, &work->arena, &work->log, &work->err); tries++) {
        if (replay_from_start(slot, work, threads))
            return true;
        if (work->err.code != AG_NOT_FOUND || tries == MAX_REPLAYS)
            break;
    }
    return false;
}

static void replay(void *argument)
{
    ag_slot *slot = argument;
    ag_stores *stores = slot->stores;
    job work = {0};
    int64_t start = ag_monotonic();
    int replays = ++stores->replays;
    int threads = (int)AG_MAX(ag_listing_options(stores->listing)->threads / replays, 1);
    work.is_replayed = replay_as_it_is(slot, &work, threads);
    if (work.is_replayed)
        ag_log_message(AG_INFO, "replayed %s: %" PRId64 " events in %" PRId64 " ms", work.log.path,
                       ag_store_meta_of(work.held.store)->report.events_read, ag_monotonic() - start);
    stores->replays--;
    finish(slot, &work);
}

static void open_or_follow(void *argument)
{
    ag_slot *slot = argument;
    job work = {0};
    bool is_remote = ag_source_is_remote(slot->log.path.ptr), is_settled = is_remote && open_as_listed(slot, &work);
    if (is_remote && !is_settled) { /* a wait for the network must not hold up the stores that are here */
        ag_pool_block_begin();
        is_settled = try_shortcuts(slot, &work);
        ag_pool_block_end();
    } else if (!is_remote)
        is_settled = try_shortcuts(slot, &work);
    if (is_settled) {
        finish(slot, &work);
        return;
    }
    ag_arena_free(&work.arena);
    ag_pool_submit(slot->stores->replayers, replay, slot);
}

bool ag_slot_would_follow(const ag_stores *stores, const ag_listed_log *log)
{
    return !ag_listing_options(stores->listing)->single_log &&
           ag_log_is_growing(log, ag_abandoned_before(stores->listing));
}

bool ag_slot_should_finish(const ag_slot *slot, const ag_listed_log *log)
{
    return slot->draft && !ag_slot_would_follow(slot->stores, log) && ag_monotonic() >= slot->retry_time;
}

void ag_slot_refresh(ag_slot *slot, const ag_listed_log *log)
{
    slot->head_changed = slot->handle && !ag_same_head(&slot->log.head, &log->head);
    ag_arena_reset(&slot->arena);
    slot->log = *log;
    ag_value_own(&ag_listed_log_type, &slot->log, &slot->arena);
    slot->log.path = ag_arena_str(&slot->arena, log->path);
    slot->follows = ag_slot_would_follow(slot->stores, log);
    slot->is_busy = true;
    ag_pool_submit(slot->stores->openers, open_or_follow, slot);
}
