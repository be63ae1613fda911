#include "catalog/listing/backlog.h"

#include "base/thread.h"
#include "catalog/listing/examine.h"
#include "source/remote.h"

enum {
    MIN_THREADS = 4,          /* They also wait for the disk. */
    MAX_REMOTE_THREADS = 128, /* These mostly wait for the network. */
};

typedef struct {
    char *path;
    ag_buf record;
} result;

struct ag_backlog {
    ag_listing *listing;
    void (*on_idle)(void *context);
    void *context;
    ag_pool *pool;
    int max_workers;

    pthread_mutex_t lock;
    int workers;
    ag_changed_paths waiting; /* The last is taken first. */
    ag_map taken; /* A path stays here until its record is collected, so that two records cannot swap places. */
    AG_VEC(result) ready;
};

ag_backlog *ag_backlog_new(ag_listing *listing, void (*on_idle)(void *context), void *context, ag_error *err)
{
    int threads = (int)AG_MAX(ag_listing_options(listing)->threads, MIN_THREADS);
    if (ag_listing_options(listing)->has_remote_logs)
        threads = (int)AG_MAX(threads, AG_MIN(ag_remote_count().max_connections, MAX_REMOTE_THREADS));
    ag_pool *pool = ag_pool_new((ag_pool_options){"probe", threads, .stack = AG_DEEP_STACK}, err);
    if (!pool)
        return NULL;
    ag_backlog *backlog = AG_NEW(ag_backlog);
    *backlog = (ag_backlog){listing, on_idle, context, pool, threads, PTHREAD_MUTEX_INITIALIZER};
    return backlog;
}

static bool take_path(ag_backlog *backlog, ag_changed_path *next)
{
    while (backlog->waiting.count) {
        *next = backlog->waiting.items[--backlog->waiting.count];
        if (!ag_map_put(&backlog->taken, ag_str_of(next->path))->number++)
            return true;
        free(next->path);
    }
    return false;
}

static void work(void *argument)
{
    ag_backlog *backlog = argument;
    ag_arena scratch = {0};
    pthread_mutex_lock(&backlog->lock);
    for (ag_changed_path change; take_path(backlog, &change);) {
        pthread_mutex_unlock(&backlog->lock);
        result next = {change.path};
        ag_examine_change(backlog->listing, change.path, change.entry, &scratch, &next.record);
        ag_arena_reset(&scratch);
        pthread_mutex_lock(&backlog->lock);
        AG_PUSH(backlog->ready, next);
    }
    bool is_last = !--backlog->workers;
    pthread_mutex_unlock(&backlog->lock);
    ag_arena_free(&scratch);
    if (is_last)
        backlog->on_idle(backlog->context);
}

void ag_backlog_add(ag_backlog *backlog, ag_changed_paths *paths, bool replaces)
{
    AG_SORT(*paths, ag_compare_i64s);
    pthread_mutex_lock(&backlog->lock);
    while (replaces && backlog->waiting.count)
        free(backlog->waiting.items[--backlog->waiting.count].path);
    AG_EACH (path, *paths)
        AG_PUSH(backlog->waiting, *path);
    for (size_t i = 0; i < paths->count && backlog->workers < backlog->max_workers; i++) {
        backlog->workers++;
        ag_pool_submit(backlog->pool, work, backlog);
    }
    pthread_mutex_unlock(&backlog->lock);
    free(paths->items);
    *paths = (ag_changed_paths){0};
}

bool ag_backlog_prioritise(ag_backlog *backlog, ag_str app_id)
{
    pthread_mutex_lock(&backlog->lock);
    ag_changed_paths *waiting = &backlog->waiting, matching = {0};
    size_t count = 0;
    AG_EACH (change, *waiting) {
        if (ag_str_find(ag_str_of(strrchr(change->path, '/')), app_id))
            AG_PUSH(matching, *change);
        else
            waiting->items[count++] = *change;
    }
    AG_EACH (change, matching)
        waiting->items[count++] = *change;
    pthread_mutex_unlock(&backlog->lock);
    free(matching.items);
    return matching.count;
}

bool ag_backlog_is_idle(ag_backlog *backlog)
{
    pthread_mutex_lock(&backlog->lock);
    bool is_idle = !backlog->workers;
    pthread_mutex_unlock(&backlog->lock);
    return is_idle;
}

bool ag_backlog_collect(ag_backlog *backlog, ag_arena *arena, ag_str_list *records)
{
    pthread_mutex_lock(&backlog->lock);
    AG_EACH (found, backlog->ready) {
        if (found->record.len)
            AG_APPEND(arena, *records, ag_arena_str(arena, ag_buf_str(&found->record)));
        ag_map_remove(&backlog->taken, ag_map_find(&backlog->taken, ag_str_of(found->path)));
        ag_buf_free(&found->record);
        free(found->path);
    }
    backlog->ready.count = 0;
    bool is_idle = !backlog->workers;
    pthread_mutex_unlock(&backlog->lock);
    return is_idle;
}

void ag_backlog_free(ag_backlog *backlog)
{
    ag_arena arena = {0};
    ag_backlog_add(backlog, &(ag_changed_paths){0}, true);
    ag_pool_free(backlog->pool);
    ag_backlog_collect(backlog, &arena, &(ag_str_list){0});
    ag_arena_free(&arena);
    ag_map_free(&backlog->taken);
    free(backlog->waiting.items);
    free(backlog->ready.items);
    free(backlog);
}
