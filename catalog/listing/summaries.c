/* Puts what replays have found into the listing's entries, and keeps those in step with the file of details. */
#include "base/clock.h"
#include "base/log.h"
#include "catalog/listing/entries.h"
#include "catalog/listing/listing.h"

/* Finds the listed log that the store was made from, if it has not changed since. The caller holds `writing`. */
static const ag_listed_log *find_indexed(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta)
{
    const ag_path_entry *entry = ag_map_get(&listing->by_path, log->path);
    for (size_t i = 0; entry && i < entry->found.logs.count; i++)
        if (entry->logs[i].identity == meta->log_identity && ag_str_eq(entry->logs[i].inner, log->inner))
            return &entry->logs[i];
    return NULL;
}

/* Gives 0 on failure. The rest of a summary is of use without its details, so that is only reported, once. */
static int64_t keep_details(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta,
                            const ag_details *details)
{
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, meta);
    ag_listed_log key = {log->path, log->inner, meta->log_identity, .modified = listed ? listed->modified : 0};
    pthread_mutex_unlock(&listing->writing);
    if (!listed || !listing->details)
        return 0;
    int64_t id;
    ag_error err;
    bool is_kept = ag_details_file_add(listing->details, &key, details, &id, &err);
    if (!is_kept && err.code == AG_CORRUPT) { /* The file is empty by now. */
        ag_listing_check_details(listing);
        is_kept = ag_details_file_add(listing->details, &key, details, &id, &err);
    }
    if (!atomic_exchange(&listing->are_details_failing, !is_kept) && !is_kept)
        ag_log_message(AG_WARNING, "until the next start, SQL and the news lack the details of new runs: %s",
                       err.message);
    return is_kept ? id : 0;
}

static void encode_indexed(ag_listing *listing, const ag_listed_log *listed, const ag_store_meta *meta,
                           const ag_summary *summary, int64_t details_id, ag_buf *record)
{
    const ag_path_entry *entry = ag_map_get(&listing->by_path, listed->path);
    ag_arena arena = {0};
    ag_listed_path found = entry->found;
    ag_value_own(&ag_listed_path_type, &found, &arena);
    ag_listed_log *changed = &found.logs.items[listed - entry->logs];
    /* No walk notices a log that is replaced by one of the same size and time. The summary is the new one's. */
    if (ag_str_eq(meta->head.app_id, listed->head.app_id) &&
        ag_same_attempt_id(meta->head.attempt_id, listed->head.attempt_id))
        changed->head = meta->head;
    changed->summary = meta->summary;
    changed->evidence = AG_INDEX_EVIDENCE;
    changed->is_whole = true;
    ag_set_summary(changed, summary, details_id);
    ag_value_encode(&ag_listed_path_type, &found, record);
    ag_arena_free(&arena);
}

void ag_listing_note_index(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta,
                           const ag_summary *summary)
{
    int64_t details_id = summary ? keep_details(listing, log, meta, &summary->details) : 0;
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, meta);
    ag_buf encoded = {0};
    if (listed && (listed->evidence != AG_INDEX_EVIDENCE || summary))
        encode_indexed(listing, listed, meta, summary, details_id, &encoded);
    ag_str record = ag_buf_str(&encoded);
    ag_entries_update_and_unlock(listing, (ag_str_list){&record, record.len ? 1 : 0});
    ag_buf_free(&encoded);
    if (details_id && !listed) /* The log has gone meanwhile, and its purge may be over. */
        ag_details_file_remove(listing->details, (ag_i64_list){&details_id, 1}, &(ag_error){0});
}

ag_details_file *ag_listing_details(ag_listing *listing)
{
    return listing->details;
}

/* A summary that is newer than the list of the file's runs is not judged by it. */
static bool has_lost_details(const ag_listed_log *log, ag_detailed_runs kept, int64_t listed_at)
{
    return log->usage.ptr && (log->details_id < listed_at || log->details_id > ag_now_nanos()) &&
           !(kept.count && bsearch(&log->details_id, kept.items, kept.count, sizeof *kept.items, ag_compare_i64s));
}

