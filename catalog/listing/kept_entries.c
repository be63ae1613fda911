/* Lists the summaries that cleaners have kept, as entries whose path is the summary's file. */
#include "base/log.h"
#include "catalog/listing/entries.h"
#include "catalog/listing/kept.h"
#include "catalog/listing/listing.h"

/* Gives the record that lists a kept summary, or an absent one if its file cannot be read. */
static ag_str import_kept(ag_listing *listing, ag_str path, ag_arena *arena)
{
    ag_arena scratch = {0};
    ag_buf record = {0};
    ag_kept_run run;
    ag_error err;
    if (ag_kept_read(path.ptr, &scratch, &run, &err)) {
        ag_summary summary = {run.ending};
        ag_listed_log log = ag_kept_as_log(&run, path, &summary.details, &scratch);
        int64_t details_id = 0;
        if (!listing->options->dry_run &&
            !ag_details_file_add(listing->details, &log, &summary.details, &details_id, &err))
            details_id = 0;
        summary.usage = log.usage;
        ag_set_summary(&log, &summary, details_id);
        ag_value_encode(&ag_listed_path_type, &(ag_listed_path){path, .modified = log.modified, .logs = {&log, 1}},
                        &record);
    } else if (err.code != AG_NOT_FOUND) {
        ag_log_message(AG_ERROR, "a kept summary is left out: %s", err.message);
    }
    ag_str copy = record.len ? ag_arena_str(arena, ag_buf_str(&record)) : AG_NO_STR;
    ag_buf_free(&record);
    ag_arena_free(&scratch);
    return copy;
}

/* Gives the records that end the entries whose files have gone, and takes out of `files` those that are listed. */
static ag_str_list compare_kept(ag_listing *listing, ag_map *files, ag_i64_list *stale_details, ag_arena *arena)
{
    ag_str_list records = {0};
    ag_buf record = {0};
    pthread_mutex_lock(&listing->writing);
    AG_MAP_EACH (slot, &listing->by_path) {
        const ag_path_entry *entry = slot->value;
        ag_map_entry *file = ag_entry_is_kept(entry) ? ag_map_find(files, entry->found.path) : NULL;
        if (file && entry->logs[0].usage.ptr)
            ag_map_remove(files, file);
        if (file || !ag_entry_is_kept(entry))
            continue;
        record.len = 0;
        ag_value_encode(&ag_listed_path_type, &(ag_listed_path){entry->found.path, .is_gone = true}, &record);
        AG_APPEND(arena, records, ag_arena_str(arena, ag_buf_str(&record)));
        AG_APPEND(arena, *stale_details, entry->logs[0].details_id);
    }
    pthread_mutex_unlock(&listing->writing);
    ag_buf_free(&record);
    return records;
}

void ag_listing_load_kept(ag_listing *listing)
{
    ag_arena arena = {0};
    ag_str_list paths;
    pthread_mutex_lock(&listing->writing);
    uint64_t stamp = listing->kept_stamp;
    pthread_mutex_unlock(&listing->writing);
    if (listing->details && ag_kept_list(listing->options, &stamp, &arena, &paths)) {
        ag_map files = {0};
        ag_i64_list stale_details = {0};
        AG_EACH (path, paths)
            ag_map_put(&files, *path);
        ag_str_list records = compare_kept(listing, &files, &stale_details, &arena);
        AG_MAP_EACH (file, &files) {
            ag_str record = import_kept(listing, file->text, &arena);
            if (record.ptr)
                AG_APPEND(&arena, records, record);
        }
        ag_map_free(&files);
        if (stale_details.count && !listing->options->dry_run)
            ag_details_file_remove(listing->details, stale_details, &(ag_error){0});
        pthread_mutex_lock(&listing->writing);
        listing->kept_stamp = stamp;
        ag_entries_update_and_unlock(listing, records);
    }
    ag_arena_free(&arena);
}
