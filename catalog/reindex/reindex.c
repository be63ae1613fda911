#include "catalog/reindex/reindex.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/thread.h"
#include "catalog/cache/draft.h"
#include "catalog/cache/evict.h"
#include "catalog/cache/shared.h"
#include "catalog/config/resolve.h"
#include "catalog/core/offset.h"
#include "catalog/listing/liveness.h"
#include "catalog/listing/scanner.h"
#include "catalog/reindex/log.h"
#include "catalog/reindex/paths.h"

enum {
    WORKERS_PER_THREAD = 2,         /* Building a small store is mostly a wait for the disk. */
    SHARING_WORKERS_PER_THREAD = 4, /* With a shared store, it also waits for the upload. */
    SHARED_CHECKERS = 32,           /* Checking the shared store is only a wait for the network. */
    FOLLOW_INTERVAL = 250,
};

struct ag_reindex {
    ag_arena arena;
    ag_catalog_options where;
    ag_reindex_options options;
    ag_reindex_hooks hooks;
    ag_listing *listing;
    ag_store_dir store_dir;
    ag_reindex_queue queue;
    ag_pool *checkers, *builders;
    ag_map considered; /* This run has already tried these states of logs. */
    atomic_bool is_stopping;
    bool may_have_evicted; /* A quota was given, or the stores are near the default one. */

    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool is_listed;
    ag_reindex_totals totals;
    ag_reindex_batch batch;
};

/* One log's part of a step that runs in parallel. */
typedef struct {
    const ag_listed_log *log; /* This comes first, so that tasks sort as logs do. */
    ag_reindex *reindex;
    const ag_reindex_queue_item *item;
    int threads;
    bool is_current, is_evicted;
} task;

typedef AG_VEC(task) task_list;

static void run_tasks(ag_pool *pool, task_list tasks, void (*run)(void *))
{
    AG_EACH (each, tasks)
        ag_pool_submit(pool, run, each);
    ag_pool_wait(pool);
}

static void report(ag_reindex *reindex, const ag_reindexed_log *log, bool is_in_batch)
{
    ag_reindex_totals *totals = &reindex->totals;
    int64_t *counts[] = {[AG_REINDEX_BUILT] = &totals->built,         [AG_REINDEX_FETCHED] = &totals->fetched,
                         [AG_REINDEX_PUBLISHED] = &totals->published, [AG_REINDEX_WOULD_BUILD] = &totals->would_build,
                         [AG_REINDEX_CURRENT] = &totals->current,     [AG_REINDEX_SKIPPED] = &totals->skipped,
                         [AG_REINDEX_FAILED] = &totals->failed};
    pthread_mutex_lock(&reindex->lock);
    ++*counts[log->result];
    totals->published += log->result == AG_REINDEX_BUILT && reindex->store_dir.shared;
    if (is_in_batch) {
        totals->done++;
        totals->remaining--;
        reindex->batch.bytes += log->bytes;
        reindex->batch.events += log->events;
        reindex->batch.failed += log->result == AG_REINDEX_FAILED;
    }
    reindex->hooks.on_log(reindex->hooks.context, log, totals);
    pthread_mutex_unlock(&reindex->lock);
}

static bool is_selected(const ag_reindex *reindex, const ag_listed_log *log)
{
    bool is_named = !reindex->options.app_ids.count;
    AG_EACH (id, reindex->options.app_ids)
        is_named |= ag_str_is(log->head.app_id, *id);
    return is_named && log->modified >= reindex->options.since;
}

/* Why a log is not to be built now, or NULL. */
static const char *reason_to_skip(const ag_reindex *reindex, const ag_listed_log *log)
{
    if (!log)
        return "the log has gone";
    if (!is_selected(reindex, log))
        return "an earlier run queued it, and this one does not select it";
    return ag_log_is_growing(log, ag_abandoned_before(reindex->listing)) ? "the log is still growing" : NULL;
}

static bool is_first_look(ag_reindex *reindex, ag_str path, ag_str state, int64_t number)
{
    uint64_t key = ag_stable_hash(state, ag_stable_hash(path, (uint64_t)number));
    return !ag_map_put_id(&reindex->considered, (int64_t)key)->number++;
}

