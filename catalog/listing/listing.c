#include "catalog/listing/listing.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/core/journal.h"
#include "catalog/listing/job.h"
#include "catalog/listing/kept.h"
#include "catalog/listing/reports.h"
#include "catalog/listing/views.h"
#include "redact/names.h"
#include "replay/labels.h"
#include "schemas/fleet.h"
#include "schemas/tables.h"
#include "source/traits.h"

enum {
    SPARE_RECORDS = 256,
    RECORDS_PER_VIEW = 4096,
    MAX_LOCK_WAIT_MILLIS = 3000, /* Only the first read and the last write wait for another process. */
    LOCK_POLL_MICROS = 5000,
};

/* One allocation: this, its logs, its path with a terminator, the record that its other texts point into, and its logs'
 * jobs. */
typedef struct {
    ag_listed_path found;
    ag_str record;
    bool is_marked, is_duplicate_reported;
    ag_listed_log logs[];
} path_entry;

/* A line for the program's log, which is written once the lock has been released. */
typedef struct {
    char *text;
    char *path; /* If set, the warning is dropped unless this still exists. */
} warning;

typedef AG_VEC(warning) warning_list;

struct ag_listing {
    const ag_catalog_options *options;
    ag_views views, kept;
    uint64_t kept_stamp; /* This tells whether summaries have come or gone. `writing` guards it. */
    ag_reports *reports;
    ag_map by_path; /* Changes hold both `writing` and `views.lock`, so either will do for reading. */

    pthread_mutex_t writing;
    ag_arena scratch;
    bool is_loaded, is_partial;
    warning_list warnings;
    ag_arena unsaved_arena;
    ag_str_list unsaved; /* the records that the journal lacks */
    bool needs_rewrite;  /* The journal lacks more than those. */

    pthread_mutex_t journal_lock;
    ag_journal *journal;
    bool is_journal_failing;

    ag_details_file *details;
    atomic_bool are_details_failing;
};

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

