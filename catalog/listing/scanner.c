#include "catalog/listing/scanner.h"

#include "base/clock.h"
#include "base/thread.h"
#include "catalog/listing/backlog.h"

enum {
    RUNNING_INTERVAL = 400, /* Growing logs are checked this often, in milliseconds. */
    FIRST_BATCH = 10,       /* The listing shows the first logs of a backlog after this many milliseconds. */
    REMOVAL_DELAY = 500,    /* A path that has gone stays listed this long, in case its log turns up renamed. */
    WALK_SHARE = 16,        /* Walks take at most one part in this many of the time. */
    URGENT_SHARE = 4,       /* This share applies instead when a directory is known to have changed. */
    REMOTE_PAUSE = 1000,    /* Requests for unknown logs cannot make remote walks more frequent than this. */
    /* A first scan of few logs is shown whole, so that no client sees half of an application's attempts. */
    FEW_LOGS = 256,
    MAX_HOLD = 1000,
    MANY_LOGS = 2000, /* A walk of so many takes several milliseconds. */
};

struct ag_scanner {
    ag_listing *listing;
    ag_scanner_hooks hooks;
    ag_thread thread;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool is_woken, is_stopping;
    ag_lease *asked; /* The thread has not seen these leases yet. */

    /* Only the thread uses the rest. */
    ag_walker walker;
    ag_backlog *backlog;
    ag_lease *searching;
    ag_arena gone_arena;
    ag_str_list gone;
    int64_t next_walk, next_urgent_walk, next_running, next_removal, batch_millis;
    int64_t earliest_walk; /* A lease cannot start a walk before this. */
    int64_t hold_until;    /* Records are held back until then. It is AG_NONE before the first walk. */
    bool needs_walk;       /* A lease may only be told that there is no such log after a new walk. */
    bool has_caught_up;
};

bool ag_lease_is_listed(ag_listing *listing, const ag_lease *lease)
{
    const ag_view *view = ag_listing_view(listing);
    bool is_listed = lease->needs_store || lease->attempt_id.ptr
                         ? ag_listing_attempt(listing, lease->app_id, lease->attempt_id) != NULL
                         : ag_listing_app(listing, lease->app_id) != NULL;
    ag_listing_release(listing, view);
    return is_listed;
}

static void wake_up(void *argument)
{
    ag_scanner *scanner = argument;
    pthread_mutex_lock(&scanner->lock);
    scanner->is_woken = true;
    pthread_cond_signal(&scanner->wake);
    pthread_mutex_unlock(&scanner->lock);
}

bool ag_scanner_search(ag_scanner *scanner, ag_lease *lease)
{
    pthread_mutex_lock(&scanner->lock);
    bool is_running = !scanner->is_stopping;
    if (is_running) {
        lease->next = scanner->asked;
        scanner->asked = lease;
        scanner->is_woken = true;
        pthread_cond_signal(&scanner->wake);
    }
    pthread_mutex_unlock(&scanner->lock);
    return is_running;
}

static void request_walk(ag_scanner *scanner)
{
    scanner->next_walk = AG_MIN(scanner->next_walk, scanner->earliest_walk);
}

static bool has_many_local_logs(ag_listing *listing)
{
    const ag_view *view = ag_listing_view(listing);
    bool has_many = view->count >= MANY_LOGS && !ag_listing_options(listing)->has_remote_logs;
    ag_listing_release(listing, view);
    return has_many;
}

/* Spark names a log after its application. Among many logs, one with another name waits for the next one. */
static bool is_surely_unknown(const ag_scanner *scanner, const ag_lease *lease)
{
    if (lease->searches || !has_many_local_logs(scanner->listing) || !ag_backlog_is_idle(scanner->backlog) ||
        !scanner->has_caught_up)
        return false;
    for (size_t i = 0; i < lease->app_id.len; i++) /* Spark changes other characters in a file's name. */
        if (!ag_is_digit(lease->app_id.ptr[i]) && !strchr("abcdefghijklmnopqrstuvwxyz_-", lease->app_id.ptr[i]))
            return false;
    return !ag_walk_may_find(&scanner->walker, lease->app_id);
}

