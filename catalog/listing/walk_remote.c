/* On object stores, a flat listing brings the files of all rolling logs along, and those of everything with
 * `recursive`. A directory that comes without its files takes a request of its own: if it is new it is left to the
 * examiners, who work in parallel, and if it is at rest it takes turns with the others. */
#include "catalog/listing/walk_remote.h"

#include "base/clock.h"
#include "base/log.h"
#include "replay/log.h"
#include "source/remote.h"

enum { LOOKS_PER_TURN = 16, MAX_SETBACK = 64 /* walks */ };

typedef enum { UNASKED, DIRECTORY, SINGLE_FILE } root_kind;

typedef struct {
    ag_walker *walker;
    ag_changed_paths *changed;
    ag_arena *arena;
    ag_str_list *closed;
    bool is_recursive;
    uint64_t turns;
    size_t opaque_directories;
    ag_map setbacks;

    /* Of the present log directory. */
    ag_str_list directories; /* to be listed, in turn */
    ag_error outcome;
} walk;

typedef struct {
    walk *w;
    const char *path;
    bool is_root, holds_others;
    ag_source_entry self; /* of a root, with the files that would make it a log */
} folder;

static size_t size_of_copy(const ag_source_entry *entry)
{
    return sizeof *entry + strlen(entry->name) + 1;
}

/* One allocation: the path, the entry, its children without theirs, and the names. */
static void note_change(walk *w, const char *path, const ag_source_entry *entry, int64_t modified)
{
    size_t path_room = (strlen(path) + sizeof(int64_t)) & ~(sizeof(int64_t) - 1), count = entry->children.count;
    size_t size = path_room + size_of_copy(entry);
    AG_EACH (child, entry->children)
        size += size_of_copy(child);
    char *memory = ag_alloc(size);
    memcpy(memory, path, strlen(path) + 1);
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
    AG_PUSH(*w->changed, (ag_changed_path){modified, memory, copies});
}

/* What was known of it stays. */
static void note_failure(walk *w, const char *path, const ag_error *err)
{
    if (err->code == AG_NOT_FOUND)
        return;
    w->outcome = *err;
    ag_listing_mark(w->walker->listing, ag_str_of(path));
    AG_APPEND(w->arena, *w->closed, ag_arena_printf(w->arena, "%s/", path));
}

/* A log that stays unreadable, such as an archived one, is tried ever more seldom for as long as it is the same. */
static bool is_due_again(walk *w, const char *path, uint64_t stamp)
{
    int64_t key = (int64_t)ag_stable_hash(ag_str_of(path), stamp);
    const ag_map_entry *before = ag_map_find_id(&w->walker->setbacks, key);
    int64_t walks = ag_map_put_id(&w->setbacks, key)->number = before ? before->number + 1 : 1;
    return !(walks & (walks - 1)) || walks % MAX_SETBACK == 0;
}

static bool is_at_rest(const ag_listed_path *known, const ag_source_entry *entry)
{
    bool has_ended = known->logs.count ? ag_log_is_complete(&known->logs.items[0]) : !known->stamp;
    return has_ended && known->entry_time == entry->modified && known->stamp != AG_NONE;
}

/* Returns whether there is no need to look into a directory that has come without its files. */
static bool settle_from_outside(walk *w, const char *path, const ag_source_entry *entry)
{
    const ag_listed_path *known = ag_listing_path(w->walker->listing, ag_str_of(path));
    if (!known) {
        if (w->is_recursive && !ag_log_name_is_rolling(entry->name))
            return false;
        note_change(w, path, entry, entry->modified);
        return true;
    }
    w->opaque_directories++;
    bool has_turn = (ag_stable_hash(ag_str_of(path), 0) + w->walker->turn) % w->turns == 0;
    return !has_turn && is_at_rest(known, entry) && ag_listing_mark(w->walker->listing, ag_str_of(path));
}

static void visit_entry(const ag_source_entry *entry, void *context);

static void descend(walk *w, const char *path, const ag_source_entry *entry)
{
    if (!entry->children.count)
        AG_APPEND(w->arena, w->directories, ag_arena_str(w->arena, ag_str_of(path)));
    folder inner = {w, path};
    AG_EACH (child, entry->children)
        visit_entry(child, &inner);
}

