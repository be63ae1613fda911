/* A file is compared by its entry. A directory is compared by its files, which a flat listing of an object store brings
 * along. Otherwise they take a listing of their own, so a new directory is left to the examiners, who work in parallel,
 * and the directories of complete logs take turns. */
#include "catalog/listing/walk.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/listing/liveness.h"
#include "catalog/listing/log_sources.h"
#include "replay/log.h"
#include "source/remote.h"
#include "source/wildcard.h"

enum {
    CHEAP_LOOKS_PER_WALK = 4000,
    COSTLY_LOOKS_PER_WALK = 16,
    MAX_RETRY_INTERVAL = 64, /* walks */
    SETTLED_MILLIS = 2000,   /* File times are coarse: only one this old is sure to move with the next change. */
};

typedef struct {
    ag_walker *walker;
    ag_listing *listing;
    ag_changed_paths *changed;
    ag_arena arena;
    bool is_recursive;
    uint64_t cheap_turns, costly_turns, stale_turns;
    ag_str_list wanted;     /* How the names of the logs begin that are looked for where there is no scan. */
    int64_t settled_before; /* nanoseconds */
    ag_map seen;            /* Canonical paths of directories, so that a link cannot lead in circles. */
    ag_str_list unreadable; /* The listing keeps what it has below these directories. */
    ag_map plain_directories, retries;

    /* These belong to the present root. */
    ag_source_traits traits;
    const char *root;
    ag_str_list queue;
    ag_error outcome;
} walk;

typedef struct {
    walk *w;
    const char *path;
    ag_source_entry *root; /* For a root, this gathers the files that would make the root itself a log. */
    bool holds_others;
} folder;

/* The path, the entry, its children and their names share one allocation. */
static ag_changed_path copy_with_entry(const char *path, const ag_source_entry *entry, int64_t modified)
{
    size_t path_room = (strlen(path) + sizeof(int64_t)) & ~(sizeof(int64_t) - 1), count = entry->children.count;
    size_t size = path_room + (count + 1) * (sizeof *entry + 1) + strlen(entry->name);
    AG_EACH (child, entry->children)
        size += strlen(child->name);
    char *memory = memcpy(ag_alloc(size), path, strlen(path) + 1);
    ag_source_entry *copies = (ag_source_entry *)(memory + path_room);
    char *names = (char *)(copies + 1 + count);
    for (size_t i = 0; i <= count; i++) {
        const ag_source_entry *original = i ? &entry->children.items[i - 1] : entry;
        copies[i] = *original;
        copies[i].name = names;
        copies[i].children.items = i ? NULL : copies + 1;
        copies[i].children.count = i ? 0 : count;
        names = stpcpy(names, original->name) + 1;
    }
    return (ag_changed_path){modified, memory, copies};
}

static void note_change(walk *w, const char *path, const ag_source_entry *entry, int64_t modified)
{
    AG_PUSH(*w->changed, entry && w->traits.has_costly_requests ? copy_with_entry(path, entry, modified)
                                                                : (ag_changed_path){modified, ag_strdup(path)});
}

static bool is_due_for_retry(walk *w, const char *path, uint64_t stamp);

/* An outage is the whole root's problem. Any other failure is the path's own, which its examination will record. */
static void note_failure(walk *w, const char *path, const ag_error *err)
{
    if (err->code == AG_NOT_FOUND)
        return;
    bool is_own = err->is_denied && strcmp(path, w->root) != 0 && ag_location_holds(w->root, path);
    if (w->traits.has_outages && !is_own)
        w->outcome = *err;
    else if (!w->traits.has_outages || is_due_for_retry(w, path, 0))
        note_change(w, path, NULL, 0);
    ag_listing_mark(w->listing, ag_str_of(path));
    AG_APPEND(&w->arena, w->unreadable, ag_arena_printf(&w->arena, "%s/", path));
}

/* Returns the canonical path, or an absent text if the walk has been there. */
static ag_str claim_directory(walk *w, const char *path)
{
    char *resolved = ag_source_resolve(path, &(ag_error){0});
    ag_str canonical = ag_arena_str(&w->arena, ag_str_of(resolved ? resolved : path));
    free(resolved);
    return ag_map_put(&w->seen, canonical)->number++ ? AG_NO_STR : canonical;
}

