#include "catalog/config/data_dirs.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/map.h"
#include "catalog/feed/feed.h"
#include "catalog/listing/listing_file.h"
#include "catalog/savepoint/directory.h"
#include "replay/log.h"
#include "source/traits.h"

enum { MAX_FOR_ALL_SUBSETS = 10 };

/* This is the format "locations 1". `set` is the hash of the data directory that it was served with. */
#define LOCATION_FIELDS(X)    \
    X(name, "name", str, 0)   \
    X(path, "path", str, 0)   \
    X(inode, "inode", i64, 0) \
    X(birth, "birth", i64, 0) \
    X(set, "set", i64, 0)
AG_DECLARE(location, LOCATION_FIELDS);
AG_DEFINE(location, "Location", LOCATION_FIELDS);

typedef struct {
    const char *root, *store_directory;
    ag_arena *arena;
    bool may_write;
    ag_location_list history; /* all records, oldest first */
    ag_map latest;            /* by name */
    ag_location_list served;  /* one for each log directory */
} registry;

static bool take_record(void *context, size_t number, ag_str record)
{
    (void)number;
    registry *r = context;
    ag_location location;
    if (!ag_value_decode(&ag_location_type, &location, record, NULL) || !location.name.len || !location.path.len)
        return false;
    ag_value_own(&ag_location_type, &location, r->arena);
    AG_APPEND(r->arena, r->history, location);
    return true;
}

/* Spark's settings say s3a:// where people type s3://, and both must find the same savepoints. */
static ag_str with_main_scheme(ag_arena *arena, const char *path)
{
    static const char *const aliases[][2] = {{"s3a:", "s3"},     {"s3n:", "s3"},           {"abfss:", "abfs"},
                                             {"wasbs:", "wasb"}, {"swebhdfs:", "webhdfs"}, {"hdfs:", "webhdfs"}};
    for (size_t i = 0; i < AG_COUNT(aliases); i++)
        if (ag_str_starts(ag_str_of(path), aliases[i][0]))
            return ag_arena_printf(arena, "%s%s", aliases[i][1], strchr(path, ':'));
    return ag_str_of(path);
}

static int64_t hash_names(ag_arena *arena, ag_str_list names)
{
    ag_str_list sorted = {0};
    AG_EACH (name, names)
        AG_APPEND(arena, sorted, *name);
    AG_SORT(sorted, ag_compare_strs);
    uint64_t hash = 0;
    AG_EACH (name, sorted)
        hash = ag_stable_hash(*name, hash);
    return (int64_t)hash;
}

static const char *directory_of(const registry *r, int64_t hash)
{
    return ag_arena_printf(r->arena, "%s/data-%016" PRIx64, r->root, (uint64_t)hash).ptr;
}

static const char *home_of(const registry *r, ag_str name)
{
    return ag_arena_printf(r->arena, "%s/savepoints", directory_of(r, (int64_t)ag_stable_hash(name, 0))).ptr;
}

static bool has_name(ag_str_list names, ag_str name)
{
    AG_EACH (other, names)
        if (ag_str_eq(*other, name))
            return true;
    return false;
}

typedef struct {
    const char *directory;
    ag_str_list names;
} subset;

typedef struct {
    subset *items;
    size_t count;
} subsets;

/* Finds the subsets that have a data directory. With many names it only tries each alone, all but each, and all. */
static subsets find_subsets(const registry *r, ag_str_list names)
{
    subsets found = {0};
    ag_arena scratch = {0};
    bool tries_all = names.count <= MAX_FOR_ALL_SUBSETS;
    size_t tries = tries_all ? ((size_t)1 << names.count) - 1 : 2 * names.count + 1;
    for (size_t number = 0; number < tries; number++, ag_arena_reset(&scratch)) {
        ag_str_list members = {0};
        for (size_t i = 0; i < names.count; i++)
            if (tries_all ? (number + 1) >> i & 1 : number < names.count ? i == number : i != number - names.count)
                AG_APPEND(&scratch, members, names.items[i]);
        const char *directory = directory_of(r, hash_names(&scratch, members));
        if (access(directory, F_OK))
            continue;
        ag_value_own(&ag_str_list_type, &members, r->arena);
        AG_APPEND(r->arena, found, (subset){directory, members});
    }
    ag_arena_free(&scratch);
    return found;
}