static void report_unlisted(ag_reindex *reindex, bool is_first)
{
    ag_arena arena = {0};
    ag_unreadable_log_list logs = {0};
    if (!reindex->options.app_ids.count)
        logs = ag_listing_unreadable(reindex->listing, &arena);
    AG_EACH (log, logs)
        if (log->modified >= reindex->options.since && is_first_look(reindex, log->path, log->cause, 0))
            report(reindex, &(ag_reindexed_log){AG_REINDEX_FAILED, .path = log->path, .cause = log->cause}, false);
    AG_EACH (id, reindex->options.app_ids)
        if (is_first && !reindex->options.follow && !ag_listing_app(reindex->listing, ag_str_of(*id)))
            report(reindex,
                   &(ag_reindexed_log){AG_REINDEX_FAILED, ag_str_of(*id), .cause = AG_STR("no log has this id")},
                   false);
    ag_arena_free(&arena);
}

/* Marks the logs that an earlier run left in the queue. Returns whether that run was forced. */
static bool consider_queued(ag_reindex *reindex)
{
    bool was_forced = false;
    for (int64_t offset = reindex->queue.committed; offset < reindex->queue.latest; offset++) {
        const ag_reindex_queue_item *item = ag_reindex_queue_item_at(&reindex->queue, offset);
        const ag_listed_log *log = ag_listing_attempt(reindex->listing, item->app_id, item->attempt_id);
        if (reason_to_skip(reindex, log) || (reindex->options.force && !item->is_forced))
            continue;
        is_first_look(reindex, log->path, log->inner, log->identity);
        was_forced |= item->is_forced;
    }
    return was_forced;
}

static task_list find_candidates(ag_reindex *reindex, const ag_view *view, bool is_first)
{
    task_list tasks = {0};
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++) {
            const ag_listed_log *log = (*app)->logs[i];
            if (!is_selected(reindex, log))
                continue;
            const char *cause = reason_to_skip(reindex, log);
            if (!cause && is_first_look(reindex, log->path, log->inner, log->identity))
                AG_PUSH(tasks, (task){log, reindex});
            if (cause && is_first)
                report(reindex,
                       &(ag_reindexed_log){AG_REINDEX_SKIPPED, log->head.app_id, log->head.attempt_id, log->path,
                                           .cause = ag_str_of(cause)},
                       false);
        }
    AG_SORT(tasks, ag_compare_log_ages);
    return tasks;
}

/* To build again what a quota has evicted would only evict something else, on every run. */
static bool was_evicted(const ag_reindex *reindex, const ag_listed_log *log)
{
    return reindex->may_have_evicted && !reindex->options.app_ids.count && log->usage.ptr && log->was_stored &&
           !ag_store_dir_has(&reindex->store_dir, ag_store_name_of(log).text);
}

static void check_store(void *argument)
{
    task *t = argument;
    ag_reindex *reindex = t->reindex;
    if (reindex->is_stopping)
        return;
    bool is_here =
        reindex->options.publishes_only || ag_has_current_store(reindex->listing, &reindex->store_dir, t->log);
    if (is_here || was_evicted(reindex, t->log))
        *(is_here ? &t->is_current : &t->is_evicted) = ag_is_published(&reindex->store_dir, t->log);
}

/* Queues the logs that need a store and that this run has not met before. */
static bool discover(ag_reindex *reindex, bool is_first, ag_error *err)
{
    const ag_view *view = ag_listing_view(reindex->listing);
    /* To force again what an interrupted run had forced would repeat its work. */
    bool is_forced = is_first && !consider_queued(reindex) && reindex->options.force;
    report_unlisted(reindex, is_first);
    task_list tasks = find_candidates(reindex, view, is_first);
    if (!is_forced)
        run_tasks(reindex->checkers, tasks, check_store);
    AG_VEC(ag_reindex_queue_item) items = {0};
    AG_EACH (each, tasks) {
        const ag_log_head *head = &each->log->head;
        if (each->is_current)
            reindex->totals.current++;
        else if (each->is_evicted)
            reindex->totals.skipped++;
        else
            AG_PUSH(items, (ag_reindex_queue_item){head->app_id, head->attempt_id, ag_now(), is_forced});
    }
    bool is_queued = reindex->is_stopping || ag_reindex_queue_add(&reindex->queue, items.items, items.count, err);
    reindex->totals.remaining = reindex->queue.latest - reindex->queue.committed;
    free(items.items);
    free(tasks.items);
    ag_listing_release(reindex->listing, view);
    return is_queued;
}

