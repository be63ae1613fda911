#include "catalog/retention/cleaner.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"
#include "catalog/listing/kept.h"
#include "catalog/listing/outcome.h"
#include "catalog/open/store_job.h"
#include "catalog/open/usage.h"
#include "catalog/retention/choice.h"
#include "catalog/retention/deletions.h"
#include "insight/cause/diagnosis.h"
#include "insight/details/details.h"
#include "insight/findings/usage.h"
#include "insight/whatif/run_cost.h"

enum { KEPT_COST_PARTS = 100, RETRY_MILLIS = 60 * 1000 };

static ag_kept_run summarise(ag_listing *listing, const ag_listed_log *log, ag_reader *reader)
{
    const ag_store_meta *meta = ag_store_meta_of(reader->store);
    const ag_log_head *head = &meta->head;
    ag_app_reader app = {reader, meta->summary.last_event_time};
    const ag_view *view = ag_listing_view(listing);
    ag_circumstances around = ag_stored_circumstances(ag_outcome_context_of(listing, view), log, reader->store);
    ag_kept_run run = {*head,
                       head->program,
                       head->job_setting,
                       log->head.labels,
                       head->acls,
                       log->size,
                       log->modified,
                       log->in_progress,
                       meta->summary,
                       ag_judge_ending(&app),
                       .diagnosis = ag_diagnose(&app, &around)};
    ag_value_own(&ag_diagnosis_type, &run.diagnosis, reader->arena);
    ag_listing_release(listing, view);
    ag_details details = ag_read_details(&app, &run.diagnosis);
    run.rows = ag_kept_rows(&details, reader->arena);
    run.usage = ag_usage_of(reader, &run.diagnosis.findings);
    run.usage.tables = AG_STR(""); /* The diagnosis has them. */
    run.cost = ag_read_run_cost(&app, KEPT_COST_PARTS);
    return run;
}

/* The files are looked at again after the replay, which may have taken long. */
static bool find_unchanged(const ag_listed_log *listed, ag_arena *arena, ag_log *log, ag_error *err)
{
    ag_logs logs;
    if (!ag_logs_at(listed->path.ptr, arena, &logs, err))
        return false;
    if (logs.count != 1 || *logs.items[0].inner || (int64_t)logs.items[0].identity != listed->identity)
        return ag_fail(err, AG_CONFLICT, "it has changed since it was listed");
    *log = logs.items[0];
    return true;
}

/* Of two logs of one attempt, the summary is that of the one which is served, unless that is a savepoint's copy. */
static bool has_better_twin(ag_listing *listing, const ag_listed_log *log)
{
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_log *served = ag_listing_attempt(listing, log->head.app_id, log->head.attempt_id);
    const ag_listed_app *kept = ag_listing_kept_app(listing, log->head.app_id);
    bool has_twin = served && !ag_str_eq(served->path, log->path) && !ag_log_is_saved(served) &&
                    served->head.start_time == log->head.start_time;
    for (size_t i = 0; kept && i < kept->attempt_count; i++)
        has_twin |= ag_same_attempt_id(kept->logs[i]->head.attempt_id, log->head.attempt_id) &&
                    kept->logs[i]->head.start_time == log->head.start_time && ag_log_is_complete(kept->logs[i]) &&
                    !ag_log_is_complete(log);
    ag_listing_release(listing, view);
    return has_twin;
}

static bool keep_summary(ag_listing *listing, ag_store_dir *dir, const ag_listed_log *log, ag_error *err)
{
    ag_store_job job = {.dir = dir, .listed = log, .how = {.threads = 1, .yields = true, .is_temporary = true}};
    if (!ag_store_job_reuse(&job))
        ag_store_job_replay(&job);
    *err = job.err;
    if (!err->code && ag_store_meta_of(job.held->store)->log_identity != log->identity)
        ag_fail(err, AG_CONFLICT, "it has changed since it was listed");
    /* Later runs of the job are judged by this one. */
    if (!err->code && ag_keep_usage(listing, log, job.held->store, err)) {
        ag_reader reader = {job.held->store, &job.arena};
        ag_kept_run run = summarise(listing, log, &reader);
        *err = reader.err;
        if (!err->code)
            ag_kept_write(ag_listing_options(listing), log->path.ptr, &run, err);
    }
    ag_store_job_reset(&job);
    return !err->code;
}

static bool clean_one(ag_listing *listing, ag_store_dir *dir, ag_deletions *deletions, const ag_listed_log *listed,
                      ag_error *err)
{
    ag_arena arena = {0};
    ag_log log;
    bool is_deleted = (has_better_twin(listing, listed) || keep_summary(listing, dir, listed, err)) &&
                      find_unchanged(listed, &arena, &log, err) && ag_delete_log(deletions, &log, err);
    ag_arena_free(&arena);
    return is_deleted;
}