/* A link to the new place also counts as gone. Resolving a remote path sends no request, so it never does. */
static bool has_gone(ag_str path)
{
    ag_error err = {0};
    char *resolved = ag_source_resolve(path.ptr, &err);
    bool is_gone = resolved ? !ag_str_is(path, resolved) : err.code == AG_NOT_FOUND;
    free(resolved);
    return is_gone;
}

static bool is_served(const registry *r, ag_str name)
{
    AG_EACH (location, r->served)
        if (ag_str_eq(location->name, name))
            return true;
    return false;
}

static bool is_free(const registry *r, ag_str name)
{
    return !ag_map_find(&r->latest, name) && !is_served(r, name);
}

typedef struct {
    ag_arena *arena;
    ag_str_list names;
} log_names;

/* Spark names a log ID or ID_ATTEMPT, with a prefix if it rolls, and with suffixes for its codec and state. */
static void add_log_name(const ag_source_entry *entry, void *context)
{
    log_names *found = context;
    const char *name = entry->name + (ag_log_name_is_rolling(entry->name) ? strlen(AG_ROLLING_PREFIX) : 0);
    if (!ag_log_name_is_ignored(entry->name))
        AG_APPEND(found->arena, found->names, ag_arena_str(found->arena, (ag_str){name, strcspn(name, ".")}));
}

/* Counts the logs that are in the feeds of that name. Returns 0 unless they are half of the logs or of the feeds. */
static size_t count_known_logs(const registry *r, ag_str name, ag_str_list logs)
{
    ag_arena arena = {0};
    ag_map attempts = {0};
    AG_EACH (record, r->history) {
        if (!ag_str_eq(record->name, name))
            continue;
        ag_feed_item_list items = ag_feed_items_in(directory_of(r, record->set), &arena);
        AG_EACH (item, items)
            ag_map_put(&attempts, ag_arena_printf(&arena, "%.*s%s%.*s", AG_FMT(item->app_id),
                                                  item->attempt_id.ptr ? "_" : "", AG_FMT(item->attempt_id)));
    }
    size_t count = 0;
    AG_EACH (log, logs)
        count += ag_map_find(&attempts, *log) != NULL;
    if (2 * count < AG_MIN(logs.count, attempts.count))
        count = 0;
    ag_map_free(&attempts);
    ag_arena_free(&arena);
    return count;
}

/* A directory has moved here if its old path has gone, and this is the same inode or else holds its logs. */
static const ag_location *find_moved(const registry *r, const ag_location *here)
{
    ag_location_list gone = {0};
    AG_EACH (record, r->history)
        if (ag_map_get(&r->latest, record->name) == record && !is_served(r, record->name) && has_gone(record->path))
            AG_APPEND(r->arena, gone, *record);
    AG_EACH (old, gone)
        if (here->birth && old->birth == here->birth && old->inode == here->inode)
            return old;
    if (!gone.count || (!r->may_write && ag_source_traits_of(here->path.ptr).has_costly_requests))
        return NULL;
    log_names logs = {r->arena};
    ag_source_list(here->path.ptr, add_log_name, &logs, &(ag_error){0}); /* The first scan reports a failure. */
    const ag_location *best = NULL;
    size_t best_count = 1;
    AG_EACH (old, gone) {
        size_t count = count_known_logs(r, old->name, logs.names);
        if (count >= best_count) {
            best = old;
            best_count = count;
        }
    }
    return best;
}

/* Without a record in the journal, a name is the path without its scheme. `unrecorded` holds the data directories that
 * such names lead to. */