static void enqueue(walk *w, const char *path)
{
    ag_str directory = claim_directory(w, path);
    if (directory.ptr)
        AG_APPEND(&w->arena, w->queue, directory);
}

/* A log that stays unreadable, such as an archived one, is retried with exponential backoff until it changes. */
static bool is_due_for_retry(walk *w, const char *path, uint64_t stamp)
{
    int64_t key = (int64_t)ag_stable_hash(ag_str_of(path), stamp);
    const ag_map_entry *before = ag_map_find_id(&w->walker->retries, key);
    int64_t walks = ag_map_put_id(&w->retries, key)->number = before ? before->number + 1 : 1;
    return !(walks & (walks - 1)) || walks % MAX_RETRY_INTERVAL == 0;
}

/* Returns whether this walk need not list a directory that has come without its files. */
static bool skip_directory(walk *w, const char *path, const ag_source_entry *entry)
{
    bool is_costly = w->traits.has_costly_requests;
    const ag_listed_path *known = ag_listing_path(w->listing, ag_str_of(path));
    if (!known) {
        bool is_for_examiners = ag_log_name_is_rolling(entry->name) || (is_costly && !w->is_recursive);
        if (is_for_examiners)
            note_change(w, path, entry, entry->modified);
        return is_for_examiners;
    }
    uint64_t turn = ag_stable_hash(ag_str_of(path), 0) + w->walker->walks;
    if (is_costly && known->logs.count &&
        ag_liveness_of(known->logs.items, ag_abandoned_before(w->listing)) == AG_LOG_ABANDONED) {
        w->walker->stale_directories++;
        bool is_first = w->walker->walks == 1;
        if (is_first) /* It may have grown while nobody looked, which the examiners find out in parallel. */
            note_change(w, path, entry, entry->modified);
        return (is_first || (known->entry_time == entry->modified && turn % w->stale_turns)) &&
               ag_listing_mark(w->listing, ag_str_of(path));
    }
    w->walker->costly_directories += is_costly;
    bool has_ended = known->logs.count ? ag_log_is_complete(known->logs.items) : is_costly && !known->stamp;
    return has_ended && known->entry_time == entry->modified && known->stamp != AG_NONE &&
           turn % (is_costly ? w->costly_turns : w->cheap_turns) && ag_listing_mark(w->listing, ag_str_of(path));
}

/* A directory that was not a log at the last walk is still none if its time can be trusted and has not changed. */
static bool take_stamp(walk *w, const char *path, const ag_source_entry *entry, ag_log_stamp *stamp, ag_error *err)
{
    if (!entry->is_directory || !w->traits.is_file_system)
        return ag_log_stamp_at(path, entry, stamp, err);
    int64_t key = (int64_t)ag_stable_hash(ag_str_of(path), (uint64_t)entry->modified);
    if (!ag_map_find_id(&w->walker->plain_directories, key) && !ag_log_stamp_at(path, entry, stamp, err))
        return false;
    if (!stamp->is_log && entry->modified < w->settled_before)
        ag_map_put_id(&w->plain_directories, key);
    return true;
}

static void on_entry(const ag_source_entry *entry, void *context);

static void look_at(walk *w, const char *path, const ag_source_entry *entry)
{
    bool is_costly = w->traits.has_costly_requests;
    ag_log_stamp stamp = {0};
    ag_error err;
    if (entry->is_directory && !entry->children.count && skip_directory(w, path, entry))
        return;
    if (!take_stamp(w, path, entry, &stamp, &err)) {
        note_failure(w, path, &err);
    } else if (!stamp.is_log && w->is_recursive) {
        if (!entry->children.count)
            enqueue(w, path);
        AG_EACH (child, entry->children)
            on_entry(child, &(folder){w, path});
    } else if (stamp.is_log || is_costly) { /* The listing also remembers what it was costly to find to be no log. */
        const ag_listed_path *known = ag_listing_mark(w->listing, ag_str_of(path));
        bool has_changed = !known || known->stamp != (int64_t)stamp.value ||
                           (is_costly && entry->is_directory && known->entry_time != entry->modified);
        bool has_failed = is_costly && known && known->stamp == AG_NONE;
        if (has_failed ? is_due_for_retry(w, path, stamp.value) : has_changed)
            note_change(w, path, entry, stamp.modified);
    }
}

