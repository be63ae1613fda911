#include "catalog/listing/entries.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/listing/job.h"
#include "catalog/listing/kept.h"
#include "source/traits.h"

enum { SPARE_RECORDS = 256, RECORDS_PER_VIEW = 4096, LOCK_POLL_MICROS = 5000 };

bool ag_entry_is_kept(const ag_path_entry *entry)
{
    return entry->found.logs.count && ag_log_is_kept(entry->logs);
}

/* Returns NULL if the record is invalid. */
static ag_path_entry *decode_entry(ag_listing *listing, ag_str record)
{
    ag_listed_path found;
    ag_arena_reset(&listing->scratch);
    if (!ag_value_decode(&ag_listed_path_type, &found, record, &listing->scratch) || !found.path.len)
        return NULL;
    size_t logs_size = found.logs.count * sizeof(ag_listed_log);
    size_t jobs_size = 0;
    AG_EACH (log, found.logs) {
        log->job = ag_job_of(&log->head, &listing->scratch);
        jobs_size += log->job.len;
    }
    ag_path_entry *entry = ag_alloc(sizeof *entry + logs_size + found.path.len + 1 + record.len + jobs_size);
    char *path = memcpy((char *)entry->logs + logs_size, found.path.ptr, found.path.len);
    entry->record = (ag_str){memcpy(path + found.path.len + 1, record.ptr, record.len), record.len};
    ag_value_decode(&ag_listed_path_type, &entry->found, entry->record, &listing->scratch);
    entry->found.path.ptr = path;
    char *jobs = path + found.path.len + 1 + record.len;
    for (size_t i = 0; i < found.logs.count; i++) {
        entry->logs[i] = entry->found.logs.items[i];
        entry->logs[i].path = entry->found.path;
        ag_str job = found.logs.items[i].job;
        entry->logs[i].job = job.len ? (ag_str){memcpy(jobs, job.ptr, job.len), job.len} : AG_NO_STR;
        jobs += job.len;
    }
    entry->found.logs.items = entry->logs;
    return entry;
}

static void replace_logs(ag_views *views, ag_listed_log_list old, ag_listed_log_list new)
{
    for (size_t i = 0; i < AG_MAX(old.count, new.count); i++) {
        const ag_listed_log *before = i < old.count ? &old.items[i] : NULL;
        const ag_listed_log *after = i < new.count ? &new.items[i] : NULL;
        if (before && after && !ag_str_eq(before->head.app_id, after->head.app_id)) {
            ag_views_replace(views, before, NULL);
            before = NULL;
        }
        ag_views_replace(views, before, after);
    }
}

/* The listing takes ownership of the entry. */
static void apply(ag_listing *listing, ag_path_entry *entry)
{
    pthread_mutex_lock(&listing->views.lock);
    ag_path_entry *old = ag_map_remove(&listing->by_path, ag_map_find(&listing->by_path, entry->found.path));
    if (old) {
        entry->is_marked = old->is_marked;
        entry->is_duplicate_reported = old->is_duplicate_reported;
    }
    if (!entry->found.is_gone)
        ag_map_put(&listing->by_path, entry->found.path)->value = entry;
    pthread_mutex_unlock(&listing->views.lock);
    ag_views *views = ag_entry_is_kept(entry) || (old && ag_entry_is_kept(old)) ? &listing->kept : &listing->views;
    replace_logs(views, old ? old->found.logs : (ag_listed_log_list){0}, entry->found.logs);
    if (old)
        ag_views_discard(views, old);
    if (entry->found.is_gone)
        free(entry);
}

static void unlock_and_warn(ag_listing *listing)
{
    ag_listing_warnings warnings = listing->warnings;
    listing->warnings = (ag_listing_warnings){0};
    pthread_mutex_unlock(&listing->writing);
    AG_EACH (each, warnings) {
        if (!each->path || ag_source_stat(each->path, &(ag_source_entry){0}, &(ag_error){0}))
            ag_log_message(AG_WARNING, "%s", each->text);
        free(each->text);
        free(each->path);
    }
    free(warnings.items);
}

/* A restored savepoint is meant to stand beside its log. A log that has been renamed may be listed under both names
 * for a moment: a local one is looked for, and a remote one is judged by its name. */
static void report_duplicates(ag_listing *listing, const ag_listed_app *app)
{
    for (size_t i = app->attempt_count; i < app->log_count; i++) {
        const ag_listed_log *loser = app->logs[i];
        ag_path_entry *entry = ag_map_get(&listing->by_path, loser->path);
        const ag_listed_log *winner = ag_attempt_of(app, loser->head.attempt_id);
        if (ag_log_is_saved(winner) || ag_log_is_saved(loser))
            continue;
        bool is_remote = ag_source_traits_of(loser->path.ptr).has_costly_requests;
        if (!entry->is_duplicate_reported && !(is_remote && loser->in_progress))
            AG_PUSH(listing->warnings,
                    (ag_listing_warning){ag_format("two logs hold the same attempt of %.*s: serving %s, and not %s",
                                                   AG_FMT(app->id), winner->path.ptr, loser->path.ptr),
                                         is_remote ? NULL : ag_strdup(loser->path.ptr)});
        entry->is_duplicate_reported = true;
    }
}

static size_t count_indexed(const ag_path_entry *entry)
{
    size_t count = 0;
    AG_EACH (log, entry->found.logs)
        count += (log->evidence == AG_INDEX_EVIDENCE) + (log->usage.ptr != NULL) + log->was_stored;
    return count;
}

