#include "catalog/open/stores.h"

#include "base/clock.h"
#include "catalog/listing/liveness.h"
#include "catalog/open/janitor.h"
#include "catalog/open/slot.h"
#include "replay/head.h"

enum { OPENERS = 8, MIN_REPLAYERS = 2, REPLAY_NICE = 5, SUMMARY_NICE = 10 };

ag_stores *ag_stores_new(ag_listing *listing, ag_store_dir *store_dir, ag_lease_retry *retry, void *retry_context,
                         ag_error *err)
{
    int replayers = (int)AG_MAX(ag_listing_options(listing)->threads, MIN_REPLAYERS);
    ag_stores *stores = AG_NEW(ag_stores);
    *stores = (ag_stores){.listing = listing,
                          .store_dir = store_dir,
                          .retry = retry,
                          .retry_context = retry_context,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .wake_janitor = PTHREAD_COND_INITIALIZER};
    store_dir->close_store = ag_janitor_close_store;
    store_dir->context = stores;
    if (ag_store_start_threads(err) &&
        (stores->openers = ag_pool_new((ag_pool_options){"opener", OPENERS, .stack = AG_DEEP_STACK}, err)) &&
        (stores->replayers = ag_pool_new((ag_pool_options){"replay", replayers, REPLAY_NICE, AG_DEEP_STACK}, err)) &&
        (stores->small_replayers =
             ag_pool_new((ag_pool_options){"small replay", replayers, REPLAY_NICE, AG_DEEP_STACK}, err)) &&
        (stores->summarisers = ag_pool_new((ag_pool_options){"summary", 1, SUMMARY_NICE}, err)) &&
        ag_thread_start(&stores->janitor, (ag_thread_options){"janitor", AG_DEEP_STACK}, ag_janitor_run, stores, err))
        return stores;
    ag_stores_free(stores);
    return NULL;
}

void ag_stores_stop(ag_stores *stores)
{
    pthread_mutex_lock(&stores->lock);
    stores->is_stopping = true;
    pthread_cond_signal(&stores->wake_janitor);
    pthread_mutex_unlock(&stores->lock);
    ag_thread_join(&stores->janitor);
    ag_pool_wait(stores->openers); /* The order matters: a job moves from one pool to the next. */
    ag_pool_wait(stores->replayers);
    ag_pool_wait(stores->small_replayers);
    ag_pool_wait(stores->summarisers);
}

void ag_stores_free(ag_stores *stores)
{
    ag_pool_free(stores->openers);
    ag_pool_free(stores->replayers);
    ag_pool_free(stores->small_replayers);
    ag_pool_free(stores->summarisers);
    AG_MAP_EACH (entry, &stores->slots)
        ag_slot_free(entry->value);
    ag_map_free(&stores->slots);
    free(stores);
}

static ag_slot *slot_named(ag_stores *stores, const ag_directory_name *name)
{
    ag_slot *slot = ag_map_get(&stores->slots, ag_str_of(name->text));
    if (slot)
        return slot;
    slot = AG_NEW(ag_slot);
    slot->stores = stores;
    slot->name = *name;
    return ag_map_put(&stores->slots, ag_str_of(slot->name.text))->value = slot;
}

static bool is_current(const ag_slot *slot, const ag_listed_log *log)
{
    return slot->held && !slot->held->is_damaged &&
           (slot->held_identity == log->identity || ag_store_meta_of(slot->held->store)->log_identity == log->identity);
}

static bool acquire(ag_slot *slot, const ag_listed_log *log, ag_lease *lease)
{
    if (is_current(slot, log)) {
        if (lease)
            ag_slot_grant(slot, lease);
        return true;
    }
    if (lease) {
        lease->next = slot->waiting;
        slot->waiting = lease;
    }
    if (!slot->is_busy)
        ag_slot_refresh(slot, log);
    return false;
}