/* Outside a file system, an empty file may be the marker of a directory of that name. */
static bool is_file(const walk *w, const ag_source_entry *entry)
{
    return !entry->is_directory && (entry->size || entry->is_unmeasured || w->traits.is_file_system);
}

static void look_at_child(const folder *parent, const ag_source_entry *entry)
{
    if (!entry->is_directory && !is_file(parent->w, entry))
        return;
    char *path = ag_format("%s/%s", ag_str_is(ag_str_of(parent->path), "/") ? "" : parent->path, entry->name);
    look_at(parent->w, path, entry);
    free(path);
}

static void on_entry(const ag_source_entry *entry, void *context)
{
    folder *parent = context;
    if (ag_log_name_is_ignored(entry->name))
        return;
    if (parent->root && !entry->is_directory && ag_log_name_is_part(entry->name)) {
        ag_source_entry part = *entry;
        part.name = ag_arena_str(&parent->w->arena, ag_str_of(entry->name)).ptr;
        AG_APPEND(&parent->w->arena, parent->root->children, part);
        return;
    }
    parent->holds_others = true;
    look_at_child(parent, entry);
}

static bool list_folder(folder *listed, ag_error *err)
{
    if (ag_source_list_deep(listed->path, listed->w->is_recursive ? "" : AG_ROLLING_PREFIX, on_entry, listed, err))
        return true;
    note_failure(listed->w, listed->path, err);
    return false;
}

static void list_queued(walk *w)
{
    for (size_t i = 0; i < w->queue.count; i++)
        list_folder(&(folder){w, w->queue.items[i].ptr}, &(ag_error){0});
    w->queue.count = 0;
}

static void on_match(const char *path, const ag_source_entry *directory, const ag_error *failure, void *context)
{
    walk *w = context;
    if (failure)
        note_failure(w, path, failure);
    else if (ag_log_name_is_rolling(directory->name))
        look_at(w, path, directory);
    else if (!ag_map_put(&w->seen, ag_arena_str(&w->arena, ag_str_of(path)))->number++)
        AG_EACH (child, directory->children)
            on_entry(child, &(folder){w, path});
}

/* After the id, a log's name has only an attempt's number and suffixes. A mere beginning of ids finds nothing. */
static bool is_wanted(const walk *w, const char *name)
{
    name += ag_log_name_is_rolling(name) ? strlen(AG_ROLLING_PREFIX) : 0;
    AG_EACH (id, w->wanted) {
        if (!ag_str_starts(ag_str_of(name), id->ptr))
            continue;
        const char *rest = name + id->len;
        if (rest[0] == '_' && ag_is_one_of(rest[1], "123456789"))
            rest += ag_is_digit(rest[2]) ? 3 : 2;
        if (!*rest || *rest == '.')
            return true;
    }
    return false;
}

static void on_lookup(const char *path, const ag_source_entry *directory, const ag_error *failure, void *context)
{
    walk *w = context;
    if (failure)
        note_failure(w, path, failure);
    AG_EACH (child, directory->children)
        if (is_wanted(w, child->name))
            on_entry(child, &(folder){w, path});
}

/* Spark changes these characters of an id in its log's name. */
static void add_wanted(walk *w, ag_str id)
{
    if (!id.len)
        return;
    char *name = (char *)ag_arena_str(&w->arena, id).ptr;
    for (char *at = name; *at; at++)
        *at = (char)(strchr(" :/", *at) ? '-' : strchr(".${}'\"", *at) ? '_' : tolower((unsigned char)*at));
    AG_EACH (earlier, w->wanted)
        if (ag_str_is(*earlier, name))
            return;
    AG_APPEND(&w->arena, w->wanted, ag_str_of(name));
}

/* A running application that was asked for once is followed from then on. */
static void choose_wanted(walk *w, const ag_view *view)
{
    AG_EACH (id, w->walker->wanted)
        add_wanted(w, *id);
    for (size_t i = view->count; i-- && view->items[i]->end_time < 0;) {
        const ag_listed_log *log = view->items[i]->logs[0];
        if (ag_is_on_demand(log->path.ptr) && ag_liveness_of(log, ag_abandoned_before(w->listing)) != AG_LOG_ABANDONED)
            add_wanted(w, log->head.app_id);
    }
}

