#include "catalog/cache/purge.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/map.h"
#include "base/thread.h"
#include "catalog/cache/evict.h"
#include "catalog/listing/listing_file.h"
#include "replay/log.h"
#include "source/traits.h"
#include "source/wildcard.h"

enum {
    IDLE_INTERVAL = 30 * 1000, /* Passes are this far apart while the listing does not change. */
    PURGE_SHARE = 20,          /* Passes take at most one part in this many of the time. */
};

struct ag_purger {
    ag_listing *listing;
    ag_store_dir *dir;
    ag_pool *pool;
    atomic_bool is_busy, is_stopping;

    /* The rest belongs to the pass while one is under way. */
    ag_arena arena;
    ag_root_states roots;
    ag_paths homes; /* These are the canonical directories of savepoints. */
    ag_map listed;  /* the hashes of the listed logs' store names */
    uint64_t version, departures;
    int64_t earliest, latest; /* The next pass starts between these times. */
    bool has_scrubbed;        /* The listings have been scrubbed since a log last left. */
    bool has_leftovers;       /* Something was in use, so the next walk tries again. */
};

static int64_t key_of(const char *store_name)
{
    return (int64_t)ag_stable_hash(ag_str_of(store_name), 0);
}

static void find_entry(const ag_source_entry *entry, void *is_found)
{
    *(bool *)is_found |= !ag_log_name_is_ignored(entry->name);
}

/* A mount point without its file system is an empty directory too, but not one that has been emptied since `seen`. */
static bool is_mounted(const char *directory, int64_t seen)
{
    bool has_entries = false;
    ag_source_entry entry;
    if (!ag_source_stat(directory, &entry, &(ag_error){0}))
        return false;
    if (entry.modified >= seen && ag_file_identity_of(directory).birth <= seen)
        return true;
    return ag_source_list(directory, find_entry, &has_entries, &(ag_error){0}) && has_entries;
}

/* Whether a path below `root`, which existed at the time `seen`, has been deleted rather than gone out of reach. */
static bool is_deleted(const char *path, const char *root, int64_t seen)
{
    ag_error err = {0};
    if (ag_source_stat(path, &(ag_source_entry){0}, &err) || err.code != AG_NOT_FOUND)
        return false;
    if (!ag_source_traits_of(path).is_file_system)
        return true;
    char *above = ag_strdup(path);
    struct stat status;
    bool exists;
    while (!(exists = !lstat(above, &status)) && strlen(above) > strlen(root))
        *strrchr(above, '/') = '\0';
    bool is_sure = exists && S_ISDIR(status.st_mode) && is_mounted(above, seen); /* A link may lead anywhere. */
    free(above);
    return is_sure;
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/' && path[1];
    return depth;
}

/* The innermost log directory or home of savepoints that holds the path. NULL if there is none, or if it is down. */
static const char *root_of(const ag_purger *purger, const char *path)
{
    AG_EACH (home, purger->homes)
        if (ag_path_is_within(path, *home))
            return *home;
    for (size_t i = purger->roots.count; i--;) { /* They are sorted. */
        const ag_root_state *root = &purger->roots.items[i];
        if (!ag_location_holds(root->path, path))
            continue;
        bool is_walked = ag_listing_options(purger->listing)->recursive || depth_of(path) <= depth_of(root->path) + 1;
        return is_walked && ag_root_is_up(root) ? root->path : NULL;
    }
    return NULL;
}

static bool is_gone(const ag_purger *purger, const char *path, int64_t seen)
{
    const ag_view *view = ag_listing_view(purger->listing);
    bool is_listed = ag_listing_path(purger->listing, ag_str_of(path));
    ag_listing_release(purger->listing, view);
    if (is_listed || purger->is_stopping)
        return false;
    struct stat status;
    AG_EACH (former, ag_listing_options(purger->listing)->former_directories)
        if (ag_path_is_within(path, *former)) /* Another directory may have taken its place since. */
            return lstat(*former, &status) || S_ISLNK(status.st_mode);
    const char *root = root_of(purger, path);
    return root && is_deleted(path, root, seen);
}

/* The stamp shows that the listing is not behind another process, which may have just built the store. */
static bool is_replaced(const ag_purger *purger, const char *path, const char *store_name)
{
    const ag_view *view = ag_listing_view(purger->listing);
    const ag_listed_path *known = ag_listing_path(purger->listing, ag_str_of(path));
    int64_t listed_stamp = known ? known->stamp : AG_NONE;
    for (size_t i = 0; known && i < known->logs.count; i++)
        if (!strcmp(ag_store_name_of(&known->logs.items[i]).text, store_name))
            listed_stamp = AG_NONE;
    ag_listing_release(purger->listing, view);
    ag_source_entry entry;
    ag_log_stamp stamp;
    ag_error err;
    return listed_stamp != AG_NONE && ag_source_stat(path, &entry, &err) &&
           ag_log_stamp_at(path, &entry, &stamp, &err) && (int64_t)stamp.value == listed_stamp;
}