void ag_listing_check_details(ag_listing *listing)
{
    ag_arena arena = {0};
    ag_detailed_runs kept;
    ag_error err;
    int64_t now = ag_now_nanos();
    if (listing->details && (ag_details_file_list(listing->details, &arena, &kept, &err) || err.code == AG_CORRUPT)) {
        ag_str_list records = {0};
        ag_buf encoded = {0};
        pthread_mutex_lock(&listing->writing);
        AG_MAP_EACH (slot, &listing->by_path) {
            ag_listed_path found = ((const ag_path_entry *)slot->value)->found;
            bool has_lost = false;
            AG_EACH (log, found.logs)
                has_lost |= has_lost_details(log, kept, now);
            if (!has_lost)
                continue;
            listing->kept_stamp = 0;
            ag_arena_reset(&listing->scratch);
            ag_value_own(&ag_listed_path_type, &found, &listing->scratch);
            AG_EACH (log, found.logs)
                ag_set_summary(log, NULL, 0);
            encoded.len = 0;
            ag_value_encode(&ag_listed_path_type, &found, &encoded);
            AG_APPEND(&arena, records, ag_arena_str(&arena, ag_buf_str(&encoded)));
        }
        ag_entries_update_and_unlock(listing, records);
        ag_buf_free(&encoded);
    }
    ag_arena_free(&arena);
}

bool ag_listing_end_reading(ag_listing *listing, ag_details_reader *reader, ag_error *err)
{
    ag_details_reader_close(reader);
    ag_code code = reader->err.code;
    if (!code)
        return true;
    ag_log_message(AG_WARNING, "%s", reader->err.message);
    if (code != AG_CORRUPT && code != AG_NOT_FOUND)
        return ag_fail(err, AG_UNAVAILABLE, "The details of the runs cannot be read just now: see the server's log.");
    if (code == AG_CORRUPT)
        ag_details_file_reset(listing->details);
    ag_listing_check_details(listing);
    return ag_fail(err, AG_UNAVAILABLE, "The details of some runs were lost, and are being made again: ask once more.");
}

bool ag_listing_lacks_usage(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta)
{
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, meta);
    bool lacks_usage = listed && !listed->usage.ptr && listing->journal && !listing->options->dry_run;
    pthread_mutex_unlock(&listing->writing);
    return lacks_usage;
}

/* Puts a changed copy in the place of a listed log. The caller holds `writing`. */
static void replace_and_unlock(ag_listing *listing, const ag_listed_log *listed, ag_listed_log changed)
{
    const ag_path_entry *entry = ag_map_get(&listing->by_path, listed->path);
    ag_arena arena = {0};
    ag_buf encoded = {0};
    ag_listed_path found = entry->found;
    found.logs = (ag_listed_log_list){0};
    AG_EACH (log, entry->found.logs)
        AG_APPEND(&arena, found.logs, log == listed ? changed : *log);
    ag_value_encode(&ag_listed_path_type, &found, &encoded);
    ag_str record = ag_buf_str(&encoded);
    ag_entries_update_and_unlock(listing, (ag_str_list){&record, 1});
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
}

void ag_listing_note_store(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta)
{
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, meta);
    if (!listed || listed->was_stored) {
        pthread_mutex_unlock(&listing->writing);
        return;
    }
    ag_listed_log changed = *listed;
    changed.was_stored = true;
    replace_and_unlock(listing, listed, changed);
}

void ag_listing_note_failure(ag_listing *listing, const ag_listed_log *log)
{
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, &(ag_store_meta){.log_identity = log->identity});
    if (!listed) {
        pthread_mutex_unlock(&listing->writing);
        return;
    }
    ag_listed_log changed = *listed;
    changed.failed_at = ag_now();
    replace_and_unlock(listing, listed, changed);
}
