#include "catalog/catalog.h"

#include <semaphore.h>

#include "base/thread.h"
#include "catalog/cache/draft.h"
#include "catalog/cache/purge.h"
#include "catalog/cache/shared.h"
#include "catalog/config/resolve.h"
#include "catalog/feed/feed.h"
#include "catalog/listing/examine.h"
#include "catalog/listing/scanner.h"
#include "catalog/open/prewarm.h"
#include "catalog/open/stores.h"
#include "catalog/retention/cleaner.h"
#include "catalog/savepoint/directory.h"

enum { MAX_SEARCHES = 3, MAX_CHANGES = 16 };

struct ag_catalog {
    ag_arena arena;
    ag_catalog_options options;
    ag_listing *listing;
    ag_store_dir store_dir;
    ag_stores *stores;
    ag_scanner *scanner; /* NULL with a single log, like the feed */
    ag_feed *feed;
    ag_purger *purger;
    ag_cleaner *cleaner; /* NULL unless logs may be deleted */
    ag_prewarmer *prewarmer;
    atomic_bool is_stopping;
    atomic_int changes; /* This counts the actions that are under way. */
    bool has_swept;     /* Only the scanner's thread uses this. */
};

static bool fail_unknown(ag_error *err, ag_str app_id, ag_str attempt_id)
{
    return ag_fail(err, AG_NOT_FOUND, "no such app: %.*s%s%.*s", AG_FMT(app_id), attempt_id.ptr ? "/" : "",
                   AG_FMT(attempt_id));
}

static bool refuse(ag_catalog *catalog, ag_lease *lease)
{
    if (catalog->is_stopping)
        ag_fail(&lease->err, AG_UNAVAILABLE, "afterglow is stopping");
    else
        fail_unknown(&lease->err, lease->app_id, lease->attempt_id);
    return true;
}

/* These two return whether the lease is answered. If not, another thread owns it by then. */
static bool search(ag_catalog *catalog, ag_lease *lease)
{
    return catalog->scanner && ag_scanner_search(catalog->scanner, lease) ? false : refuse(catalog, lease);
}

static bool route(ag_catalog *catalog, ag_lease *lease, bool may_search)
{
    const ag_view *view = ag_listing_view(catalog->listing);
    const ag_listed_log *log =
        lease->needs_store ? ag_listing_attempt(catalog->listing, lease->app_id, lease->attempt_id) : NULL;
    bool is_answered;
    if (log)
        is_answered = ag_stores_acquire(catalog->stores, log, lease);
    else if (!lease->needs_store && ag_lease_is_listed(catalog->listing, lease))
        is_answered = true;
    else
        is_answered = may_search ? search(catalog, lease) : refuse(catalog, lease);
    ag_listing_release(catalog->listing, view);
    return is_answered;
}

/* A damaged savepoint is not listed, but whoever asks for its application is told why. */
static void on_searched(void *context, ag_lease *lease)
{
    ag_catalog *catalog = context;
    if (!route(catalog, lease, false))
        return;
    if (lease->err.code == AG_NOT_FOUND && lease->needs_store)
        ag_savepoint_check_restored(&catalog->options, lease->app_id, &lease->err);
    lease->wake(lease);
}

static void retry_lease(void *catalog, ag_lease *lease, bool is_lost)
{
    bool is_answered;
    if (!is_lost)
        is_answered = route(catalog, lease, true);
    else
        is_answered = ++lease->searches > MAX_SEARCHES ? refuse(catalog, lease) : search(catalog, lease);
    if (is_answered)
        lease->wake(lease);
}

static void on_caught_up(void *context, ag_roots *roots)
{
    ag_catalog *catalog = context;
    ag_feed_update(catalog->feed);
    ag_purger_schedule(catalog->purger, roots);
    if (catalog->cleaner)
        ag_cleaner_schedule(catalog->cleaner);
    if (!catalog->has_swept)
        AG_EACH (home, catalog->options.savepoint_homes)
            ag_savepoint_sweep(*home);
    catalog->has_swept = true;
}