static ag_str choose_name(const registry *r, const ag_location *here, subsets unrecorded)
{
    AG_EACH (other, r->served)
        if (other->name.ptr && ag_str_eq(other->path, here->path))
            return other->name;
    ag_str name = ag_str_of(ag_source_without_scheme(here->path.ptr));
    AG_EACH (set, unrecorded)
        if (is_free(r, name) && has_name(set->names, name))
            return name;
    const ag_location *moved = find_moved(r, here);
    if (moved) {
        if (r->may_write)
            ag_log_message(AG_INFO, "%s has moved to %s, and keeps its savepoints and its feed", moved->path.ptr,
                           here->path.ptr);
        return moved->name;
    }
    name = here->path;
    for (int number = 2; !is_free(r, name); number++)
        name = ag_arena_printf(r->arena, "%s//%d", here->path.ptr, number);
    return name;
}

typedef struct {
    ag_arena *arena;
    ag_map directories;
} parents;

/* Only the path is needed, which comes first in every version of the record. */
static bool take_parent(void *context, size_t number, ag_str record)
{
    (void)number;
    parents *found = context;
    ag_str path = {0};
    ag_value_decode(&ag_str_type, &path, record, NULL);
    const char *slash = path.len ? memrchr(path.ptr, '/', path.len) : NULL;
    ag_str parent = ag_str_head(path, slash ? (size_t)(slash - path.ptr) : 0);
    if (parent.len && !ag_str_ends(path, AG_SAVED_LOG_SUFFIX) && !ag_map_find(&found->directories, parent))
        ag_map_put(&found->directories, ag_arena_str(found->arena, parent));
    return true;
}

/* A data directory that the journal does not know has a listing of the same hash, which names its log directories. */
static void recall_gone_directories(const ag_source_entry *entry, void *context)
{
    registry *r = context;
    if (!ag_str_starts(ag_str_of(entry->name), "data-"))
        return;
    const char *hash = entry->name + strlen("data-");
    int64_t set = (int64_t)strtoull(hash, NULL, 16);
    AG_EACH (record, r->history)
        if (record->set == set)
            return;
    parents found = {r->arena};
    ag_journal *journal = ag_listing_file_open(r->store_directory, hash, take_parent, &found);
    if (journal)
        ag_journal_lock(journal, &(ag_error){0});
    ag_journal_free(journal);
    AG_MAP_EACH (slot, &found.directories)
        if (!ag_map_find(&r->latest, slot->text) && has_gone(slot->text))
            AG_APPEND(r->arena, r->history, (ag_location){slot->text, slot->text, .set = set});
    ag_map_free(&found.directories);
}

static void index_history(registry *r)
{
    AG_EACH (record, r->history)
        ag_map_put(&r->latest, record->name)->value = record;
}

/* Returns whether any is new to the journal. */
static bool name_locations(registry *r, ag_str_list unrecorded_names)
{
    bool has_new = false;
    AG_EACH (here, r->served) {
        AG_EACH (record, r->history)
            if (ag_str_eq(record->path, here->path) && ag_map_get(&r->latest, record->name) == record)
                here->name = record->name;
        has_new |= !here->name.ptr;
    }
    if (!has_new)
        return false;
    ag_source_list(r->root, recall_gone_directories, r, &(ag_error){0});
    index_history(r);
    subsets unrecorded = find_subsets(r, unrecorded_names);
    AG_EACH (here, r->served)
        if (!here->name.ptr)
            here->name = choose_name(r, here, unrecorded);
    return true;
}

/* Two paths that differ only in their schemes have one unrecorded name, which only one of them can keep. */
static int64_t choose_set(const registry *r, ag_str_list names, ag_str_list unrecorded_names)
{
    int64_t unrecorded = hash_names(r->arena, unrecorded_names);
    bool is_ours = !access(directory_of(r, unrecorded), F_OK);
    AG_EACH (name, unrecorded_names)
        is_ours &= has_name(names, *name);
    return is_ours ? unrecorded : hash_names(r->arena, names);
}

/* Finds the subset with the longest feed, since a feed that continues another is at least as long. */
static const char *find_earlier(const registry *r, ag_str_list names)
{
    const char *best = NULL;
    int64_t best_size = 0;
    subsets found = find_subsets(r, names);
    AG_EACH (set, found) {
        ag_source_entry feed;
        if (set->names.count < names.count &&
            ag_source_stat(ag_arena_printf(r->arena, "%s/feed", set->directory).ptr, &feed, &(ag_error){0}) &&
            feed.size >= best_size) {
            best = set->directory;
            best_size = feed.size;
        }
    }
    return best;
}

