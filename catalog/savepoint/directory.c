#include "catalog/savepoint/directory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/map.h"
#include "catalog/core/directories.h"
#include "source/source.h"

#define DRAFTS "drafts"
#define RESTORED "restored"

static const char *join(ag_arena *arena, const char *directory, const char *name)
{
    return ag_arena_printf(arena, "%s/%s", directory, name).ptr;
}

/* Keys are part of the format: this rule cannot change. */
const char *ag_savepoint_key(ag_str app_id, ag_arena *arena)
{
    return ag_arena_str(arena, ag_str_of(ag_directory_name_of(app_id, ag_stable_hash(app_id, 0)).text)).ptr;
}

/* 20240601-181500123-9f86d081: ids sort by age. */
static const char *new_id(int64_t created, ag_arena *arena)
{
    char date[AG_DATE_SIZE], digits[AG_DATE_SIZE] = {0};
    size_t length = ag_date_format(date, created), count = 0;
    for (size_t i = 0; i < length; i++)
        if (isdigit((unsigned char)date[i]))
            digits[count++] = date[i];
    return ag_arena_printf(arena, "%.8s-%s-%08" PRIx32, digits, digits + 8, (uint32_t)ag_random()).ptr;
}

typedef struct {
    ag_arena *arena;
    ag_paths names;
} gathering;

static void gather_directory(const ag_source_entry *entry, void *context)
{
    gathering *found = context;
    if (entry->is_directory && entry->name[0] != '.')
        AG_APPEND(found->arena, found->names, ag_arena_str(found->arena, ag_str_of(entry->name)).ptr);
}

/* A directory that is not there has none. */
static bool list_directories(const char *path, ag_arena *arena, ag_paths *names, ag_error *err)
{
    gathering found = {arena};
    ag_error failure = {0};
    if (!ag_source_list(path, gather_directory, &found, &failure) && failure.code != AG_NOT_FOUND)
        return ag_fail(err, failure.code, "%s", failure.message);
    *names = found.names;
    return true;
}

static bool add_places(const char *home, const char *key, ag_arena *arena, ag_savepoint_places *places, ag_error *err)
{
    const char *directory = join(arena, home, key);
    ag_paths ids = {0};
    if (!list_directories(directory, arena, &ids, err))
        return false;
    AG_EACH (id, ids)
        AG_APPEND(arena, *places, (ag_savepoint_place){home, key, *id, join(arena, directory, *id)});
    return true;
}

static int compare_ages(const void *a, const void *b)
{
    return strcmp(((const ag_savepoint_place *)b)->id, ((const ag_savepoint_place *)a)->id);
}

bool ag_savepoint_places_of(ag_paths homes, ag_str app_id, ag_arena *arena, ag_savepoint_places *places, ag_error *err)
{
    *places = (ag_savepoint_places){0};
    AG_EACH (home, homes) {
        ag_paths keys = {0};
        if (app_id.ptr)
            AG_APPEND(arena, keys, ag_savepoint_key(app_id, arena));
        else if (!list_directories(*home, arena, &keys, err))
            return false;
        AG_EACH (key, keys)
            if (strchr(*key, '.') && !add_places(*home, *key, arena, places, err))
                return false;
    }
    AG_SORT(*places, compare_ages);
    return true;
}

bool ag_place_of_copy(const char *path, ag_arena *arena, ag_savepoint_place *place)
{
    enum { FILE_NAME, LOGS, ID, KEY, PART_COUNT };
    const char *parts[PART_COUNT];
    char *home = (char *)ag_arena_str(arena, ag_str_of(path)).ptr;
    for (size_t i = 0; i < PART_COUNT; i++) {
        char *slash = strrchr(home, '/');
        if (!slash)
            return false;
        *slash = '\0';
        parts[i] = slash + 1;
    }
    *place = (ag_savepoint_place){home, parts[KEY], parts[ID], join(arena, join(arena, home, parts[KEY]), parts[ID])};
    return !strcmp(parts[LOGS], AG_SAVEPOINT_LOGS) && ag_is_directory_name(parts[KEY]);
}

ag_paths ag_restored_directories(ag_paths homes, ag_arena *arena)
{
    ag_paths directories = {0};
    AG_EACH (home, homes) {
        const char *links = join(arena, *home, RESTORED);
        ag_paths keys = {0};
        list_directories(links, arena, &keys, &(ag_error){0}); /* Listing savepoints reports a failure. */
        AG_EACH (key, keys)
            AG_APPEND(arena, directories, join(arena, links, *key));
    }
    return directories;
}

static const char *link_path(const ag_savepoint_place *place, ag_arena *arena)
{
    return ag_arena_printf(arena, "%s/" RESTORED "/%s", place->home, place->key).ptr;
}

/* Relative, so that the home can be moved. */
static ag_str link_target(const ag_savepoint_place *place, ag_arena *arena)
{
    return ag_arena_printf(arena, "../%s/%s/" AG_SAVEPOINT_LOGS, place->key, place->id);
}

bool ag_place_is_restored(const ag_savepoint_place *place)
{
    ag_arena arena = {0};
    char target[PATH_MAX];
    ssize_t length = readlink(link_path(place, &arena), target, sizeof target);
    bool is_restored = length > 0 && ag_str_eq((ag_str){target, (size_t)length}, link_target(place, &arena));
    ag_arena_free(&arena);
    return is_restored;
}

static void remove_idle_drafts(const char *drafts)
{
    ag_arena arena = {0};
    ag_paths names = {0};
    list_directories(drafts, &arena, &names, &(ag_error){0});
    AG_EACH (name, names)
        ag_remove_unless_locked(join(&arena, drafts, *name));
    ag_arena_free(&arena);
}