static bool list_single_log(ag_catalog *catalog, ag_error *err)
{
    ag_arena arena = {0};
    ag_buf encoded = {0};
    ag_listed_path found;
    ag_examine(catalog->listing, catalog->options.log_directories.items[0], &arena, &encoded);
    ag_str record = ag_buf_str(&encoded);
    ag_value_decode(&ag_listed_path_type, &found, record, &arena);
    bool is_listed = found.logs.count || !found.problem.ptr ||
                     ag_fail(err, AG_CORRUPT, "%s: %.*s", catalog->options.single_log, AG_FMT(found.problem));
    if (!is_listed && ag_str_find(found.problem, found.path)) /* The path need not be named twice. */
        ag_fail(err, AG_CORRUPT, "%.*s", AG_FMT(found.problem));
    if (found.is_gone)
        is_listed =
            ag_fail(err, AG_NOT_FOUND, "cannot read %s: No such file or directory", catalog->options.single_log);
    if (is_listed)
        ag_listing_update(catalog->listing, (ag_str_list){&record, 1});
    ag_listing_end_first_scan(catalog->listing);
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
    return is_listed;
}

static bool start(ag_catalog *catalog, ag_error *err)
{
    const ag_catalog_options *options = &catalog->options;
    catalog->listing = ag_listing_new(options);
    ag_store_dir_init(&catalog->store_dir, options->store_directory, options->quota);
    if (!ag_shared_attach(&catalog->store_dir, options->shared_store, AG_SHARE_IN_BACKGROUND, err))
        return false;
    /* The listing can be served even while the disk is full. */
    if (!ag_store_dir_make_directories(&catalog->store_dir, err) && err->code != AG_NO_SPACE)
        return false;
    err->code = AG_OK;
    catalog->stores = ag_stores_new(catalog->listing, &catalog->store_dir, retry_lease, catalog, err);
    if (!catalog->stores)
        return false;
    if (options->single_log)
        return list_single_log(catalog, err);
    catalog->feed = ag_feed_new(catalog->listing);
    if (!(catalog->purger = ag_purger_new(catalog->listing, &catalog->store_dir, err)))
        return false;
    if (options->retention.deletes && !(catalog->cleaner = ag_cleaner_new(catalog->listing, &catalog->store_dir, err)))
        return false;
    catalog->scanner = ag_scanner_start(catalog->listing, (ag_scanner_hooks){on_caught_up, on_searched, catalog}, err);
    return catalog->scanner && (!options->summarises ||
                                (catalog->prewarmer = ag_prewarmer_start(catalog->listing, &catalog->store_dir, err)));
}

ag_catalog *ag_catalog_open(const ag_catalog_options *options, ag_error *err)
{
    ag_catalog *catalog = AG_NEW(ag_catalog);
    if (ag_catalog_options_commit(options, &catalog->arena, &catalog->options, err) && start(catalog, err))
        return catalog;
    ag_catalog_close(catalog);
    return NULL;
}

void ag_catalog_finish_publishing(ag_catalog *catalog)
{
    ag_shared_drain(&catalog->store_dir);
}

void ag_catalog_stop(ag_catalog *catalog)
{
    if (atomic_exchange(&catalog->is_stopping, true) || !catalog->stores)
        return;
    ag_store_dir_cancel(&catalog->store_dir);
    if (catalog->scanner)
        ag_scanner_stop(catalog->scanner);
    ag_cleaner_free(catalog->cleaner);
    ag_purger_free(catalog->purger);
    ag_prewarmer_free(catalog->prewarmer);
    ag_stores_stop(catalog->stores);
}

void ag_catalog_close(ag_catalog *catalog)
{
    if (!catalog)
        return;
    ag_catalog_stop(catalog);
    if (catalog->stores)
        ag_stores_free(catalog->stores);
    ag_scanner_free(catalog->scanner);
    ag_feed_free(catalog->feed);
    ag_shared_detach(&catalog->store_dir);
    ag_store_dir_free(&catalog->store_dir);
    ag_listing_free(catalog->listing);
    ag_arena_free(&catalog->arena);
    free(catalog);
}

bool ag_catalog_acquire(ag_catalog *catalog, ag_lease *lease)
{
    lease->err.code = AG_OK;
    lease->searches = 0;
    return route(catalog, lease, true);
}

static void post(ag_lease *lease)
{
    sem_post(lease->context);
}

