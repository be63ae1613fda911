#include "catalog/listing.h"

#include <inttypes.h>

#include "base/log.h"
#include "catalog/journal.h"
#include "catalog/views.h"
#include "schemas/fleet.h"
#include "schemas/tables.h"
#include "source/source.h"

enum { SPARE_RECORDS = 256, RECORDS_PER_VIEW = 4096 };

/* One allocation: this, its logs, its path with a terminator, and the record that its other texts point into. */
typedef struct {
    ag_listed_path found;
    ag_str record;
    bool is_marked, is_rival_reported;
    ag_listed_log logs[];
} path_entry;

struct ag_listing {
    const ag_catalog_options *options;
    ag_views views;
    ag_map by_path; /* changes under both locks, so that either will do for reading */

    pthread_mutex_t writing;
    ag_journal *journal;
    ag_arena scratch;
    bool is_loaded, is_partial;
    bool is_journal_behind; /* a write has failed */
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

ag_str_list ag_listing_take_unmarked(ag_listing *listing, ag_arena *arena)
{
    ag_str_list paths = {0};
    pthread_mutex_lock(&listing->writing);
    AG_MAP_EACH (slot, &listing->by_path) {
        path_entry *entry = slot->value;
        if (!entry->is_marked)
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

/* NULL if the record makes no sense. */
static path_entry *decode_entry(ag_listing *listing, ag_str record)
{
    ag_listed_path found;
    ag_arena_reset(&listing->scratch);
    if (!ag_value_decode(&ag_listed_path_type, &found, record, &listing->scratch) || !found.path.len)
        return NULL;
    size_t logs_size = found.logs.count * sizeof(ag_listed_log);
    path_entry *entry = ag_alloc(sizeof *entry + logs_size + found.path.len + 1 + record.len);
    char *path = memcpy((char *)entry->logs + logs_size, found.path.ptr, found.path.len);
    entry->record = (ag_str){memcpy(path + found.path.len + 1, record.ptr, record.len), record.len};
    ag_value_decode(&ag_listed_path_type, &entry->found, entry->record, &listing->scratch);
    entry->found.path.ptr = path;
    for (size_t i = 0; i < found.logs.count; i++) {
        entry->logs[i] = entry->found.logs.items[i];
        entry->logs[i].path = entry->found.path;
    }
    entry->found.logs.items = entry->logs;
    return entry;
}

static void replace_logs(ag_listing *listing, ag_listed_log_list old, ag_listed_log_list new)
{
    for (size_t i = 0; i < AG_MAX(old.count, new.count); i++) {
        const ag_listed_log *before = i < old.count ? &old.items[i] : NULL;
        const ag_listed_log *after = i < new.count ? &new.items[i] : NULL;
        if (before && after && !ag_str_eq(before->head.app_id, after->head.app_id)) {
            ag_views_replace(&listing->views, before, NULL);
            before = NULL;
        }
        ag_views_replace(&listing->views, before, after);
    }
}

/* Takes the entry. */
static void apply(ag_listing *listing, path_entry *entry)
{
    pthread_mutex_lock(&listing->views.lock);
    path_entry *old = ag_map_remove(&listing->by_path, ag_map_find(&listing->by_path, entry->found.path));
    if (old) {
        entry->is_marked = old->is_marked;
        entry->is_rival_reported = old->is_rival_reported;
    }
    if (!entry->found.is_gone)
        ag_map_put(&listing->by_path, entry->found.path)->value = entry;
    pthread_mutex_unlock(&listing->views.lock);
    replace_logs(listing, old ? old->found.logs : (ag_listed_log_list){0}, entry->found.logs);
    if (old)
        ag_views_discard(&listing->views, old);
    if (entry->found.is_gone)
        free(entry);
}

/* Such a log may be listed under both names for a moment. This runs under the lock, so it never asks the network. */
static bool may_be_renamed(const ag_listed_log *log)
{
    if (ag_source_is_remote(log->path.ptr))
        return log->in_progress;
    return !ag_source_stat(log->path.ptr, &(ag_source_entry){0}, &(ag_error){0});
}

/* A restored savepoint is meant to stand beside its log. */
static void report_rivals(ag_listing *listing, const ag_listed_app *app)
{
    for (size_t i = app->attempt_count; i < app->log_count; i++) {
        const ag_listed_log *loser = app->logs[i];
        path_entry *entry = ag_map_get(&listing->by_path, loser->path);
        const ag_listed_log *winner = ag_listing_attempt(listing, app->id, loser->head.attempt_id);
        if (ag_log_is_saved(winner) || ag_log_is_saved(loser))
            continue;
        if (!entry->is_rival_reported && !may_be_renamed(loser))
            ag_say(AG_WARNING, "two logs hold the same attempt of %.*s: serving %s, and not %s", AG_FMT(app->id),
                   winner->path.ptr, loser->path.ptr);
        entry->is_rival_reported = true;
    }
}

static void publish(ag_listing *listing, bool reports_rivals)
{
    AG_EACH (app, listing->views.changed)
        if (reports_rivals && !(*app)->is_retired)
            report_rivals(listing, *app);
    ag_views_publish(&listing->views, listing->is_partial);
}

static size_t count_indexed(const path_entry *entry)
{
    size_t count = 0;
    AG_EACH (log, entry->found.logs)
        count += (log->evidence == AG_INDEX_EVIDENCE) + (log->usage.ptr != NULL);
    return count;
}

/* Once this process scans for itself, all that another can tell it is the summary of a log that both see alike. */
static bool adopt_record(void *context, size_t number, ag_str record)
{
    ag_listing *listing = context;
    path_entry *entry = decode_entry(listing, record);
    if (!entry)
        return false;
    const path_entry *ours = ag_map_get(&listing->by_path, entry->found.path);
    bool is_alike = ours && ours->found.stamp == entry->found.stamp && !entry->found.is_gone;
    int gain = is_alike ? AG_COMPARE(count_indexed(entry), count_indexed(ours)) : 0;
    if (gain ? gain > 0 : !listing->is_loaded)
        apply(listing, entry);
    else
        free(entry);
    if (number % RECORDS_PER_VIEW == RECORDS_PER_VIEW - 1)
        publish(listing, false);
    return true;
}

ag_listing *ag_listing_new(const ag_catalog_options *options)
{
    ag_listing *listing = AG_NEW(ag_listing);
    *listing = (ag_listing){.options = options, .writing = PTHREAD_MUTEX_INITIALIZER, .is_partial = true};
    ag_views_init(&listing->views);
    if (options->single_log || !options->log_directories.count) /* the logs are named anew by each run */
        return listing;
    char *directory = ag_format("%s/listings", options->store_directory);
    char *name = ag_format("%016" PRIx64, ag_log_directories_hash(options));
    uint64_t versions = ag_type_fingerprint(&ag_usage_type, (uint64_t)AG_USAGE_VERSION << 32 | AG_STORE_VERSION);
    char *format = ag_format("listing %016" PRIx64, ag_type_fingerprint(&ag_listed_path_type, versions));
    listing->journal = ag_journal_new(directory, name, (ag_journal_options){format, .visit = adopt_record, listing});
    free(directory);
    free(name);
    free(format);
    return listing;
}

void ag_listing_free(ag_listing *listing)
{
    if (!listing)
        return;
    ag_views_free(&listing->views);
    AG_MAP_EACH (slot, &listing->by_path)
        free(slot->value);
    ag_map_free(&listing->by_path);
    ag_journal_free(listing->journal);
    ag_arena_free(&listing->scratch);
    free(listing);
}

static bool write_journal(ag_listing *listing, ag_str_list records, ag_error *err)
{
    bool is_wasteful = ag_journal_count(listing->journal) > 2 * listing->by_path.count + SPARE_RECORDS;
    if (!is_wasteful && !(listing->is_journal_behind && records.count)) {
        AG_EACH (record, records)
            ag_journal_add(listing->journal, *record);
        return ag_journal_append(listing->journal, err);
    }
    AG_MAP_EACH (slot, &listing->by_path)
        ag_journal_add(listing->journal, ((path_entry *)slot->value)->record);
    listing->is_journal_behind &= !ag_journal_rewrite(listing->journal, err);
    return !err->code;
}

/* The listing works without its journal, so a failure is only reported, once. */
static void keep(ag_listing *listing, ag_str_list records)
{
    ag_error err = {0};
    bool is_dry = listing->options->dry_run;
    bool uses_journal = listing->journal && (!is_dry || ag_journal_exists(listing->journal));
    if (uses_journal && ag_journal_lock(listing->journal, &err)) {
        if (!is_dry)
            write_journal(listing, records, &err);
        ag_journal_unlock(listing->journal);
    }
    if (err.code && !listing->is_journal_behind)
        ag_say(AG_WARNING, "the listing is not being kept for the next start: %s", err.message);
    listing->is_journal_behind |= err.code != AG_OK;
    publish(listing, listing->is_loaded);
}

void ag_listing_load(ag_listing *listing)
{
    pthread_mutex_lock(&listing->writing);
    keep(listing, (ag_str_list){0});
    listing->is_loaded = true;
    pthread_mutex_unlock(&listing->writing);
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
        ag_say(AG_WARNING, "%s is not listed: %.*s", entry->found.path.ptr, AG_FMT(entry->found.problem));
    apply(listing, entry);
    return true;
}

static void update(ag_listing *listing, ag_str_list records)
{
    AG_VEC(ag_str) news = {0};
    AG_EACH (record, records)
        if (apply_record(listing, *record))
            AG_PUSH(news, *record);
    if (news.count)
        keep(listing, (ag_str_list){news.items, news.count});
    free(news.items);
}

void ag_listing_update(ag_listing *listing, ag_str_list records)
{
    pthread_mutex_lock(&listing->writing);
    update(listing, records);
    pthread_mutex_unlock(&listing->writing);
}

void ag_listing_end_first_scan(ag_listing *listing)
{
    pthread_mutex_lock(&listing->writing);
    listing->is_partial = false;
    publish(listing, true);
    pthread_mutex_unlock(&listing->writing);
}

/* The listing's own record of the log, if the store was made from that. Under the lock for writing. */
static const ag_listed_log *find_indexed(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta)
{
    const path_entry *entry = ag_map_get(&listing->by_path, log->path);
    for (size_t i = 0; entry && i < entry->found.logs.count; i++)
        if (entry->logs[i].identity == meta->log_identity && ag_str_eq(entry->logs[i].inner, log->inner))
            return &entry->logs[i];
    return NULL;
}

static void note_index(ag_listing *listing, const ag_listed_log *listed, const ag_store_meta *meta, ag_str usage)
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
    changed->usage = usage;
    ag_buf encoded = {0};
    ag_value_encode(&ag_listed_path_type, &found, &encoded);
    ag_str record = ag_buf_str(&encoded);
    update(listing, (ag_str_list){&record, 1});
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
}

void ag_listing_note_index(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta, ag_str usage)
{
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, meta);
    if (listed && (listed->evidence != AG_INDEX_EVIDENCE || usage.ptr))
        note_index(listing, listed, meta, usage);
    pthread_mutex_unlock(&listing->writing);
}

bool ag_listing_lacks_usage(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta)
{
    pthread_mutex_lock(&listing->writing);
    const ag_listed_log *listed = find_indexed(listing, log, meta);
    bool lacks_usage = listed && !listed->usage.ptr && listing->journal && !listing->options->dry_run;
    pthread_mutex_unlock(&listing->writing);
    return lacks_usage;
}