void ag_savepoint_sweep(const char *home)
{
    char *drafts = ag_format("%s/" DRAFTS, home);
    int lock = ag_lock_directory(drafts, LOCK_EX | LOCK_NB);
    if (lock >= 0) {
        remove_idle_drafts(drafts);
        close(lock);
    }
    free(drafts);
}

/* Returns the descriptor that holds the lock, or -1. Every change begins by clearing what a crash has left. */
static int lock_home(const char *home, ag_arena *arena, ag_error *err)
{
    const char *drafts = join(arena, home, DRAFTS);
    if (!ag_make_directory(drafts, err))
        return -1;
    int lock = ag_lock_directory(drafts, LOCK_EX);
    if (lock < 0)
        ag_fail_errno(err, "cannot lock %s", drafts);
    else
        remove_idle_drafts(drafts);
    return lock;
}

static const char *new_draft_path(const char *home, ag_arena *arena)
{
    return ag_arena_printf(arena, "%s/" DRAFTS "/%016" PRIx64, home, ag_random()).ptr;
}

/* The directories above may be new too. Those beyond the user's reach are not. */
static bool sync_upwards(const char *directory, ag_error *err)
{
    if (!ag_sync_directory(directory, err))
        return false;
    char *copy = ag_strdup(directory);
    for (char *above = copy; strcmp(above, "/") != 0 && strcmp(above, ".") != 0;)
        ag_sync_directory(above = dirname(above), &(ag_error){0});
    free(copy);
    return true;
}

typedef bool change(const ag_savepoint_place *place, ag_arena *arena, ag_error *err);

static bool under_lock(change *make, const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    int lock = lock_home(place->home, arena, err);
    if (lock < 0)
        return false;
    bool is_made = access(place->path, F_OK)
                       ? ag_fail(err, AG_NOT_FOUND, "the savepoint %s has been disposed of", place->id)
                       : make(place, arena, err);
    close(lock);
    return is_made;
}

static bool make_link(const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    const char *links = join(arena, place->home, RESTORED), *new_link = join(arena, links, ".new");
    if (!ag_make_directory(links, err))
        return false;
    unlink(new_link);
    if (symlink(link_target(place, arena).ptr, new_link) || rename(new_link, link_path(place, arena)))
        return ag_fail_errno(err, "cannot make a link in %s", links);
    return sync_upwards(links, err);
}

static bool remove_link(const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    if (!ag_place_is_restored(place))
        return true;
    const char *path = link_path(place, arena);
    if (unlink(path))
        return ag_fail_errno(err, "cannot remove %s", path);
    return ag_sync_directory(join(arena, place->home, RESTORED), err);
}

static bool remove_directory(const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    if (!remove_link(place, arena, err))
        return false;
    const char *siblings = join(arena, place->home, place->key), *removed = new_draft_path(place->home, arena);
    if (rename(place->path, removed)) {
        if (errno != ENOSPC && errno != EDQUOT)
            return ag_fail_errno(err, "cannot remove %s", place->path);
        removed = place->path; /* A full disk must not prevent making room. */
    }
    if (!ag_sync_directory(siblings, err))
        return false;
    ag_remove_tree(removed);
    rmdir(siblings); /* This only succeeds after the last savepoint. */
    return true;
}

bool ag_place_restore(const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    return under_lock(make_link, place, arena, err);
}

bool ag_place_withdraw(const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    return under_lock(remove_link, place, arena, err);
}

bool ag_place_remove(const ag_savepoint_place *place, ag_arena *arena, ag_error *err)
{
    return under_lock(remove_directory, place, arena, err);
}

bool ag_savepoint_draft_begin(ag_savepoint_draft *draft, const char *home, ag_arena *arena, ag_error *err)
{
    *draft = (ag_savepoint_draft){home, .lock = -1};
    int lock = lock_home(home, arena, err);
    if (lock < 0)
        return false;
    draft->path = new_draft_path(home, arena);
    bool is_begun = ag_make_directory(join(arena, draft->path, AG_SAVEPOINT_LOGS), err);
    if (is_begun && (draft->lock = ag_lock_directory(draft->path, LOCK_EX)) < 0)
        is_begun = ag_fail_errno(err, "cannot lock %s", draft->path);
    close(lock);
    return is_begun;
}

static bool move_into_place(ag_savepoint_draft *draft, const char *siblings, const char *path, ag_error *err)
{
    if (!ag_make_directory(siblings, err))
        return false;
    if (rename(draft->path, path))
        return ag_fail_errno(err, "cannot move a savepoint to %s", path);
    draft->path = NULL;
    return sync_upwards(siblings, err);
}

bool ag_savepoint_draft_publish(ag_savepoint_draft *draft, ag_str app_id, int64_t created, ag_arena *arena,
                                ag_savepoint_place *place, ag_error *err)
{
    *place = (ag_savepoint_place){draft->home, ag_savepoint_key(app_id, arena), new_id(created, arena)};
    const char *siblings = join(arena, place->home, place->key);
    place->path = join(arena, siblings, place->id);
    if (!ag_sync_directory(join(arena, draft->path, AG_SAVEPOINT_LOGS), err) || !ag_sync_directory(draft->path, err))
        return false;
    int lock = lock_home(draft->home, arena, err);
    if (lock < 0)
        return false;
    bool is_moved = move_into_place(draft, siblings, place->path, err);
    close(lock);
    return is_moved;
}

void ag_savepoint_draft_end(ag_savepoint_draft *draft)
{
    if (draft->path)
        ag_remove_tree(draft->path);
    if (draft->lock >= 0)
        close(draft->lock);
}