static void look_up_wanted(walk *w, const char *root)
{
    AG_EACH (id, w->wanted) {
        ag_list_matches(root, ag_source_list_prefixed, id->ptr, on_lookup, w);
        ag_list_matches(root, ag_source_list_prefixed, ag_arena_printf(&w->arena, AG_ROLLING_PREFIX "%s", id->ptr).ptr,
                        on_lookup, w);
    }
}

/* A root may be one log: a file, or a directory that holds nothing but a log's files. */
static bool walk_root(walk *w, const char *root, const char *path, ag_error *err)
{
    ag_source_entry self = {0};
    bool is_asked = !ag_map_find(&w->walker->directory_roots, ag_str_of(root));
    bool exists = is_asked && ag_source_stat(path, &self, err);
    if (exists && is_file(w, &self)) {
        look_at(w, path, &self);
        return true;
    }
    if (is_asked && !exists && (w->traits.is_file_system || err->code != AG_NOT_FOUND)) {
        note_failure(w, path, err);
        return false;
    }
    if (w->traits.has_costly_requests)
        ag_map_put(&w->walker->directory_roots, ag_str_of(root));
    self = (ag_source_entry){strrchr(path, '/') + 1, true, .modified = w->traits.is_file_system ? self.modified : 0};
    folder listed = {w, path, &self};
    ag_log_stamp stamp;
    if (!list_folder(&listed, err))
        return false;
    if (self.children.count && !listed.holds_others && ag_log_stamp_at(path, &self, &stamp, err) && stamp.is_log)
        look_at(w, path, &self);
    else
        AG_EACH (part, self.children)
            look_at_child(&listed, part);
    if (is_asked && !w->traits.is_file_system && !listed.holds_others && !self.children.count)
        ag_log_message(AG_WARNING, "there is nothing in %s so far", path); /* A mistyped prefix is no error. */
    return true;
}

static uint64_t hash_paths(ag_paths paths)
{
    uint64_t hash = 0;
    AG_EACH (path, paths)
        hash += ag_stable_hash(ag_str_of(*path), 0);
    return hash;
}

static void walk_roots(walk *w, const ag_catalog_options *options)
{
    ag_str_list paths = {0};
    AG_EACH (root, options->log_directories)
        AG_APPEND(&w->arena, paths, claim_directory(w, *root));
    claim_directory(w, options->store_directory); /* Our own files may lie among the logs. */
    claim_directory(w, options->data_directory);
    AG_EACH (home, options->savepoint_homes)
        claim_directory(w, *home);
    for (size_t i = 0; i < paths.count; i++) {
        const char *root = options->log_directories.items[i];
        int64_t start = ag_monotonic();
        ag_error err;
        w->traits = ag_source_traits_of(root);
        w->outcome.code = AG_OK;
        w->root = root;
        if (ag_is_on_demand(root))
            look_up_wanted(w, root);
        else if (ag_has_wildcard(root))
            ag_list_matches(root, ag_source_list_deep, w->is_recursive ? "" : AG_ROLLING_PREFIX, on_match, w);
        else if (paths.items[i].ptr && !walk_root(w, root, paths.items[i].ptr, &err))
            w->outcome = err;
        list_queued(w);
        if (!ag_remote_is_interrupted())
            ag_roots_note_scan(w->walker->roots, i, ag_monotonic() - start, &w->outcome);
    }
    ag_paths restored = ag_restored_directories(options->savepoint_homes, &w->arena);
    w->walker->restored = hash_paths(restored);
    w->traits = ag_source_traits_of(options->data_directory);
    AG_EACH (path, restored)
        enqueue(w, *path);
    list_queued(w);
}

static ag_str_list find_gone(walk *w, ag_arena *arena)
{
    ag_str_list gone = {0}, unmarked = ag_listing_take_unmarked(w->listing, arena);
    AG_EACH (path, unmarked) {
        bool is_hidden = ag_is_on_demand(path->ptr) && !is_wanted(w, strrchr(path->ptr, '/') + 1);
        AG_EACH (directory, w->unreadable)
            is_hidden |= ag_str_starts(*path, directory->ptr);
        if (!is_hidden)
            AG_APPEND(arena, gone, *path);
    }
    return gone;
}