/* Leases whose attempts are listed by now go back at once. Returns false once the scanner is to stop. */
static bool take_leases(ag_scanner *scanner)
{
    pthread_mutex_lock(&scanner->lock);
    ag_lease *asked = scanner->asked;
    scanner->asked = NULL;
    scanner->is_woken = false;
    bool goes_on = !scanner->is_stopping;
    pthread_mutex_unlock(&scanner->lock);
    for (ag_lease *lease; (lease = asked);) {
        asked = lease->next;
        if ((!lease->searches && ag_lease_is_listed(scanner->listing, lease)) || is_surely_unknown(scanner, lease)) {
            scanner->hooks.on_searched(scanner->hooks.context, lease);
            continue;
        }
        lease->next = scanner->searching;
        scanner->searching = lease;
        scanner->needs_walk = true;
        if (!ag_backlog_prioritise(scanner->backlog, lease->app_id))
            request_walk(scanner);
    }
    return goes_on;
}

static void return_leases(ag_scanner *scanner, bool all)
{
    for (ag_lease **link = &scanner->searching, *lease; (lease = *link);) {
        if (all || (!lease->searches && ag_lease_is_listed(scanner->listing, lease))) {
            *link = lease->next;
            scanner->hooks.on_searched(scanner->hooks.context, lease);
        } else
            link = &lease->next;
    }
}

static void walk(ag_scanner *scanner)
{
    int64_t start = ag_monotonic();
    if (!scanner->gone.count)
        scanner->next_removal = INT64_MAX;
    ag_changed_paths changed = {0};
    ag_arena_reset(&scanner->gone_arena);
    scanner->walker.wanted = (ag_str_list){0};
    for (const ag_lease *lease = scanner->searching; lease; lease = lease->next) {
        ag_arena *arena = &scanner->gone_arena;
        AG_APPEND(arena, scanner->walker.wanted, lease->app_id);
        if (lease->attempt_id.ptr)
            AG_APPEND(arena, scanner->walker.wanted,
                      ag_arena_printf(arena, "%.*s_%.*s", AG_FMT(lease->app_id), AG_FMT(lease->attempt_id)));
    }
    scanner->gone = ag_walk(&scanner->walker, &changed, &scanner->gone_arena);
    if (scanner->hold_until == AG_NONE)
        scanner->hold_until = changed.count <= FEW_LOGS ? start + MAX_HOLD : 0;
    ag_backlog_add(scanner->backlog, &changed, true);
    for (const ag_lease *lease = scanner->searching; lease; lease = lease->next)
        ag_backlog_prioritise(scanner->backlog, lease->app_id);
    scanner->needs_walk = false;

    const ag_catalog_options *options = ag_listing_options(scanner->listing);
    int64_t end = ag_monotonic(), interval = options->scan_interval;
    if (options->has_remote_logs) { /* The walk's time was spent waiting, so it says nothing of its cost. */
        scanner->next_walk = scanner->next_urgent_walk = end + interval;
        scanner->earliest_walk = end + REMOTE_PAUSE;
    } else {
        scanner->next_walk = start + AG_MAX(interval, (end - start) * WALK_SHARE);
        scanner->next_urgent_walk = start + AG_MAX(interval, (end - start) * URGENT_SHARE);
    }
    scanner->next_removal = AG_MIN(scanner->next_removal, end + REMOVAL_DELAY);
    scanner->has_caught_up = false;
}

static void look_at_running(ag_scanner *scanner)
{
    ag_listing_load_reports(scanner->listing);
    ag_changed_paths changed = {0};
    if (!ag_walk_running(&scanner->walker, &changed) && !scanner->gone.count)
        request_walk(scanner);
    if (ag_walk_is_behind(&scanner->walker))
        scanner->next_walk = AG_MIN(scanner->next_walk, scanner->next_urgent_walk);
    ag_backlog_add(scanner->backlog, &changed, false);
    scanner->next_running = ag_monotonic() + RUNNING_INTERVAL;
}

static void add_removals(ag_scanner *scanner, ag_arena *arena, ag_str_list *records)
{
    ag_buf record = {0};
    AG_EACH (path, scanner->gone) {
        record.len = 0;
        ag_value_encode(&ag_listed_path_type, &(ag_listed_path){*path, .is_gone = true, AG_NONE}, &record);
        AG_APPEND(arena, *records, ag_arena_str(arena, ag_buf_str(&record)));
    }
    ag_buf_free(&record);
    scanner->gone.count = 0;
}