static void look_at(walk *w, const char *path, const ag_source_entry *entry)
{
    ag_log_stamp stamp;
    ag_error err;
    if (entry->is_directory && !entry->children.count && settle_from_outside(w, path, entry))
        return;
    if (!ag_log_stamp_at(path, entry, &stamp, &err)) {
        note_failure(w, path, &err);
        return;
    }
    if (!stamp.is_log && w->is_recursive) {
        descend(w, path, entry);
        return;
    }
    const ag_listed_path *known = ag_listing_mark(w->walker->listing, ag_str_of(path));
    bool is_new =
        !known || known->stamp != (int64_t)stamp.value || (entry->is_directory && known->entry_time != entry->modified);
    if (is_new && (!known || known->stamp != AG_NONE || is_due_again(w, path, stamp.value)))
        note_change(w, path, entry, stamp.modified);
}

static void look_in(const folder *parent, const ag_source_entry *entry)
{
    if (!entry->is_directory && !entry->size) /* no log yet, and perhaps the marker of a directory of that name */
        return;
    char *path = ag_format("%s/%s", parent->path, entry->name);
    look_at(parent->w, path, entry);
    free(path);
}

static void visit_entry(const ag_source_entry *entry, void *context)
{
    folder *parent = context;
    if (ag_log_name_is_ignored(entry->name))
        return;
    if (parent->is_root && !entry->is_directory && ag_log_name_is_part(entry->name)) {
        ag_source_entry part = *entry;
        part.name = ag_arena_str(parent->w->arena, ag_str_of(entry->name)).ptr;
        AG_APPEND(parent->w->arena, parent->self.children, part);
        return;
    }
    parent->holds_others = true;
    look_in(parent, entry);
}

/* A directory that the user names is itself a log only if it holds nothing else. Returns whether it holds anything. */
static bool list_directory(walk *w, const char *path, bool is_root)
{
    folder listed = {w, path, is_root, .self = {strrchr(path, '/') + 1, true}};
    ag_log_stamp stamp;
    ag_error err;
    if (!ag_source_list_deep(path, w->is_recursive ? "" : AG_ROLLING_PREFIX, visit_entry, &listed, &err)) {
        note_failure(w, path, &err);
        if (is_root)
            w->outcome = err;
        return false;
    }
    bool holds_parts_only = listed.self.children.count && !listed.holds_others;
    if (holds_parts_only && ag_log_stamp_at(path, &listed.self, &stamp, &err) && stamp.is_log)
        look_at(w, path, &listed.self);
    else
        AG_EACH (part, listed.self.children)
            look_in(&listed, part);
    return listed.holds_others || listed.self.children.count;
}

static void walk_root(walk *w, const char *path)
{
    int64_t *kind = &ag_map_put(&w->walker->root_kinds, ag_str_of(path))->number;
    bool is_first = *kind == UNASKED;
    if (*kind != DIRECTORY) {
        ag_source_entry entry;
        ag_error err;
        bool is_there = ag_source_stat(path, &entry, &err);
        if (is_there && !entry.is_directory && entry.size) {
            *kind = SINGLE_FILE;
            look_at(w, path, &entry);
            return;
        }
        if (!is_there && err.code != AG_NOT_FOUND) {
            note_failure(w, path, &err);
            return;
        }
        *kind = DIRECTORY;
    }
    if (!list_directory(w, path, true) && is_first && !w->outcome.code)
        ag_log_message(AG_WARNING, "there is nothing in %s so far", path);
    for (size_t i = 0; i < w->directories.count; i++)
        list_directory(w, w->directories.items[i].ptr, false);
}

void ag_walk_remote(ag_walker *walker, ag_changed_paths *changed, ag_arena *arena, ag_str_list *closed)
{
    const ag_catalog_options *options = ag_listing_options(walker->listing);
    walk w = {walker, changed, arena, closed, options->recursive, 1 + walker->opaque_directories / LOOKS_PER_TURN};
    if (walker->turn == 1) /* the listing may have come from its journal */
        w.turns = UINT64_MAX;
    for (size_t i = 0; i < options->log_directories.count; i++) {
        if (!ag_source_is_remote(options->log_directories.items[i]))
            continue;
        int64_t start = ag_monotonic();
        w.directories = (ag_str_list){0};
        w.outcome.code = AG_OK;
        walk_root(&w, options->log_directories.items[i]);
        if (walker->roots && !ag_remote_is_interrupted())
            ag_roots_note_scan(walker->roots, i, ag_monotonic() - start, &w.outcome);
    }
    walker->opaque_directories = w.opaque_directories;
    ag_map_free(&walker->setbacks);
    walker->setbacks = w.setbacks;
}