static uint64_t hash_root_times(const ag_walker *walker)
{
    uint64_t hash = 0;
    ag_source_entry entry;
    AG_EACH (path, ag_listing_options(walker->listing)->log_directories)
        if (ag_source_traits_of(*path).is_file_system && ag_source_stat(*path, &entry, &(ag_error){0}))
            hash = ag_stable_hash((ag_str){(const char *)&entry.modified, sizeof entry.modified}, hash);
    return hash;
}

static void note_found(const ag_source_entry *entry, void *is_found)
{
    (void)entry;
    *(bool *)is_found = true;
}

bool ag_walk_may_find(const ag_walker *walker, ag_str name_part)
{
    const ag_catalog_options *options = ag_listing_options(walker->listing);
    ag_arena arena = {0};
    ag_paths restored = ag_restored_directories(options->savepoint_homes, &arena);
    bool is_found = options->recursive || hash_paths(restored) != walker->restored;
    ag_arena_free(&arena);
    AG_EACH (root, options->log_directories)
        if (!is_found && !ag_source_list_named(*root, name_part, note_found, &is_found, &(ag_error){0}))
            return true;
    return is_found;
}

bool ag_walk_is_behind(const ag_walker *walker)
{
    return hash_root_times(walker) != walker->root_times;
}

ag_str_list ag_walk(ag_walker *walker, ag_changed_paths *changed, ag_arena *arena)
{
    const ag_catalog_options *options = ag_listing_options(walker->listing);
    const ag_view *view = ag_listing_view(walker->listing);
    /* The first walk trusts a listing from the journal rather than pay for a look into each directory. */
    walk w = {.walker = walker,
              .listing = walker->listing,
              .changed = changed,
              .is_recursive = options->recursive,
              .root = "",
              .cheap_turns = 1 + view->count / CHEAP_LOOKS_PER_WALK,
              .costly_turns = walker->walks ? 1 + walker->costly_directories / COSTLY_LOOKS_PER_WALK : UINT64_MAX,
              .stale_turns = 1 + walker->stale_directories / COSTLY_LOOKS_PER_WALK,
              .settled_before = (ag_now() - SETTLED_MILLIS) * AG_NANOS_PER_MILLI};
    walker->walks++;
    walker->costly_directories = walker->stale_directories = 0;
    choose_wanted(&w, view);
    walker->root_times = hash_root_times(walker);
    walk_roots(&w, options);
    ag_listing_release(walker->listing, view);
    ag_str_list gone = find_gone(&w, arena);
    ag_map_free(&walker->plain_directories);
    ag_map_free(&walker->retries);
    walker->plain_directories = w.plain_directories;
    walker->retries = w.retries;
    ag_map_free(&w.seen);
    ag_arena_free(&w.arena);
    return gone;
}

bool ag_walk_running(ag_walker *walker, ag_changed_paths *changed)
{
    const ag_view *view = ag_listing_view(walker->listing);
    int64_t abandoned_before = ag_abandoned_before(walker->listing);
    bool are_all_there = true;
    for (size_t i = view->count; i-- && view->items[i]->end_time < 0;) { /* Unfinished applications come last. */
        const ag_listed_log *log = view->items[i]->logs[0];
        const char *path = log->path.ptr;
        if (!ag_log_is_growing(log, abandoned_before) || ag_source_traits_of(path).has_costly_requests)
            continue;
        const ag_listed_path *known = ag_listing_path(walker->listing, log->path);
        ag_source_entry entry;
        ag_log_stamp stamp;
        ag_error err;
        if (!ag_source_stat(path, &entry, &err) || !ag_log_stamp_at(path, &entry, &stamp, &err))
            are_all_there &= err.code != AG_NOT_FOUND;
        else if (known && known->stamp != (int64_t)stamp.value)
            AG_PUSH(*changed, (ag_changed_path){stamp.modified, ag_strdup(path)});
    }
    ag_listing_release(walker->listing, view);
    return are_all_there;
}

void ag_walker_free(ag_walker *walker)
{
    ag_map_free(&walker->directory_roots);
    ag_map_free(&walker->plain_directories);
    ag_map_free(&walker->retries);
}
