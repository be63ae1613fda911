#include "catalog/listing/walk.h"

#include "base/clock.h"
#include "catalog/listing/liveness.h"
#include "catalog/listing/walk_remote.h"
#include "catalog/savepoint/directory.h"
#include "replay/log.h"

enum {
    LOGS_PER_TURN = 4000,
    LARGE_DIRECTORY = 64 << 10, /* bytes of entries: too many to be one log's, and to list twice */
    SETTLED_MILLIS = 2000,      /* file times are coarse: only one this old is sure to move with the next change */
};

typedef struct {
    ag_walker *walker;
    uint64_t turns;
    int64_t settled_before; /* nanoseconds */
    ag_changed_paths *changed;
    ag_arena arena;
    ag_str_list directories; /* to be listed, in turn */
    ag_map seen;             /* the same, so that a link cannot lead in circles */
    ag_map plain_directories;
    ag_str_list closed; /* directories that cannot be listed now; what was known of them stays */
    ag_buf path;
    size_t directory_length;
    ag_error *outcomes; /* of each log directory */
} walk;

static void note_change(ag_changed_paths *changed, const char *path, int64_t modified)
{
    AG_PUSH(*changed, (ag_changed_path){modified, ag_strdup(path)});
}

static void note_failure(walk *w, const char *path, const ag_error *err)
{
    ag_paths roots = ag_listing_options(w->walker->listing)->log_directories;
    for (size_t i = 0; i < roots.count; i++)
        if (!strcmp(roots.items[i], path))
            w->outcomes[i] = *err;
    if (err->code == AG_NOT_FOUND)
        return;
    ag_listing_mark(w->walker->listing, ag_str_of(path));
    note_change(w->changed, path, 0);
    AG_APPEND(&w->arena, w->closed, ag_arena_printf(&w->arena, "%s/", path));
}

/* Returns its canonical path, or an absent text if the walk has been there. */
static ag_str claim_directory(walk *w, const char *path)
{
    ag_error err;
    char *resolved = ag_source_resolve(path, &err);
    ag_str canonical = ag_arena_str(&w->arena, ag_str_of(resolved ? resolved : path));
    free(resolved);
    return ag_map_put(&w->seen, canonical)->number++ ? AG_NO_STR : canonical;
}

static void enter(walk *w, const char *path)
{
    ag_str directory = claim_directory(w, path);
    if (directory.ptr)
        AG_APPEND(&w->arena, w->directories, directory);
}

static bool is_at_rest(const ag_listed_path *known, const ag_source_entry *entry)
{
    return known && known->entry_time == entry->modified && known->stamp != AG_NONE && known->logs.count == 1 &&
           ag_log_is_complete(&known->logs.items[0]);
}

/* Looking into a directory costs ten times its entry. Returns whether there is no need to. */
static bool settle_from_outside(walk *w, ag_str path, const ag_source_entry *entry)
{
    const ag_listed_path *known = ag_listing_path(w->walker->listing, path);
    if (!known && ag_log_name_is_rolling(entry->name)) {
        note_change(w->changed, path.ptr, entry->modified);
        return true;
    }
    bool has_turn = (ag_stable_hash(path, 0) + w->walker->turn) % w->turns == 0;
    return !has_turn && is_at_rest(known, entry) && ag_listing_mark(w->walker->listing, path);
}

/* Returns whether it is a directory that is no log. */
static bool look_at(walk *w, ag_str path, const ag_source_entry *entry)
{
    int64_t key = entry->is_directory ? (int64_t)ag_stable_hash(path, (uint64_t)entry->modified) : 0;
    ag_log_stamp stamp = {0};
    ag_error err;
    if (entry->is_directory && settle_from_outside(w, path, entry))
        return false;
    bool is_known_plain = entry->is_directory && ag_map_find_id(&w->walker->plain_directories, key);
    if (!is_known_plain && !ag_log_stamp_at(path.ptr, entry, &stamp, &err)) {
        note_failure(w, path.ptr, &err);
        return false;
    }
    if (!stamp.is_log) {
        if (entry->modified < w->settled_before)
            ag_map_put_id(&w->plain_directories, key);
        return entry->is_directory;
    }
    const ag_listed_path *known = ag_listing_mark(w->walker->listing, path);
    if (!known || known->stamp != (int64_t)stamp.value)
        note_change(w->changed, path.ptr, stamp.modified);
    return false;
}

static void visit_entry(const ag_source_entry *entry, void *context)
{
    walk *w = context;
    if (ag_log_name_is_ignored(entry->name))
        return;
    w->path.len = w->directory_length;
    ag_buf_add(&w->path, entry->name, strlen(entry->name) + 1);
    if (look_at(w, (ag_str){w->path.data, w->path.len - 1}, entry) && ag_listing_options(w->walker->listing)->recursive)
        enter(w, w->path.data);
}

static void list_directory(walk *w, ag_str directory)
{
    ag_error err;
    w->path.len = 0;
    ag_buf_printf(&w->path, "%s%s", directory.ptr, ag_str_ends(directory, "/") ? "" : "/");
    w->directory_length = w->path.len;
    if (!ag_source_list(directory.ptr, visit_entry, w, &err))
        note_failure(w, directory.ptr, &err);
}