static void purge_store(const ag_source_entry *entry, void *context)
{
    ag_purger *purger = context;
    if (purger->is_stopping || !ag_is_directory_name(entry->name) ||
        ag_map_find_id(&purger->listed, key_of(entry->name)))
        return;
    ag_arena arena = {0};
    ag_store_label label;
    ag_source_entry file;
    const char *path = ag_arena_printf(&arena, "%s/%s/" AG_LABEL_FILE, purger->dir->stores, entry->name).ptr;
    if (ag_source_stat(path, &file, &(ag_error){0}) &&
        ag_store_dir_read_label(purger->dir, entry->name, &arena, &label)) {
        label.path = ag_arena_str(&arena, label.path);
        if (is_gone(purger, label.path.ptr, file.modified) || is_replaced(purger, label.path.ptr, entry->name)) {
            /* Another process may have listed the log, so the next pass scrubs again. */
            purger->has_scrubbed &= !ag_store_dir_evict(purger->dir, entry->name);
            purger->has_leftovers = true;
        }
    }
    ag_arena_free(&arena);
}

typedef struct {
    ag_str path;
    int64_t hash, stamp, modified;
    bool is_gone;
} record;

/* A large listing would double the server's memory, so its records themselves are not kept. */
typedef struct {
    ag_arena arena, scratch;
    AG_VEC(record) records;
} listing_file;

/* A record of another version gets no path, and so is kept as it is. */
static bool take_record(void *context, size_t number, ag_str bytes)
{
    listing_file *file = context;
    ag_listed_path found;
    ag_arena_reset(&file->scratch);
    if (!ag_value_decode(&ag_listed_path_type, &found, bytes, &file->scratch))
        found = (ag_listed_path){0};
    file->records.count = number;
    AG_PUSH(file->records, (record){ag_arena_str(&file->arena, found.path), (int64_t)ag_stable_hash(bytes, 0),
                                    found.stamp, found.modified * AG_NANOS_PER_MILLI, found.is_gone});
    return true;
}

/* Adds to `obsolete` the hashes of the records of logs that are gone, or that have been replaced. */
static void choose_records(const ag_purger *purger, const listing_file *file, ag_map *obsolete)
{
    ag_map last = {0};
    for (size_t i = file->records.count; i--;) {
        record *each = &file->records.items[i];
        if (!each->path.len)
            continue;
        ag_map_entry *slot = ag_map_put(&last, each->path);
        if (!slot->value) {
            slot->value = each;
            each->is_gone = each->is_gone || is_gone(purger, each->path.ptr, each->modified);
        }
        const record *newest = slot->value;
        if (newest->is_gone || newest->stamp != each->stamp)
            ag_map_put_id(obsolete, each->hash);
    }
    ag_map_free(&last);
}

typedef struct {
    ag_journal *journal;
    ag_map obsolete;
    size_t judged; /* Later records have come since the choice. */
} rewriting;

static bool keep_record(void *context, size_t number, ag_str bytes)
{
    const rewriting *copy = context;
    if (number >= copy->judged || !ag_map_find_id(&copy->obsolete, (int64_t)ag_stable_hash(bytes, 0)))
        ag_journal_add(copy->journal, bytes);
    return true;
}

/* The choice may wait for storage, so it is made without the journal's lock, which is then read again. */
static void scrub_journal(const ag_purger *purger, const char *name, ag_error *err)
{
    const char *store = ag_listing_options(purger->listing)->store_directory;
    listing_file file = {0};
    ag_journal *journal = ag_listing_file_open(store, name, take_record, &file);
    bool is_read = journal && ag_journal_lock(journal, err);
    ag_journal_free(journal);
    rewriting copy = {.judged = file.records.count};
    if (is_read)
        choose_records(purger, &file, &copy.obsolete);
    free(file.records.items);
    ag_arena_free(&file.arena);
    ag_arena_free(&file.scratch);
    copy.journal = copy.obsolete.count ? ag_listing_file_open(store, name, keep_record, &copy) : NULL;
    if (copy.journal && ag_journal_lock(copy.journal, err))
        ag_journal_rewrite(copy.journal, err);
    ag_journal_free(copy.journal);
    ag_map_free(&copy.obsolete);
}

/* A file that is only in use is scrubbed by the next pass. */
static void note_failure(ag_purger *purger, const char *file, const ag_error *err)
{
    if (err->code == AG_CONFLICT)
        purger->has_scrubbed = false;
    else if (err->code)
        ag_log_message(AG_WARNING, "deleted logs stay in %s: %s", file, err->message);
}

/* A log is also in the listings of the other sets of directories that it has been served with. */
static void scrub_listing(const ag_source_entry *entry, void *context)
{
    ag_purger *purger = context;
    if (purger->is_stopping || entry->is_directory || strchr(entry->name, '.'))
        return;
    ag_error err = {0};
    scrub_journal(purger, entry->name, &err);
    note_failure(purger, "a listing", &err);
}