static void index_item(void *argument)
{
    const task *t = argument;
    ag_reindex *reindex = t->reindex;
    if (reindex->is_stopping)
        return;
    const ag_view *view = ag_listing_view(reindex->listing);
    const ag_listed_log *log = ag_listing_attempt(reindex->listing, t->item->app_id, t->item->attempt_id);
    ag_reindexed_log done = {AG_REINDEX_SKIPPED, t->item->app_id, t->item->attempt_id, log ? log->path : AG_NO_STR,
                             .cause = ag_str_of(reason_to_skip(reindex, log))};
    ag_error err = {0};
    if (!done.cause.ptr) {
        ag_store_job job = {.dir = &reindex->store_dir,
                            .listed = log,
                            .how.threads = t->threads,
                            .built_after = t->item->is_forced ? t->item->queued : 0,
                            .last_used = ag_now_nanos()};
        done.result = AG_REINDEX_WOULD_BUILD;
        done.bytes = log->size;
        if (!reindex->where.dry_run)
            ag_reindex_log(reindex->listing, job, reindex->options.publishes_only, &done, &err);
        if (done.result == AG_REINDEX_SKIPPED || done.result == AG_REINDEX_FAILED)
            done.cause = ag_str_of(err.message);
    }
    if (done.result != AG_REINDEX_FAILED || !reindex->is_stopping)
        report(reindex, &done, true);
    ag_listing_release(reindex->listing, view);
}

static void report_batch(ag_reindex *reindex, int64_t start)
{
    const ag_reindex_queue *queue = &reindex->queue;
    ag_arena arena = {0};
    if (queue->journal) {
        reindex->batch.start = ag_offset_format(&arena, queue->id, start);
        reindex->batch.end = ag_offset_format(&arena, queue->id, queue->committed);
        reindex->batch.latest = ag_offset_format(&arena, queue->id, queue->latest);
    }
    reindex->batch.lag = queue->latest - queue->committed;
    reindex->totals.batches++;
    reindex->hooks.on_batch(reindex->hooks.context, &reindex->batch, &reindex->totals);
    ag_arena_free(&arena);
}

/* Works from the committed offset to the planned one. */
static bool run_batch(ag_reindex *reindex, bool is_resumed, ag_error *err)
{
    ag_reindex_queue *queue = &reindex->queue;
    int64_t start = queue->committed, count = queue->planned - start, began = ag_monotonic();
    int threads = (int)AG_MAX(reindex->where.threads / count, 1);
    reindex->batch = (ag_reindex_batch){.is_resumed = is_resumed, .logs = count};
    task_list tasks = {0};
    for (int64_t offset = start; offset < queue->planned; offset++)
        AG_PUSH(tasks, (task){NULL, reindex, ag_reindex_queue_item_at(queue, offset), threads});
    run_tasks(reindex->builders, tasks, index_item);
    free(tasks.items);
    if (reindex->is_stopping)
        return true;
    if (!ag_reindex_queue_commit(queue, err))
        return false;
    reindex->batch.duration = ag_monotonic() - began;
    report_batch(reindex, start);
    return true;
}

static void wait_for(ag_reindex *reindex, int64_t millis)
{
    pthread_mutex_lock(&reindex->lock);
    if (!reindex->is_stopping)
        ag_cond_wait_for(&reindex->wake, &reindex->lock, millis);
    pthread_mutex_unlock(&reindex->lock);
}

static bool work_through_queue(ag_reindex *reindex, ag_error *err)
{
    ag_reindex_queue *queue = &reindex->queue;
    bool follows = reindex->options.follow;
    if (queue->planned > queue->committed && !run_batch(reindex, true, err))
        return false;
    while (!reindex->is_stopping && (follows || queue->committed < queue->latest)) {
        if (follows && !discover(reindex, false, err))
            return false;
        int64_t end = ag_admit(&reindex->options.limit, queue, reindex->listing, follows);
        if (end == queue->committed)
            wait_for(reindex, FOLLOW_INTERVAL);
        else if (!ag_reindex_queue_plan(queue, end, err) || !run_batch(reindex, false, err))
            return false;
    }
    return true;
}

static void on_caught_up(void *argument, ag_roots *roots)
{
    (void)roots;
    ag_reindex *reindex = argument;
    pthread_mutex_lock(&reindex->lock);
    reindex->is_listed = true;
    pthread_cond_signal(&reindex->wake);
    pthread_mutex_unlock(&reindex->lock);
}

/* A local directory that cannot be listed is among the listing's unreadable paths instead. */
static void report_remote_failures(ag_reindex *reindex, const ag_scanner *scanner)
{
    ag_arena arena = {0};
    ag_root_states roots = ag_roots_read(ag_scanner_roots(scanner), &arena);
    AG_EACH (root, roots)
        if (root->is_in_outage && !reindex->is_stopping)
            report(reindex,
                   &(ag_reindexed_log){AG_REINDEX_FAILED, .path = ag_str_of(root->path),
                                       .cause = ag_str_of(root->problem)},
                   false);
    ag_arena_free(&arena);
}