static bool is_recorded(const registry *r, const ag_location *here)
{
    const ag_location *latest = ag_map_get(&r->latest, here->name);
    if (!latest || !ag_str_eq(latest->path, here->path) || latest->inode != here->inode || latest->birth != here->birth)
        return false;
    AG_EACH (record, r->history)
        if (record->set == here->set && ag_str_eq(record->name, here->name))
            return true;
    return false;
}

/* Savepoints that are not served may belong to one of our log directories, if it was moved without a trace. */
static void report_stray_savepoints(const ag_source_entry *entry, void *context)
{
    const registry *r = context;
    const char *home = ag_arena_printf(r->arena, "%s/%s/savepoints", r->root, entry->name).ptr;
    ag_savepoint_places places;
    if (!entry->is_directory ||
        !ag_savepoint_places_of((ag_paths){&home, 1}, AG_NO_STR, r->arena, &places, &(ag_error){0}) || !places.count)
        return;
    AG_EACH (here, r->served)
        if (!strcmp(home, home_of(r, here->name)))
            return;
    const char *owner = "another log directory";
    AG_MAP_EACH (slot, &r->latest) {
        const ag_location *location = slot->value;
        if (strcmp(home, home_of(r, location->name)) != 0)
            continue;
        if (ag_source_traits_of(location->path.ptr).is_file_system && !has_gone(location->path))
            return;
        owner = location->path.ptr;
    }
    ag_log_message(AG_WARNING,
                   "the savepoints of %s are not served here; if its logs have moved here, give --data %s/%s", owner,
                   r->root, entry->name);
}

static void set_directories(const registry *r, ag_str_list unrecorded_names, ag_catalog_options *options)
{
    ag_str_list names = {0};
    AG_EACH (here, r->served) {
        AG_APPEND(r->arena, names, here->name);
        AG_APPEND(r->arena, options->savepoint_homes, home_of(r, here->name));
    }
    int64_t set = choose_set(r, names, unrecorded_names);
    AG_EACH (here, r->served)
        here->set = set;
    options->data_directory = directory_of(r, set);
    options->earlier_data_directory = find_earlier(r, names);
    AG_EACH (record, r->history)
        if (is_served(r, record->name) && has_gone(record->path))
            AG_APPEND(r->arena, options->former_directories, record->path.ptr);
}

void ag_choose_data_directories(ag_catalog_options *options, const char *root, bool may_write, ag_arena *arena)
{
    registry r = {root, options->store_directory, arena, may_write};
    ag_str_list unrecorded_names = {0};
    AG_EACH (path, options->log_directories) {
        ag_file_identity identity = ag_file_identity_of(*path);
        ag_location here = {.path = with_main_scheme(arena, *path), .inode = identity.inode, .birth = identity.birth};
        AG_APPEND(arena, r.served, here);
        AG_APPEND(arena, unrecorded_names, ag_str_of(ag_source_without_scheme(here.path.ptr)));
    }
    ag_error err = {0};
    ag_journal *journal = ag_journal_new(
        root, "locations", (ag_journal_options){"locations 1", .is_durable = true, .on_record = take_record, &r});
    r.may_write = (may_write || ag_journal_exists(journal)) && ag_journal_lock(journal, &err) && may_write;
    index_history(&r);
    bool has_new = name_locations(&r, unrecorded_names);
    set_directories(&r, unrecorded_names, options);
    if (r.may_write) {
        if (has_new)
            ag_source_list(root, report_stray_savepoints, &r, &(ag_error){0});
        AG_EACH (here, r.served)
            if (!is_recorded(&r, here))
                ag_journal_add_value(journal, &ag_location_type, here);
        ag_journal_append(journal, &err);
    }
    if (err.code)
        ag_log_message(AG_WARNING, "a log directory that has moved may not find its savepoints and its feed: %s",
                       err.message);
    ag_journal_free(journal);
    ag_map_free(&r.latest);
}
