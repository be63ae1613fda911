#include "catalog/listing/listing.h"

#include <inttypes.h>

#include "catalog/listing/entries.h"
#include "redact/names.h"
#include "replay/labels.h"
#include "schemas/fleet.h"
#include "schemas/tables.h"

enum { MAX_LOCK_WAIT_MILLIS = 3000 }; /* Only the first read and the last write wait for another process. */

const ag_catalog_options *ag_listing_options(const ag_listing *listing)
{
    return listing->options;
}

const ag_view *ag_listing_view(ag_listing *listing)
{
    return ag_views_hold(&listing->views);
}

void ag_listing_release(ag_listing *listing, const ag_view *view)
{
    ag_views_release(&listing->views, view);
}

const ag_listed_app *ag_listing_app(ag_listing *listing, ag_str app_id)
{
    return ag_views_find(&listing->views, app_id);
}

const ag_listed_app *ag_listing_kept_app(ag_listing *listing, ag_str app_id)
{
    return ag_views_find(&listing->kept, app_id);
}

const ag_listed_log *ag_listing_attempt(ag_listing *listing, ag_str app_id, ag_str attempt_id)
{
    return ag_attempt_of(ag_listing_app(listing, app_id), attempt_id);
}

int ag_compare_log_ages(const void *left, const void *right)
{
    const ag_listed_log *a = *(const ag_listed_log *const *)left, *b = *(const ag_listed_log *const *)right;
    int order = AG_COMPARE(a->modified, b->modified);
    order = order ? order : ag_str_compare(a->path, b->path);
    return order ? order : ag_str_compare(a->inner, b->inner);
}

static const ag_listed_path *find_path(ag_listing *listing, ag_str path, bool marks)
{
    pthread_mutex_lock(&listing->views.lock);
    ag_path_entry *entry = ag_map_get(&listing->by_path, path);
    if (entry && marks)
        entry->is_marked = true;
    pthread_mutex_unlock(&listing->views.lock);
    return entry ? &entry->found : NULL;
}

const ag_listed_path *ag_listing_path(ag_listing *listing, ag_str path)
{
    return find_path(listing, path, false);
}

const ag_listed_path *ag_listing_mark(ag_listing *listing, ag_str path)
{
    return find_path(listing, path, true);
}

ag_str_list ag_listing_take_unmarked(ag_listing *listing, ag_arena *arena)
{
    ag_str_list paths = {0};
    pthread_mutex_lock(&listing->writing);
    AG_MAP_EACH (slot, &listing->by_path) {
        ag_path_entry *entry = slot->value;
        if (!entry->is_marked && !ag_entry_is_kept(entry))
            AG_APPEND(arena, paths, ag_arena_str(arena, entry->found.path));
        entry->is_marked = false;
    }
    pthread_mutex_unlock(&listing->writing);
    return paths;
}

ag_unreadable_log_list ag_listing_unreadable(ag_listing *listing, ag_arena *arena)
{
    ag_unreadable_log_list logs = {0};
    pthread_mutex_lock(&listing->writing);
    AG_MAP_EACH (slot, &listing->by_path) {
        const ag_listed_path *found = slot->value;
        if (found->problem.ptr)
            AG_APPEND(arena, logs,
                      (ag_unreadable_log){ag_arena_str(arena, found->path), found->modified,
                                          ag_arena_str(arena, found->problem)});
    }
    pthread_mutex_unlock(&listing->writing);
    AG_SORT(logs, ag_compare_strs);
    return logs;
}