/* Returns whether the backlog is empty. */
static bool update_listing(ag_scanner *scanner)
{
    if (ag_monotonic() < scanner->hold_until && !ag_backlog_is_idle(scanner->backlog))
        return false;
    scanner->hold_until = 0;
    ag_arena arena = {0};
    ag_str_list records = {0};
    bool is_idle = ag_backlog_collect(scanner->backlog, &arena, &records);
    if (is_idle || ag_monotonic() >= scanner->next_removal)
        add_removals(scanner, &arena, &records);
    ag_listing_update(scanner->listing, records);
    ag_arena_free(&arena);
    return is_idle;
}

static void catch_up(ag_scanner *scanner)
{
    scanner->has_caught_up = true;
    ag_listing_load(scanner->listing);
    ag_listing_end_first_scan(scanner->listing);
    /* Those who wait for a whole scan need the kept summaries too, but must not wait for the feed. */
    return_leases(scanner, !scanner->needs_walk);
    scanner->hooks.on_caught_up(scanner->hooks.context, scanner->walker.roots);
}

/* Each batch of a long backlog takes three times as long as the last: the newest logs show at once, and all in few
 * steps. */
static void wait_for_work(ag_scanner *scanner, bool is_idle)
{
    int64_t millis = AG_MIN(scanner->next_walk, scanner->next_running) - ag_monotonic();
    if (is_idle || scanner->searching)
        scanner->batch_millis = FIRST_BATCH;
    if (!is_idle) {
        millis = AG_MIN(millis, scanner->batch_millis);
        scanner->batch_millis = AG_MIN(scanner->batch_millis * 3, RUNNING_INTERVAL);
    }
    pthread_mutex_lock(&scanner->lock);
    if (!scanner->is_woken && millis > 0)
        ag_cond_wait_for(&scanner->wake, &scanner->lock, millis);
    pthread_mutex_unlock(&scanner->lock);
}

static void *scan(void *argument)
{
    ag_scanner *scanner = argument;
    ag_listing_load(scanner->listing);
    scanner->next_running = ag_monotonic() + RUNNING_INTERVAL;
    while (take_leases(scanner)) {
        if (ag_monotonic() >= scanner->next_walk)
            walk(scanner);
        else if (ag_monotonic() >= scanner->next_running)
            look_at_running(scanner);
        bool is_idle = update_listing(scanner);
        return_leases(scanner, is_idle && scanner->has_caught_up && !scanner->needs_walk);
        if (is_idle && !scanner->has_caught_up)
            catch_up(scanner);
        if (is_idle && scanner->searching)
            request_walk(scanner);
        wait_for_work(scanner, is_idle);
    }
    return_leases(scanner, true);
    ag_backlog_free(scanner->backlog);
    return NULL;
}

ag_scanner *ag_scanner_start(ag_listing *listing, ag_scanner_hooks hooks, ag_error *err)
{
    ag_scanner *scanner = AG_NEW(ag_scanner);
    *scanner = (ag_scanner){.listing = listing,
                            .hooks = hooks,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .wake = PTHREAD_COND_INITIALIZER,
                            .walker = {listing, ag_roots_new(ag_listing_options(listing)->log_directories)},
                            .batch_millis = FIRST_BATCH,
                            .hold_until = AG_NONE};
    scanner->backlog = ag_backlog_new(listing, wake_up, scanner, err);
    if (scanner->backlog &&
        ag_thread_start(&scanner->thread, (ag_thread_options){"scanner", AG_DEEP_STACK}, scan, scanner, err))
        return scanner;
    if (scanner->backlog)
        ag_backlog_free(scanner->backlog);
    ag_scanner_free(scanner);
    return NULL;
}

ag_roots *ag_scanner_roots(const ag_scanner *scanner)
{
    return scanner->walker.roots;
}

void ag_scanner_stop(ag_scanner *scanner)
{
    pthread_mutex_lock(&scanner->lock);
    bool was_running = !scanner->is_stopping;
    scanner->is_stopping = true;
    pthread_mutex_unlock(&scanner->lock);
    wake_up(scanner);
    if (was_running)
        ag_thread_join(&scanner->thread);
}

void ag_scanner_free(ag_scanner *scanner)
{
    if (!scanner)
        return;
    ag_scanner_stop(scanner);
    ag_roots_free(scanner->walker.roots);
    ag_walker_free(&scanner->walker);
    ag_arena_free(&scanner->gone_arena);
    free(scanner);
}
