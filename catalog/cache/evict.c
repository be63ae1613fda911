#include "catalog/cache/evict.h"

#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

enum {
    SWEEP_INTERVAL = 30 * 1000,
    TRIM_SHARE = 10, /* Trims take at most one part in this many of the time, however many stores there are. */
};

typedef struct {
    const ag_store_dir *dir;
    ag_arena *arena;
    ag_store_list list;
} lister;

static void add_store(const ag_source_entry *entry, void *context)
{
    lister *s = context;
    if (!entry->is_directory || !ag_is_directory_name(entry->name))
        return;
    char *path = ag_format("%s/%s", s->dir->stores, entry->name);
    ag_stored_entry found = {entry->modified, ag_directory_size(path),
                             ag_arena_str(s->arena, ag_str_of(entry->name)).ptr};
    AG_APPEND(s->arena, s->list, found);
    s->list.size += found.size;
    free(path);
}

ag_store_list ag_store_dir_list(const ag_store_dir *dir, ag_arena *arena)
{
    lister s = {dir, arena};
    ag_error err;
    ag_source_list(dir->stores, add_store, &s, &err);
    AG_SORT(s.list, ag_compare_i64s);
    return s.list;
}

bool ag_store_dir_is_half_full(const ag_store_dir *dir)
{
    ag_arena arena = {0};
    int64_t size = ag_store_dir_list(dir, &arena).size;
    ag_arena_free(&arena);
    return size >= dir->quota / 2;
}

void ag_store_dir_retire(ag_store_dir *dir, const char *path)
{
    char *draft = ag_store_dir_new_draft_path(dir);
    if (!rename(path, draft) && unlink(draft))
        ag_remove_unless_locked(draft);
    free(draft);
}

bool ag_store_dir_evict(ag_store_dir *dir, const char *name)
{
    if (dir->close_store)
        dir->close_store(dir->context, name);
    char *path = ag_format("%s/%s", dir->stores, name), *draft = ag_store_dir_new_draft_path(dir);
    int lock = ag_lock_directory(path, LOCK_EX | LOCK_NB);
    if (lock >= 0) {
        ag_remove_tree(rename(path, draft) ? path : draft); /* A full disk may refuse the rename. */
        close(lock);
    }
    free(path);
    free(draft);
    return lock >= 0;
}

typedef struct {
    ag_store_dir *dir;
    size_t count;
} sweeper;

static void sweep_entry(const ag_source_entry *entry, void *context)
{
    sweeper *s = context;
    char *path = ag_format("%s/%s", s->dir->drafts, entry->name);
    s->count += ag_str_starts(ag_str_of(entry->name), AG_DRAFT_PREFIX) && ag_remove_unless_locked(path);
    free(path);
}

size_t ag_store_dir_sweep(ag_store_dir *dir)
{
    sweeper s = {dir};
    ag_error err;
    ag_source_list(dir->drafts, sweep_entry, &s, &err);
    return s.count;
}

/* Evicts among the oldest `count` stores until the total has fallen to `size`. */
static size_t evict_down_to(ag_store_dir *dir, ag_store_list *list, size_t count, int64_t size)
{
    size_t evicted = 0;
    for (size_t i = 0; i < count && list->size > size; i++)
        if (ag_store_dir_evict(dir, list->items[i].name)) {
            list->size -= list->items[i].size;
            evicted++;
        }
    return evicted;
}

size_t ag_store_dir_trim(ag_store_dir *dir)
{
    ag_arena arena = {0};
    dir->may_exceed_quota = false;
    ag_store_list list = ag_store_dir_list(dir, &arena);
    size_t evicted = evict_down_to(dir, &list, list.count ? list.count - 1 : 0, dir->quota);
    if (list.size > dir->quota && list.count - evicted > 1)
        dir->may_exceed_quota = true;
    ag_arena_free(&arena);
    return evicted;
}

/* Another process may have added stores. */
static bool has_changed(ag_store_dir *dir)
{
    ag_source_entry entry;
    ag_error err;
    if (!ag_source_stat(dir->stores, &entry, &err) || entry.modified == dir->listed_time)
        return false;
    dir->listed_time = entry.modified;
    return true;
}

void ag_store_dir_maintain(ag_store_dir *dir)
{
    if (pthread_mutex_trylock(&dir->maintenance_lock))
        return;
    int64_t start = ag_monotonic();
    if (start >= dir->next_trim && (has_changed(dir) || dir->may_exceed_quota)) {
        ag_store_dir_trim(dir);
        dir->next_trim = start + (ag_monotonic() - start) * TRIM_SHARE;
    }
    if (start >= dir->next_sweep) {
        ag_store_dir_sweep(dir);
        dir->next_sweep = start + SWEEP_INTERVAL;
    }
    pthread_mutex_unlock(&dir->maintenance_lock);
}

bool ag_store_dir_make_room(ag_store_dir *dir, int64_t size)
{
    ag_arena arena = {0};
    size_t removed = ag_store_dir_sweep(dir);
    ag_store_list list = ag_store_dir_list(dir, &arena);
    removed += evict_down_to(dir, &list, list.count, list.size - size);
    ag_arena_free(&arena);
    return removed;
}