/* A log that has only changed loses its old details here too. */
static bool is_obsolete(const ag_purger *purger, const ag_detailed_run *run)
{
    const ag_view *view = ag_listing_view(purger->listing);
    const ag_listed_path *known = ag_listing_path(purger->listing, run->path);
    bool is_current = false;
    for (size_t i = 0; known && i < known->logs.count; i++)
        is_current |= known->logs.items[i].identity == run->identity;
    ag_listing_release(purger->listing, view);
    if (is_current)
        return false;
    return known ? is_replaced(purger, run->path.ptr, "")
                 : is_gone(purger, run->path.ptr, run->modified * AG_NANOS_PER_MILLI);
}

static void scrub_details(const ag_source_entry *entry, void *context)
{
    ag_purger *purger = context;
    if (purger->is_stopping || entry->is_directory || strchr(entry->name, '-')) /* SQLite adds -wal and -shm. */
        return;
    ag_details_file *file = ag_details_file_new(ag_listing_options(purger->listing)->store_directory, entry->name, 0);
    ag_arena arena = {0};
    ag_detailed_runs runs;
    ag_i64_list obsolete = {0};
    ag_error err = {0};
    if (ag_details_file_list(file, &arena, &runs, &err)) {
        AG_EACH (run, runs)
            if (is_obsolete(purger, run))
                AG_APPEND(&arena, obsolete, run->id);
        ag_details_file_remove(file, obsolete, &err);
    }
    if (err.code != AG_CORRUPT) /* Damage has emptied the file. */
        note_failure(purger, "a file of details", &err);
    ag_details_file_free(file);
    ag_arena_free(&arena);
}

/* Returns whether a log has left the listing since the last pass. */
static bool note_listed(ag_purger *purger)
{
    ag_map_free(&purger->listed);
    const ag_view *view = ag_listing_view(purger->listing);
    bool has_lost = view->departures != purger->departures;
    purger->version = view->version;
    purger->departures = view->departures;
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->log_count; i++)
            ag_map_put_id(&purger->listed, key_of(ag_store_name_of((*app)->logs[i]).text));
    ag_listing_release(purger->listing, view);
    return has_lost;
}

static void run_pass(void *argument)
{
    ag_purger *purger = argument;
    const ag_catalog_options *options = ag_listing_options(purger->listing);
    int64_t start = ag_monotonic();
    purger->homes = (ag_paths){0};
    AG_EACH (home, options->savepoint_homes) {
        char *resolved = ag_source_resolve(*home, &(ag_error){0});
        if (resolved)
            AG_APPEND(&purger->arena, purger->homes, ag_arena_str(&purger->arena, ag_str_of(resolved)).ptr);
        free(resolved);
    }
    bool scrubs = note_listed(purger) || !purger->has_scrubbed;
    purger->has_scrubbed = true;
    if (scrubs) {
        ag_source_list(ag_arena_printf(&purger->arena, "%s/listings", options->store_directory).ptr, scrub_listing,
                       purger, &(ag_error){0});
        ag_source_list(ag_arena_printf(&purger->arena, "%s/details", options->store_directory).ptr, scrub_details,
                       purger, &(ag_error){0});
    }
    purger->has_leftovers = !purger->has_scrubbed;
    ag_source_list(purger->dir->stores, purge_store, purger, &(ag_error){0});
    purger->earliest = start + (ag_monotonic() - start) * PURGE_SHARE;
    purger->latest = start + IDLE_INTERVAL;
    purger->is_busy = false;
}

void ag_purger_schedule(ag_purger *purger, ag_roots *roots)
{
    if (purger->is_busy || ag_monotonic() < purger->earliest)
        return;
    const ag_view *view = ag_listing_view(purger->listing);
    bool is_due = view->version != purger->version || purger->has_leftovers || ag_monotonic() >= purger->latest;
    ag_listing_release(purger->listing, view);
    if (!is_due)
        return;
    ag_arena_reset(&purger->arena);
    purger->roots = ag_roots_read(roots, &purger->arena);
    purger->is_busy = true;
    ag_pool_submit(purger->pool, run_pass, purger);
}

ag_purger *ag_purger_new(ag_listing *listing, ag_store_dir *dir, ag_error *err)
{
    ag_pool *pool = ag_pool_new((ag_pool_options){"purge", 1}, err);
    if (!pool)
        return NULL;
    ag_purger *purger = AG_NEW(ag_purger);
    *purger = (ag_purger){listing, dir, pool};
    return purger;
}

void ag_purger_free(ag_purger *purger)
{
    if (!purger)
        return;
    purger->is_stopping = true;
    ag_pool_free(purger->pool);
    ag_map_free(&purger->listed);
    ag_arena_free(&purger->arena);
    free(purger);
}