static void count_entry(const ag_source_entry *entry, void *count)
{
    *(size_t *)count += !ag_log_name_is_ignored(entry->name);
}

/* A directory that the user names is itself a log only if it holds nothing else. */
static bool is_one_log(walk *w, const char *path, const ag_source_entry *entry)
{
    ag_logs logs;
    ag_error err;
    size_t count = 0;
    if (!entry->is_directory || ag_listing_options(w->walker->listing)->single_log)
        return true;
    return entry->size < LARGE_DIRECTORY && ag_logs_at(path, &w->arena, &logs, &err) && logs.count == 1 &&
           ag_source_list(path, count_entry, &count, &err) && count == logs.items[0].all.count;
}

static void start_at(walk *w, const char *path)
{
    ag_source_entry entry;
    ag_error err;
    if (!ag_source_stat(path, &entry, &err))
        note_failure(w, path, &err);
    else if (!is_one_log(w, path, &entry) || look_at(w, ag_str_of(path), &entry))
        enter(w, path);
}

static ag_str_list find_gone(walk *w, ag_arena *arena)
{
    ag_str_list gone = {0}, unmarked = ag_listing_take_unmarked(w->walker->listing, arena);
    AG_EACH (path, unmarked) {
        bool is_out_of_sight = false;
        AG_EACH (directory, w->closed)
            is_out_of_sight |= ag_str_starts(*path, directory->ptr);
        if (!is_out_of_sight)
            AG_APPEND(arena, gone, *path);
    }
    return gone;
}

static uint64_t hash_root_times(const ag_walker *walker)
{
    uint64_t hash = 0;
    ag_source_entry entry;
    ag_error err;
    AG_EACH (path, ag_listing_options(walker->listing)->log_directories)
        if (!ag_source_is_remote(*path) && ag_source_stat(*path, &entry, &err))
            hash = ag_stable_hash((ag_str){(const char *)&entry.modified, sizeof entry.modified}, hash);
    return hash;
}

bool ag_walk_is_behind(const ag_walker *walker)
{
    return hash_root_times(walker) != walker->root_times;
}

ag_str_list ag_walk(ag_walker *walker, ag_changed_paths *changed, ag_arena *arena)
{
    const ag_catalog_options *options = ag_listing_options(walker->listing);
    const ag_view *view = ag_listing_view(walker->listing);
    walk w = {walker, 1 + view->count / LOGS_PER_TURN, (ag_now() - SETTLED_MILLIS) * 1000000, changed};
    walker->turn++;
    w.outcomes = AG_ARENA_NEW(&w.arena, ag_error, options->log_directories.count);
    ag_walk_remote(walker, changed, &w.arena, &w.closed);
    int64_t start = ag_monotonic();
    walker->root_times = hash_root_times(walker);
    AG_EACH (path, options->log_directories)
        if (!ag_source_is_remote(*path))
            start_at(&w, *path);
    claim_directory(&w, options->store_directory); /* our own files may lie among the logs */
    claim_directory(&w, options->data_directory);
    AG_EACH (home, options->savepoint_homes)
        claim_directory(&w, *home);
    ag_paths restored = ag_restored_directories(options->savepoint_homes, &w.arena);
    AG_EACH (path, restored)
        enter(&w, *path);
    for (size_t i = 0; i < w.directories.count; i++)
        list_directory(&w, w.directories.items[i]);
    for (size_t i = 0; walker->roots && i < options->log_directories.count; i++)
        if (!ag_source_is_remote(options->log_directories.items[i]))
            ag_roots_note_scan(walker->roots, i, ag_monotonic() - start, &w.outcomes[i]);
    ag_listing_release(walker->listing, view);
    ag_str_list gone = find_gone(&w, arena);
    ag_map_free(&walker->plain_directories);
    walker->plain_directories = w.plain_directories;
    ag_map_free(&w.seen);
    ag_buf_free(&w.path);
    ag_arena_free(&w.arena);
    return gone;
}

static bool look_at_running(ag_listing *listing, ag_str path, ag_changed_paths *changed)
{
    const ag_listed_path *known = ag_listing_path(listing, path);
    ag_source_entry entry;
    ag_log_stamp stamp;
    ag_error err;
    if (!ag_source_stat(path.ptr, &entry, &err) || !ag_log_stamp_at(path.ptr, &entry, &stamp, &err))
        return err.code != AG_NOT_FOUND;
    if (known && known->stamp != (int64_t)stamp.value)
        note_change(changed, path.ptr, stamp.modified);
    return true;
}

bool ag_walk_running(ag_walker *walker, ag_changed_paths *changed)
{
    const ag_view *view = ag_listing_view(walker->listing);
    int64_t abandoned_before = ag_abandoned_before(walker->listing);
    bool are_all_there = true;
    for (size_t i = view->count; i-- && view->items[i]->end_time < 0;) { /* they come last */
        const ag_listed_log *log = view->items[i]->logs[0];
        if (ag_log_is_growing(log, abandoned_before) && !ag_source_is_remote(log->path.ptr))
            are_all_there &= look_at_running(walker->listing, log->path, changed);
    }
    ag_listing_release(walker->listing, view);
    return are_all_there;
}

void ag_walker_free(ag_walker *walker)
{
    ag_map_free(&walker->plain_directories);
    ag_map_free(&walker->root_kinds);
    ag_map_free(&walker->setbacks);
}