static bool wait_for(bool (*ask)(ag_catalog *, ag_lease *), ag_catalog *catalog, ag_lease *lease)
{
    sem_t woken;
    sem_init(&woken, 0, 0);
    lease->wake = post;
    lease->context = &woken;
    if (!ask(catalog, lease))
        while (sem_wait(&woken))
            continue;
    sem_destroy(&woken);
    return !lease->err.code;
}

bool ag_catalog_acquire_waiting(ag_catalog *catalog, ag_lease *lease)
{
    return wait_for(ag_catalog_acquire, catalog, lease);
}

void ag_catalog_release(ag_catalog *catalog, ag_lease *lease, bool is_damaged)
{
    bool needs_rebuild = is_damaged && lease->store;
    ag_stores_release(lease, is_damaged);
    if (!needs_rebuild)
        return;
    /* The new store also replaces the shared store's copy, so it does not wait for another request. */
    const ag_view *view = ag_listing_view(catalog->listing);
    const ag_listed_log *log = ag_listing_attempt(catalog->listing, lease->app_id, lease->attempt_id);
    if (log)
        ag_stores_acquire(catalog->stores, log, NULL);
    ag_listing_release(catalog->listing, view);
}

bool ag_catalog_newest(ag_catalog *catalog, ag_arena *arena, ag_str *app_id, ag_str *attempt_id)
{
    const ag_view *view = ag_listing_view(catalog->listing);
    bool has_any = view->count;
    if (has_any) {
        *app_id = ag_arena_str(arena, view->items[0]->id);
        *attempt_id = ag_arena_str(arena, view->items[0]->logs[0]->head.attempt_id);
    }
    ag_listing_release(catalog->listing, view);
    return has_any;
}

bool ag_catalog_replay_status(ag_catalog *catalog, ag_str app_id, ag_str attempt_id, bool starts, ag_arena *arena,
                              ag_replay_status *status, ag_error *err)
{
    ag_lease lease = {app_id, attempt_id, true};
    if (starts && catalog->options.single_log)
        ag_catalog_acquire_waiting(catalog, &lease);
    const ag_view *view = ag_listing_view(catalog->listing);
    const ag_listed_log *log = ag_listing_attempt(catalog->listing, app_id, attempt_id);
    if (log)
        *status = ag_stores_status(catalog->stores, log, arena);
    if (log && starts && status->state != AG_REPLAY_READY && status->state != AG_REPLAY_FAILED) {
        ag_stores_acquire(catalog->stores, log, NULL);
        if (status->state == AG_REPLAY_NOT_STARTED)
            status->state = AG_REPLAY_QUEUED;
    }
    ag_listing_release(catalog->listing, view);
    ag_stores_release(&lease, false);
    return log || fail_unknown(err, app_id, attempt_id);
}

bool ag_catalog_begin_rescan(ag_catalog *catalog, ag_lease *lease)
{
    lease->searches = 1; /* The scanner then keeps it until the walk is over, even if the application is listed. */
    return search(catalog, lease);
}

void ag_catalog_rescan(ag_catalog *catalog, ag_str app_id)
{
    wait_for(ag_catalog_begin_rescan, catalog, &(ag_lease){app_id});
}

bool ag_catalog_begin_change(ag_catalog *catalog, ag_error *err)
{
    if (++catalog->changes > MAX_CHANGES) {
        catalog->changes--;
        return ag_fail(err, AG_UNAVAILABLE, "%d actions are under way already: try again later", MAX_CHANGES);
    }
    ag_pool_block_begin();
    return true;
}

void ag_catalog_end_change(ag_catalog *catalog)
{
    ag_pool_block_end();
    catalog->changes--;
}

ag_savepoints ag_catalog_savepoints(ag_catalog *catalog, ag_arena *arena)
{
    return (ag_savepoints){&catalog->options, arena, &catalog->is_stopping};
}

ag_root_states ag_catalog_roots(ag_catalog *catalog, ag_arena *arena)
{
    return catalog->scanner ? ag_roots_read(ag_scanner_roots(catalog->scanner), arena) : (ag_root_states){0};
}

ag_summary_progress ag_catalog_summary_progress(ag_catalog *catalog, const ag_view *view)
{
    return ag_summary_progress_of(catalog->listing, view);
}

ag_listing *ag_catalog_listing(ag_catalog *catalog)
{
    return catalog->listing;
}

ag_feed *ag_catalog_feed(ag_catalog *catalog)
{
    return catalog->feed;
}