/* Sets *scanner if it has started one. */
static bool list_logs(ag_reindex *reindex, ag_scanner **scanner, ag_error *err)
{
    if (reindex->options.paths)
        return ag_paths_examine(reindex->listing, *reindex->options.paths, &reindex->is_stopping, err);
    if (!(*scanner = ag_scanner_start(reindex->listing, (ag_scanner_hooks){on_caught_up, .context = reindex}, err)))
        return false;
    pthread_mutex_lock(&reindex->lock);
    while (!reindex->is_listed && !reindex->is_stopping)
        pthread_cond_wait(&reindex->wake, &reindex->lock);
    pthread_mutex_unlock(&reindex->lock);
    if (!reindex->options.follow)
        ag_scanner_stop(*scanner);
    report_remote_failures(reindex, *scanner);
    return true;
}

bool ag_reindex_run(ag_reindex *reindex, ag_reindex_totals *totals, ag_error *err)
{
    ag_scanner *scanner = NULL;
    bool has_run = list_logs(reindex, &scanner, err) &&
                   (reindex->is_stopping || (discover(reindex, true, err) && work_through_queue(reindex, err)));
    ag_scanner_free(scanner);
    if (!reindex->where.dry_run) {
        ag_store_dir_sweep(&reindex->store_dir);
        ag_store_dir_trim(&reindex->store_dir);
    }
    *totals = reindex->totals;
    if (!reindex->store_dir.shared)
        totals->fetched = totals->published = AG_NONE;
    return has_run;
}

void ag_reindex_stop(ag_reindex *reindex)
{
    pthread_mutex_lock(&reindex->lock);
    reindex->is_stopping = true;
    pthread_cond_signal(&reindex->wake);
    pthread_mutex_unlock(&reindex->lock);
    ag_store_dir_cancel(&reindex->store_dir);
}

static bool prepare(ag_reindex *reindex, ag_error *err)
{
    const ag_catalog_options *where = &reindex->where;
    reindex->listing = ag_listing_new(where);
    int workers = (int)where->threads * (where->shared_store ? SHARING_WORKERS_PER_THREAD : WORKERS_PER_THREAD);
    int checkers = where->shared_store ? AG_MAX(workers, SHARED_CHECKERS) : workers;
    ag_store_dir_init(&reindex->store_dir, where->store_directory, where->quota);
    bool keeps_offsets =
        !where->dry_run && !reindex->options.paths; /* Whoever hands out the paths tracks the progress. */
    return ag_store_start_threads(err) &&
           (reindex->checkers = ag_pool_new((ag_pool_options){"check", checkers}, err)) &&
           (reindex->builders = ag_pool_new((ag_pool_options){"reindex", workers, .stack = AG_DEEP_STACK}, err)) &&
           ag_shared_attach(&reindex->store_dir, where->shared_store, AG_SHARE_ON_REQUEST, err) &&
           (where->dry_run || ag_store_dir_make_directories(&reindex->store_dir, err)) &&
           ag_reindex_queue_open(&reindex->queue, keeps_offsets ? where->data_directory : NULL, err);
}

ag_reindex *ag_reindex_new(const ag_catalog_options *where, const ag_reindex_options *options, ag_reindex_hooks hooks,
                           ag_error *err)
{
    ag_reindex *reindex = AG_NEW(ag_reindex);
    *reindex = (ag_reindex){
        .options = *options, .hooks = hooks, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    if (ag_catalog_options_commit(where, &reindex->arena, &reindex->where, err) && prepare(reindex, err)) {
        reindex->may_have_evicted = where->quota || ag_store_dir_is_half_full(&reindex->store_dir);
        return reindex;
    }
    ag_reindex_free(reindex);
    return NULL;
}

void ag_reindex_free(ag_reindex *reindex)
{
    if (!reindex)
        return;
    ag_pool_free(reindex->checkers);
    ag_pool_free(reindex->builders);
    ag_reindex_queue_close(&reindex->queue);
    ag_shared_detach(&reindex->store_dir);
    ag_store_dir_free(&reindex->store_dir);
    ag_listing_free(reindex->listing);
    ag_map_free(&reindex->considered);
    ag_arena_free(&reindex->arena);
    free(reindex);
}