/* Once this process scans for itself, all that another can tell it is the summary of a log that both see alike. */
static void adopt(ag_listing *listing, ag_path_entry *entry)
{
    const ag_path_entry *ours = ag_map_get(&listing->by_path, entry->found.path);
    bool is_alike = ours && ours->found.stamp == entry->found.stamp && !entry->found.is_gone;
    int gain = is_alike ? AG_COMPARE(count_indexed(entry), count_indexed(ours)) : 0;
    if (gain ? gain > 0 : !listing->is_loaded)
        apply(listing, entry);
    else
        free(entry);
}

bool ag_entries_take_record(void *context, size_t number, ag_str record)
{
    ag_listing *listing = context;
    pthread_mutex_lock(&listing->writing);
    ag_path_entry *entry = decode_entry(listing, record);
    bool is_sound = entry;
    if (is_sound)
        adopt(listing, entry);
    if (number % RECORDS_PER_VIEW == RECORDS_PER_VIEW - 1)
        ag_views_publish(&listing->views, listing->is_partial);
    pthread_mutex_unlock(&listing->writing);
    return is_sound;
}

static void forget_unsaved(ag_listing *listing)
{
    ag_arena_free(&listing->unsaved_arena);
    listing->unsaved_arena = (ag_arena){0};
    listing->unsaved = (ag_str_list){0};
}

static void add_unsaved(ag_listing *listing, ag_str record)
{
    if (!listing->journal || listing->options->dry_run)
        return;
    if (listing->unsaved.count > 2 * listing->by_path.count + SPARE_RECORDS) {
        forget_unsaved(listing);
        listing->needs_rewrite = true;
    }
    AG_APPEND(&listing->unsaved_arena, listing->unsaved, ag_arena_str(&listing->unsaved_arena, record));
}

static void write_journal(ag_listing *listing, ag_error *err)
{
    pthread_mutex_lock(&listing->writing);
    bool rewrites = ag_journal_count(listing->journal) > 2 * listing->by_path.count + SPARE_RECORDS ||
                    (listing->needs_rewrite && listing->unsaved.count);
    if (rewrites) {
        AG_MAP_EACH (slot, &listing->by_path)
            ag_journal_add(listing->journal, ((ag_path_entry *)slot->value)->record);
        listing->needs_rewrite = false;
    } else
        AG_EACH (record, listing->unsaved)
            ag_journal_add(listing->journal, *record);
    forget_unsaved(listing);
    pthread_mutex_unlock(&listing->writing);
    if (!rewrites)
        ag_journal_append(listing->journal, err);
    else if (ag_journal_rewrite(listing->journal, err))
        listing->is_journal_failing = false;
}

static bool lock_journal(ag_journal *journal, int64_t wait_millis, ag_error *err)
{
    for (int64_t end = ag_monotonic() + wait_millis; !ag_journal_lock(journal, err); usleep(LOCK_POLL_MICROS))
        if (err->code != AG_CONFLICT || ag_monotonic() >= end)
            return false;
    err->code = AG_OK;
    return true;
}

/* The listing works without its journal, so a failure is only reported, once. */
void ag_entries_sync(ag_listing *listing, int64_t wait_millis)
{
    ag_error err = {0};
    bool is_dry = listing->options->dry_run;
    pthread_mutex_lock(&listing->journal_lock);
    bool uses_journal = listing->journal && (!is_dry || ag_journal_exists(listing->journal));
    if (uses_journal && lock_journal(listing->journal, wait_millis, &err)) {
        if (!is_dry)
            write_journal(listing, &err);
        ag_journal_unlock(listing->journal);
    }
    bool has_failed = err.code && err.code != AG_CONFLICT;
    if (has_failed && !listing->is_journal_failing)
        ag_log_message(AG_WARNING, "the listing is not being kept for the next start: %s", err.message);
    listing->is_journal_failing |= has_failed;
    pthread_mutex_lock(&listing->writing);
    listing->needs_rewrite |= has_failed;
    ag_views_publish(&listing->views, listing->is_partial);
    pthread_mutex_unlock(&listing->writing);
    pthread_mutex_unlock(&listing->journal_lock);
}

/* Returns whether the record says anything new. */
static bool apply_record(ag_listing *listing, ag_str record)
{
    ag_path_entry *entry = decode_entry(listing, record);
    AG_ASSERT(entry);
    const ag_path_entry *old = ag_map_get(&listing->by_path, entry->found.path);
    if (old ? ag_str_eq(old->record, record) : entry->found.is_gone) {
        free(entry);
        return false;
    }
    if (entry->found.problem.ptr && !(old && ag_str_eq(old->found.problem, entry->found.problem)))
        AG_PUSH(listing->warnings, (ag_listing_warning){ag_format("%s is not listed: %.*s", entry->found.path.ptr,
                                                                  AG_FMT(entry->found.problem))});
    apply(listing, entry);
    add_unsaved(listing, record);
    return true;
}

void ag_entries_update_and_unlock(ag_listing *listing, ag_str_list records)
{
    bool has_changes = false;
    AG_EACH (record, records)
        has_changes |= apply_record(listing, *record);
    AG_EACH (app, listing->views.changed)
        if (listing->is_loaded && !(*app)->is_retired)
            report_duplicates(listing, *app);
    bool needs_sync = has_changes || (listing->unsaved.count && !listing->needs_rewrite);
    unlock_and_warn(listing);
    if (needs_sync)
        ag_entries_sync(listing, 0);
}

void ag_set_summary(ag_listed_log *log, const ag_summary *summary, int64_t details_id)
{
    log->ending = summary ? summary->ending : (ag_ending){0};
    log->usage = summary ? summary->usage : AG_NO_STR;
    log->totals = summary ? summary->details.totals : AG_NO_STR;
    log->details_id = details_id;
    log->detail_tables = 0;
    for (int table = 0; summary && details_id && table < AG_DETAIL_TABLE_COUNT; table++)
        log->detail_tables |= (summary->details.rows[table].len > 0) << table;
}