ag_listing *ag_listing_new(const ag_catalog_options *options)
{
    ag_listing *listing = AG_NEW(ag_listing);
    *listing = (ag_listing){.options = options,
                            .writing = PTHREAD_MUTEX_INITIALIZER,
                            .is_partial = true,
                            .journal_lock = PTHREAD_MUTEX_INITIALIZER};
    ag_views_init(&listing->kept, NULL);
    ag_views_init(&listing->views, &listing->kept);
    listing->reports = ag_reports_new(options);
    if (options->single_log || !options->log_directories.count) /* Each run names other logs. */
        return listing;
    char *directory = ag_format("%s/listings", options->store_directory);
    uint64_t hash = options->recursive;
    AG_EACH (path, options->log_directories)
        hash = ag_stable_hash(ag_str_of(*path), hash);
    /* Its texts are masked, so each redaction pattern has a listing of its own. */
    char *name = ag_format("%016" PRIx64, hash ^ (uint64_t)ag_redaction_fingerprint() ^ ag_label_fingerprint());
    uint64_t versions = ag_type_fingerprint(&ag_usage_type, (uint64_t)AG_USAGE_VERSION << 32 | AG_STORE_VERSION);
    versions = ag_details_fingerprint(versions);
    listing->details = ag_details_file_new(options->store_directory, name, versions);
    char *format = ag_format("listing %016" PRIx64, ag_type_fingerprint(&ag_listed_path_type, versions));
    listing->journal =
        ag_journal_new(directory, name,
                       (ag_journal_options){format, .never_waits = true, .on_record = ag_entries_take_record, listing});
    free(directory);
    free(name);
    free(format);
    return listing;
}

void ag_listing_free(ag_listing *listing)
{
    if (!listing)
        return;
    if (listing->unsaved.count)
        ag_entries_sync(listing, MAX_LOCK_WAIT_MILLIS);
    ag_views_free(&listing->views);
    ag_views_free(&listing->kept);
    ag_reports_free(listing->reports);
    AG_MAP_EACH (slot, &listing->by_path)
        free(slot->value);
    ag_map_free(&listing->by_path);
    ag_journal_free(listing->journal);
    ag_details_file_free(listing->details);
    ag_arena_free(&listing->scratch);
    ag_arena_free(&listing->unsaved_arena);
    free(listing);
}

/* A report changes an outcome, so answers that were kept for the present view must not be used again. */
static void publish_reports(ag_listing *listing)
{
    pthread_mutex_lock(&listing->writing);
    listing->views.has_new_reports = true;
    ag_views_publish(&listing->views, listing->is_partial);
    pthread_mutex_unlock(&listing->writing);
}

bool ag_listing_add_report(ag_listing *listing, const ag_listed_log *log, const ag_exit_report *report, ag_error *err)
{
    bool is_added = ag_reports_add(listing->reports, log->path, report, err);
    publish_reports(listing);
    return is_added;
}

const ag_exit_report *ag_listing_report(ag_listing *listing, const ag_listed_log *log)
{
    return ag_reports_find(listing->reports, &log->head);
}

void ag_listing_load_reports(ag_listing *listing)
{
    if (ag_reports_load(listing->reports, !listing->is_loaded))
        publish_reports(listing);
}

/* Only the caller's thread sets `is_loaded`, so it may read that without the lock. */
void ag_listing_load(ag_listing *listing)
{
    ag_listing_load_reports(listing);
    ag_entries_sync(listing, listing->is_loaded ? 0 : MAX_LOCK_WAIT_MILLIS);
    if (!listing->is_loaded && !listing->options->dry_run)
        ag_listing_check_details(listing);
    pthread_mutex_lock(&listing->writing);
    listing->is_loaded = true;
    bool is_partial = listing->is_partial;
    pthread_mutex_unlock(&listing->writing);
    if (!is_partial)
        ag_listing_load_kept(listing);
}

void ag_listing_update(ag_listing *listing, ag_str_list records)
{
    pthread_mutex_lock(&listing->writing);
    ag_entries_update_and_unlock(listing, records);
}

void ag_listing_end_first_scan(ag_listing *listing)
{
    ag_listing_load_kept(listing);
    pthread_mutex_lock(&listing->writing);
    listing->is_partial = false;
    ag_views_publish(&listing->views, false);
    pthread_mutex_unlock(&listing->writing);
}