static int compare_starts(const void *left, const void *right)
{
    const ag_listed_log *a = ((const ag_expired_log *)left)->log, *b = ((const ag_expired_log *)right)->log;
    int order = AG_COMPARE(a->head.start_time, b->head.start_time);
    return order ? order : ag_compare_log_ages(&a, &b);
}

/* A pass can take hours, so it works on copies and holds no view. */
static ag_expired_logs copy_expired(ag_listing *listing, ag_arena *arena)
{
    const ag_view *view = ag_listing_view(listing);
    ag_expired_logs expired = ag_expired_logs_in(listing, view, arena);
    AG_EACH (one, expired) {
        ag_listed_log *copy = AG_ARENA_NEW(arena, ag_listed_log, 1);
        *copy = *one->log;
        ag_value_own(&ag_listed_log_type, copy, arena);
        copy->path = ag_arena_str(arena, one->log->path);
        one->log = copy;
    }
    ag_listing_release(listing, view);
    AG_SORT(expired, compare_starts); /* A run is judged by those before it, whatever the times of their files. */
    return expired;
}

static bool make_pass(ag_listing *listing, ag_store_dir *dir, const atomic_bool *is_stopping,
                      ag_cleaning_callback *report, void *context, ag_error *err)
{
    const ag_catalog_options *options = ag_listing_options(listing);
    ag_deletions *deletions = options->retention.deletes ? ag_deletions_open(options, err) : NULL;
    if (options->retention.deletes && !deletions)
        return false;
    ag_arena arena = {0};
    ag_expired_logs expired = copy_expired(listing, &arena);
    for (size_t i = 0; i < expired.count && !*is_stopping; i++) {
        const ag_listed_log *log = expired.items[i].log;
        ag_error failure = {0};
        ag_cleaning state = expired.items[i].is_spared                          ? AG_CLEANING_SPARED
                            : !deletions                                        ? AG_CLEANING_DUE
                            : clean_one(listing, dir, deletions, log, &failure) ? AG_CLEANING_DELETED
                                                                                : AG_CLEANING_FAILED;
        if (failure.code != AG_NOT_FOUND) /* Another cleaner has been quicker. */
            report(context,
                   &(ag_cleaned_log){state, log->head.app_id, log->head.attempt_id, log->path, log->size, log->modified,
                                     ag_str_of(failure.code ? failure.message : expired.items[i].reason)});
    }
    ag_deletions_close(deletions);
    ag_arena_free(&arena);
    return true;
}

bool ag_clean(ag_listing *listing, ag_store_dir *dir, ag_cleaning_callback *report, void *context, ag_error *err)
{
    atomic_bool is_stopping = false;
    return make_pass(listing, dir, &is_stopping, report, context, err);
}

struct ag_cleaner {
    ag_listing *listing;
    ag_store_dir *dir;
    ag_pool *pool;
    atomic_bool is_busy, is_stopping;
    int64_t next_pass; /* It belongs to the pass while one is under way. */
};

static void log_outcome(void *context, const ag_cleaned_log *log)
{
    ag_cleaner *cleaner = context;
    if (log->state == AG_CLEANING_DELETED)
        ag_log_message(AG_INFO, "deleted %s: %s", log->path.ptr, log->reason.ptr);
    else if (log->state == AG_CLEANING_FAILED && !cleaner->is_stopping)
        ag_log_message(AG_WARNING, "%s is not deleted: %s", log->path.ptr, log->reason.ptr);
}

static void run_pass(void *argument)
{
    ag_cleaner *cleaner = argument;
    int64_t interval = ag_listing_options(cleaner->listing)->retention.interval;
    ag_error err = {0};
    if (!make_pass(cleaner->listing, cleaner->dir, &cleaner->is_stopping, log_outcome, cleaner, &err) &&
        err.code != AG_CONFLICT)
        ag_log_message(AG_WARNING, "no log is cleaned: %s", err.message);
    cleaner->next_pass = ag_monotonic() + (err.code ? AG_MIN(interval, RETRY_MILLIS) : interval);
    cleaner->is_busy = false;
}

ag_cleaner *ag_cleaner_new(ag_listing *listing, ag_store_dir *dir, ag_error *err)
{
    ag_pool *pool = ag_pool_new((ag_pool_options){"clean", 1, AG_BACKGROUND_NICE, AG_DEEP_STACK}, err);
    if (!pool)
        return NULL;
    ag_cleaner *cleaner = AG_NEW(ag_cleaner);
    *cleaner = (ag_cleaner){listing, dir, pool};
    return cleaner;
}

void ag_cleaner_schedule(ag_cleaner *cleaner)
{
    if (cleaner->is_busy || ag_monotonic() < cleaner->next_pass)
        return;
    cleaner->is_busy = true;
    ag_pool_submit(cleaner->pool, run_pass, cleaner);
}

void ag_cleaner_free(ag_cleaner *cleaner)
{
    if (!cleaner)
        return;
    cleaner->is_stopping = true;
    ag_pool_free(cleaner->pool);
    free(cleaner);
}
