#include "catalog/cache/evict.h"

#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

enum {
    SWEEP_INTERVAL = 30 * 1000,
    SURVEY_SHARE = 10, /* surveys take at most one part in this many of the time, however many stores there are */
};

typedef struct {
    const ag_store_dir *shelf;
    ag_arena *arena;
    ag_survey survey;
} surveyor;

static void survey_entry(const ag_source_entry *entry, void *context)
{
    surveyor *s = context;
    if (!entry->is_directory || !ag_is_store_name(entry->name))
        return;
    char *path = ag_format("%s/%s", s->shelf->stores, entry->name);
    ag_stored_entry found = {entry->modified, ag_directory_size(path),
                             ag_arena_str(s->arena, ag_str_of(entry->name)).ptr};
    AG_APPEND(s->arena, s->survey, found);
    s->survey.size += found.size;
    free(path);
}

ag_survey ag_store_dir_survey(const ag_store_dir *shelf, ag_arena *arena)
{
    surveyor s = {shelf, arena};
    ag_error err;
    ag_source_list(shelf->stores, survey_entry, &s, &err);
    AG_SORT(s.survey, ag_compare_i64s);
    return s.survey;
}

bool ag_store_dir_is_half_full(const ag_store_dir *shelf)
{
    ag_arena arena = {0};
    int64_t size = ag_store_dir_survey(shelf, &arena).size;
    ag_arena_free(&arena);
    return size >= shelf->quota / 2;
}

static bool remove_unless_held(const char *path)
{
    int lock = ag_lock_directory(path, LOCK_EX | LOCK_NB);
    if (lock < 0)
        return false;
    ag_remove_tree(path);
    close(lock);
    return true;
}

void ag_store_dir_retire(ag_store_dir *shelf, const char *path)
{
    char *draft = ag_store_dir_new_draft_path(shelf);
    if (!rename(path, draft) && unlink(draft))
        remove_unless_held(draft);
    free(draft);
}

bool ag_store_dir_evict(ag_store_dir *shelf, const char *name)
{
    if (shelf->let_go)
        shelf->let_go(shelf->context, name);
    char *path = ag_format("%s/%s", shelf->stores, name), *draft = ag_store_dir_new_draft_path(shelf);
    int lock = ag_lock_directory(path, LOCK_EX | LOCK_NB);
    if (lock >= 0) {
        ag_remove_tree(rename(path, draft) ? path : draft); /* a full disk may refuse the rename */
        close(lock);
    }
    free(path);
    free(draft);
    return lock >= 0;
}

typedef struct {
    ag_store_dir *shelf;
    size_t count;
} sweeper;

static void sweep_entry(const ag_source_entry *entry, void *context)
{
    sweeper *s = context;
    char *path = ag_format("%s/%s", s->shelf->drafts, entry->name);
    s->count += ag_str_starts(ag_str_of(entry->name), AG_DRAFT_PREFIX) && remove_unless_held(path);
    free(path);
}

size_t ag_store_dir_sweep(ag_store_dir *shelf)
{
    sweeper s = {shelf};
    ag_error err;
    ag_source_list(shelf->drafts, sweep_entry, &s, &err);
    return s.count;
}

/* Goes through the oldest `count` until the survey's size has fallen to `size`. */
static size_t evict_down_to(ag_store_dir *shelf, ag_survey *survey, size_t count, int64_t size)
{
    size_t evicted = 0;
    for (size_t i = 0; i < count && survey->size > size; i++)
        if (ag_store_dir_evict(shelf, survey->items[i].name)) {
            survey->size -= survey->items[i].size;
            evicted++;
        }
    return evicted;
}

size_t ag_store_dir_trim(ag_store_dir *shelf)
{
    ag_arena arena = {0};
    shelf->may_exceed_quota = false;
    ag_survey survey = ag_store_dir_survey(shelf, &arena);
    size_t evicted = evict_down_to(shelf, &survey, survey.count ? survey.count - 1 : 0, shelf->quota);
    if (survey.size > shelf->quota && survey.count - evicted > 1)
        shelf->may_exceed_quota = true;
    ag_arena_free(&arena);
    return evicted;
}

/* By another process, perhaps. */
static bool has_changed(ag_store_dir *shelf)
{
    ag_source_entry entry;
    ag_error err;
    if (!ag_source_stat(shelf->stores, &entry, &err) || entry.modified == shelf->surveyed_time)
        return false;
    shelf->surveyed_time = entry.modified;
    return true;
}

void ag_store_dir_tend(ag_store_dir *shelf)
{
    if (pthread_mutex_trylock(&shelf->tidying))
        return;
    int64_t start = ag_monotonic();
    if (start >= shelf->next_survey && (has_changed(shelf) || shelf->may_exceed_quota)) {
        ag_store_dir_trim(shelf);
        shelf->next_survey = start + (ag_monotonic() - start) * SURVEY_SHARE;
    }
    if (start >= shelf->next_sweep) {
        ag_store_dir_sweep(shelf);
        shelf->next_sweep = start + SWEEP_INTERVAL;
    }
    pthread_mutex_unlock(&shelf->tidying);
}

bool ag_store_dir_make_room(ag_store_dir *shelf, int64_t size)
{
    ag_arena arena = {0};
    size_t removed = ag_store_dir_sweep(shelf);
    ag_survey survey = ag_store_dir_survey(shelf, &arena);
    removed += evict_down_to(shelf, &survey, survey.count, survey.size - size);
    ag_arena_free(&arena);
    return removed;
}