bool ag_stores_acquire(ag_stores *stores, const ag_listed_log *log, ag_lease *lease)
{
    ag_directory_name name = ag_store_name_of(log);
    int64_t now = ag_now_nanos();
    if (lease) {
        lease->identity = log->identity;
        lease->clock = ag_clocks_run(log, ag_abandoned_before(stores->listing)) ? now / AG_NANOS_PER_MILLI : AG_NONE;
    }
    bool is_answered = true;
    pthread_mutex_lock(&stores->lock);
    if (!stores->is_stopping) {
        ag_slot *slot = slot_named(stores, &name);
        slot->last_used = now;
        is_answered = acquire(slot, log, lease);
    } else if (lease)
        ag_fail(&lease->err, AG_UNAVAILABLE, "afterglow is stopping");
    pthread_mutex_unlock(&stores->lock);
    return is_answered;
}

void ag_stores_release(ag_lease *lease, bool is_damaged)
{
    if (lease->held && is_damaged)
        ag_held_store_mark_damaged(lease->held);
    ag_held_store_release(lease->held);
    lease->held = NULL;
    lease->store = NULL;
}

/* The caller was admitted on the listed head, so the lists, which quote the log, need a store of that head. */
static void take_report(const ag_store *store, const ag_listed_log *log, ag_arena *arena, ag_replay_status *status)
{
    status->report = ag_store_meta_of(store)->report;
    if (!ag_same_head(&ag_store_meta_of(store)->head, &log->head)) {
        status->report.problems = (ag_problem_list){0};
        status->report.unknown_events = (ag_unknown_event_list){0};
    }
    ag_value_own(&ag_replay_report_type, &status->report, arena);
}

static void describe_slot(const ag_slot *slot, const ag_listed_log *log, ag_arena *arena, ag_replay_status *status)
{
    if (is_current(slot, log) || slot->is_following) {
        status->state = slot->is_following ? AG_REPLAY_FOLLOWING : AG_REPLAY_READY;
        take_report(slot->held->store, log, arena, status);
        return;
    }
    if (slot->is_busy)
        status->state = AG_REPLAY_QUEUED;
    else if (slot->failure.code && slot->log.identity == log->identity) {
        status->state = AG_REPLAY_FAILED;
        status->error = ag_arena_str(arena, ag_str_of(slot->failure.message));
    }
}

static void describe_stored(ag_stores *stores, const char *name, const ag_listed_log *log, ag_arena *arena,
                            ag_replay_status *status)
{
    if (ag_store_dir_progress(stores->store_dir, name, &status->report)) {
        status->state = AG_REPLAY_REPLAYING;
        return;
    }
    ag_held_store *held =
        status->state == AG_REPLAY_NOT_STARTED ? ag_store_dir_open(stores->store_dir, name, &(ag_error){0}) : NULL;
    if (held && ag_store_meta_of(held->store)->log_identity == log->identity) {
        status->state = AG_REPLAY_READY;
        take_report(held->store, log, arena, status);
    }
    ag_held_store_release(held);
}

ag_replay_status ag_stores_status(ag_stores *stores, const ag_listed_log *log, ag_arena *arena)
{
    ag_directory_name name = ag_store_name_of(log);
    ag_replay_status status = {.log = ag_arena_str(arena, log->path)};
    pthread_mutex_lock(&stores->lock);
    const ag_slot *slot = ag_map_get(&stores->slots, ag_str_of(name.text));
    if (slot)
        describe_slot(slot, log, arena, &status);
    pthread_mutex_unlock(&stores->lock);
    if (status.state == AG_REPLAY_NOT_STARTED || status.state == AG_REPLAY_QUEUED)
        describe_stored(stores, name.text, log, arena, &status);
    if (status.state != AG_REPLAY_READY)
        status.report.bytes_total = AG_MAX(status.report.bytes_total, log->size);
    status.progress = (double)status.report.bytes_read / (double)AG_MAX(status.report.bytes_total, 1);
    return status;
}