const ag_listed_log *ag_listing_attempt(ag_listing *listing, ag_str app_id, ag_str attempt_id)
{
    const ag_listed_app *app = ag_listing_app(listing, app_id);
    for (size_t i = 0; app && i < app->attempt_count; i++)
        if (ag_same_attempt_id(app->logs[i]->head.attempt_id, attempt_id))
            return app->logs[i];
    return NULL;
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
    path_entry *entry = ag_map_get(&listing->by_path, path);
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

static bool is_kept(const path_entry *entry)
{
    return entry->found.logs.count && ag_log_is_kept(entry->logs);
}

ag_str_list ag_listing_take_unmarked(ag_listing *listing, ag_arena *arena)
{
    ag_str_list paths = {0};
    pthread_mutex_lock(&listing->writing);
    AG_MAP_EACH (slot, &listing->by_path) {
        path_entry *entry = slot->value;
        if (!entry->is_marked && !is_kept(entry))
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

/* Returns NULL if the record is invalid. */
static path_entry *decode_entry(ag_listing *listing, ag_str record)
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
    path_entry *entry = ag_alloc(sizeof *entry + logs_size + found.path.len + 1 + record.len + jobs_size);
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
static void apply(ag_listing *listing, path_entry *entry)
{
    pthread_mutex_lock(&listing->views.lock);
    path_entry *old = ag_map_remove(&listing->by_path, ag_map_find(&listing->by_path, entry->found.path));
    if (old) {
        entry->is_marked = old->is_marked;
        entry->is_duplicate_reported = old->is_duplicate_reported;
    }
    if (!entry->found.is_gone)
        ag_map_put(&listing->by_path, entry->found.path)->value = entry;
    pthread_mutex_unlock(&listing->views.lock);
    ag_views *views = is_kept(entry) || (old && is_kept(old)) ? &listing->kept : &listing->views;
    replace_logs(views, old ? old->found.logs : (ag_listed_log_list){0}, entry->found.logs);
    if (old)
        ag_views_discard(views, old);
    if (entry->found.is_gone)
        free(entry);
}

static void unlock_and_warn(ag_listing *listing)
{
    warning_list warnings = listing->warnings;
    listing->warnings = (warning_list){0};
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
        path_entry *entry = ag_map_get(&listing->by_path, loser->path);
        const ag_listed_log *winner = ag_listing_attempt(listing, app->id, loser->head.attempt_id);
        if (ag_log_is_saved(winner) || ag_log_is_saved(loser))
            continue;
        bool is_remote = ag_source_traits_of(loser->path.ptr).has_costly_requests;
        if (!entry->is_duplicate_reported && !(is_remote && loser->in_progress))
            AG_PUSH(listing->warnings,
                    (warning){ag_format("two logs hold the same attempt of %.*s: serving %s, and not %s",
                                        AG_FMT(app->id), winner->path.ptr, loser->path.ptr),
                              is_remote ? NULL : ag_strdup(loser->path.ptr)});
        entry->is_duplicate_reported = true;
    }
}

static size_t count_indexed(const path_entry *entry)
{
    size_t count = 0;
    AG_EACH (log, entry->found.logs)
        count += (log->evidence == AG_INDEX_EVIDENCE) + (log->usage.ptr != NULL) + log->was_stored;
    return count;
}

/* Once this process scans for itself, all that another can tell it is the summary of a log that both see alike. */
static void adopt(ag_listing *listing, path_entry *entry)
{
    const path_entry *ours = ag_map_get(&listing->by_path, entry->found.path);
    bool is_alike = ours && ours->found.stamp == entry->found.stamp && !entry->found.is_gone;
    int gain = is_alike ? AG_COMPARE(count_indexed(entry), count_indexed(ours)) : 0;
    if (gain ? gain > 0 : !listing->is_loaded)
        apply(listing, entry);
    else
        free(entry);
}

static bool take_journal_record(void *context, size_t number, ag_str record)
{
    ag_listing *listing = context;
    pthread_mutex_lock(&listing->writing);
    path_entry *entry = decode_entry(listing, record);
    bool is_sound = entry;
    if (is_sound)
        adopt(listing, entry);
    if (number % RECORDS_PER_VIEW == RECORDS_PER_VIEW - 1)
        ag_views_publish(&listing->views, listing->is_partial);
    pthread_mutex_unlock(&listing->writing);
    return is_sound;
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
    listing->journal = ag_journal_new(
        directory, name, (ag_journal_options){format, .never_waits = true, .on_record = take_journal_record, listing});
    free(directory);
    free(name);
    free(format);
    return listing;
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
            ag_journal_add(listing->journal, ((path_entry *)slot->value)->record);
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

/* Reads what other processes have added to the journal, writes what it lacks, and then publishes a view. While another
 * process holds the journal, the records wait for the next call. The listing works without its journal, so a failure
 * is only reported, once. */
static void sync_and_publish(ag_listing *listing, int64_t wait_millis)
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

void ag_listing_free(ag_listing *listing)
{
    if (!listing)
        return;
    if (listing->unsaved.count)
        sync_and_publish(listing, MAX_LOCK_WAIT_MILLIS);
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

/* Only the caller's thread sets `is_loaded`, so it may read that without the lock. */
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

void ag_listing_load(ag_listing *listing)
{
    ag_listing_load_reports(listing);
    sync_and_publish(listing, listing->is_loaded ? 0 : MAX_LOCK_WAIT_MILLIS);
    if (!listing->is_loaded && !listing->options->dry_run)
        ag_listing_check_details(listing);
    pthread_mutex_lock(&listing->writing);
    listing->is_loaded = true;
    bool is_partial = listing->is_partial;
    pthread_mutex_unlock(&listing->writing);
    if (!is_partial)
        ag_listing_load_kept(listing);
}

/* Returns whether the record says anything new. */
static bool apply_record(ag_listing *listing, ag_str record)
{
    path_entry *entry = decode_entry(listing, record);
    AG_ASSERT(entry);
    const path_entry *old = ag_map_get(&listing->by_path, entry->found.path);
    if (old ? ag_str_eq(old->record, record) : entry->found.is_gone) {
        free(entry);
        return false;
    }
    if (entry->found.problem.ptr && !(old && ag_str_eq(old->found.problem, entry->found.problem)))
        AG_PUSH(listing->warnings,
                (warning){ag_format("%s is not listed: %.*s", entry->found.path.ptr, AG_FMT(entry->found.problem))});
    apply(listing, entry);
    add_unsaved(listing, record);
    return true;
}

/* The caller holds `writing`. */
static void update_and_unlock(ag_listing *listing, ag_str_list records)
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
        sync_and_publish(listing, 0);
}

void ag_listing_update(ag_listing *listing, ag_str_list records)
{
    pthread_mutex_lock(&listing->writing);
    update_and_unlock(listing, records);
}

void ag_listing_end_first_scan(ag_listing *listing)
{
    ag_listing_load_kept(listing);
    pthread_mutex_lock(&listing->writing);
    listing->is_partial = false;
    ag_views_publish(&listing->views, false);
    pthread_mutex_unlock(&listing->writing);
}

/* Finds the listed log that the store was made from, if it has not changed since. The caller holds `writing`. */
static const ag_listed_log *find_indexed(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta)
{
    const path_entry *entry = ag_map_get(&listing->by_path, log->path);
    for (size_t i = 0; entry && i < entry->found.logs.count; i++)
        if (entry->logs[i].identity == meta->log_identity && ag_str_eq(entry->logs[i].inner, log->inner))
            return &entry->logs[i];
    return NULL;
}

static void set_summary(ag_listed_log *log, const ag_summary *summary, int64_t details_id)
{
    log->ending = summary ? summary->ending : (ag_ending){0};
    log->usage = summary ? summary->usage : AG_NO_STR;
    log->totals = summary ? summary->details.totals : AG_NO_STR;
    log->details_id = details_id;
    log->detail_tables = 0;
    for (int table = 0; summary && details_id && table < AG_DETAIL_TABLE_COUNT; table++)
        log->detail_tables |= (summary->details.rows[table].len > 0) << table;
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
    const path_entry *entry = ag_map_get(&listing->by_path, listed->path);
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
    set_summary(changed, summary, details_id);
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
    update_and_unlock(listing, (ag_str_list){&record, record.len ? 1 : 0});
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
            ag_listed_path found = ((const path_entry *)slot->value)->found;
            bool has_lost = false;
            AG_EACH (log, found.logs)
                has_lost |= has_lost_details(log, kept, now);
            if (!has_lost)
                continue;
            listing->kept_stamp = 0;
            ag_arena_reset(&listing->scratch);
            ag_value_own(&ag_listed_path_type, &found, &listing->scratch);
            AG_EACH (log, found.logs)
                set_summary(log, NULL, 0);
            encoded.len = 0;
            ag_value_encode(&ag_listed_path_type, &found, &encoded);
            AG_APPEND(&arena, records, ag_arena_str(&arena, ag_buf_str(&encoded)));
        }
        update_and_unlock(listing, records);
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
    const path_entry *entry = ag_map_get(&listing->by_path, listed->path);
    ag_arena arena = {0};
    ag_buf encoded = {0};
    ag_listed_path found = entry->found;
    found.logs = (ag_listed_log_list){0};
    AG_EACH (log, entry->found.logs)
        AG_APPEND(&arena, found.logs, log == listed ? changed : *log);
    ag_value_encode(&ag_listed_path_type, &found, &encoded);
    ag_str record = ag_buf_str(&encoded);
    update_and_unlock(listing, (ag_str_list){&record, 1});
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
        set_summary(&log, &summary, details_id);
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
        const path_entry *entry = slot->value;
        ag_map_entry *file = is_kept(entry) ? ag_map_find(files, entry->found.path) : NULL;
        if (file && entry->logs[0].usage.ptr)
            ag_map_remove(files, file);
        if (file || !is_kept(entry))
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
        update_and_unlock(listing, records);
    }
    ag_arena_free(&arena);
}

const ag_listed_app *ag_listing_kept_app(ag_listing *listing, ag_str app_id)
{
    return ag_views_find(&listing->kept, app_id);
}
