#include "catalog/listing/outcome.h"

#include <inttypes.h>

#include "base/map.h"
#include "catalog/listing/job.h"
#include "insight/cause/diagnosis.h"
#include "redact/records.h"

/* Stands in for the summary until there is one. */
static ag_ending ending_of_tail(const ag_listed_log *log)
{
    const ag_run_summary *tail = &log->summary;
    ag_ending ending = {AG_VERDICT_SUCCEEDED, AG_BASIS_TAIL, tail->cause, tail->cause.ptr, tail->failed_jobs, AG_NONE};
    if (tail->end_time == AG_NONE) {
        ending.verdict = AG_VERDICT_CUT_SHORT;
        ending.basis = AG_BASIS_NO_END;
        ending.has_failure = tail->ends_in_failure;
        ending.cause = tail->ends_in_failure ? tail->cause : AG_STR("the log has no end event");
    } else if (ag_or(tail->exit_code, 0)) {
        ending.verdict = AG_VERDICT_FAILED;
        ending.basis = AG_BASIS_EXIT_CODE;
    } else if (tail->cause.ptr) {
        ending.verdict = tail->ends_in_failure ? AG_VERDICT_FAILED : AG_VERDICT_SURVIVED;
    }
    return ending;
}

static bool has_later_attempt(ag_listing *listing, const ag_listed_log *log)
{
    const ag_listed_app *app = log->head.attempt_id.ptr ? ag_listing_app(listing, log->head.app_id) : NULL;
    return log->is_superseded ||
           (app && app->logs[0]->head.attempt_id.ptr && app->logs[0]->head.start_time > log->head.start_time);
}

static ag_circumstances own_circumstances(ag_outcome_context context, const ag_listed_log *log)
{
    ag_liveness liveness = ag_liveness_of(log, context.abandoned_before);
    return (ag_circumstances){.life = liveness == AG_LOG_GROWING  ? AG_RUN_IS_LIVE
                                      : liveness == AG_LOG_SILENT ? AG_RUN_MAY_BE_LIVE
                                                                  : AG_RUN_IS_OVER,
                              .has_end_event = log->summary.end_time != AG_NONE,
                              .has_recent_events = ag_run_last_time(log) >= context.abandoned_before,
                              .report = ag_listing_report(context.listing, log),
                              .has_later_attempt = has_later_attempt(context.listing, log)};
}

static const ag_ending *find_ending(ag_outcome_context context, const ag_listed_log *log)
{
    const ag_ending *ending = ag_ending_of(log);
    if (ending || !context.read_ending || ag_log_is_growing(log, context.abandoned_before))
        return ending;
    return context.read_ending(context.ending_context, log);
}

/* Earlier runs are judged without their own histories, so that one outcome never hangs on a chain of others. */
static ag_circumstances circumstances_after(ag_outcome_context context, const ag_listed_log *log, ag_job_runs runs)
{
    enum { SEARCHED_RUNS = 4 * AG_MAX_EARLIER_RUNS };
    ag_circumstances around = own_circumstances(context, log);
    for (size_t i = 0; i < AG_MIN(runs.count, (size_t)SEARCHED_RUNS) && around.earlier_count < AG_MAX_EARLIER_RUNS;
         i++) {
        const ag_listed_log *earlier = runs.items[i]->logs[0];
        const ag_ending *ending = find_ending(context, earlier);
        if (!ending || ending->actions == AG_NONE)
            continue;
        ag_circumstances its_own = own_circumstances(context, earlier);
        if (ag_outcome_is_good(ag_weigh(ending, &its_own).outcome))
            around.earlier[around.earlier_count++] = ending;
    }
    return around;
}

static ag_circumstances circumstances_of(ag_outcome_context context, const ag_listed_log *log)
{
    return circumstances_after(context, log,
                               ag_earlier_runs(ag_view_with_kept(context.view), log->job, log->head.start_time));
}

/* Gives NULL if the tail is enough for a guess. */
static const char *doubt_of_tail(const ag_listed_log *log, ag_basis basis)
{
    if (log->evidence == AG_NO_EVIDENCE && (basis == AG_BASIS_NO_END || basis == AG_BASIS_WRITTEN_LATELY))
        return "the end of the log could not be read";
    if (basis == AG_BASIS_TAIL && !log->summary.ended_jobs && !log->summary.cause.ptr && !log->is_whole)
        return "no job ends in the log's tail, and the log has not been indexed";
    return NULL;
}

/* `judged` is NULL if the log has no summary. Without an arena it leaves out the texts. */
static ag_standing standing_of(ag_outcome_context context, const ag_listed_log *log, const ag_ending *judged,
                               ag_arena *arena)
{
    ag_ending ending = judged ? *judged : ending_of_tail(log);
    ag_circumstances around =
        ending.actions == AG_NONE ? own_circumstances(context, log) : circumstances_of(context, log);
    if (arena && !judged && ending.basis == AG_BASIS_EXIT_CODE && !log->summary.ends_in_failure)
        ending.cause = ag_arena_printf(arena, "the driver exited with code %" PRId64, log->summary.exit_code);
    ag_standing standing = arena ? ag_weigh_in_words(&ending, &around, arena) : ag_weigh(&ending, &around);
    standing.is_provisional = !judged && standing.outcome != AG_OUTCOME_RUNNING;
    const char *doubt = standing.is_provisional ? doubt_of_tail(log, standing.basis) : NULL;
    if (doubt) {
        standing.outcome = AG_OUTCOME_UNKNOWN;
        standing.confidence = AG_UNSURE;
        standing.cause = ag_str_of(doubt);
    }
    return standing;
}

ag_standing ag_standing_of(ag_outcome_context context, const ag_listed_log *log)
{
    return standing_of(context, log, find_ending(context, log), NULL);
}

typedef union {
    int64_t number;
    struct {
        uint8_t outcome, verdict, confidence, basis;
    };
} packed_standing;

/* In the index by job, the runs before a run follow it, so they need no search and are in the processor's cache. */
static void judge_all(ag_outcome_context context, ag_map *of_log)
{
    const ag_listed_app **apps = ag_view_with_kept(context.view)->by_job;
    size_t count = ag_view_with_kept(context.view)->by_job_count;
    for (size_t i = 0, earlier = 0, end = 0; i < count; i++) {
        const ag_listed_log *log = apps[i]->logs[0];
        for (end = AG_MAX(end, i + 1); end < count && ag_str_eq(apps[end]->logs[0]->job, log->job);)
            end++;
        for (earlier = AG_MAX(earlier, i + 1);
             earlier < end && apps[earlier]->logs[0]->head.start_time >= log->head.start_time;)
            earlier++;
        const ag_ending *ending = ag_ending_of(log);
        if (!ending)
            continue;
        bool has_history = log->job.len && ending->actions != AG_NONE;
        ag_circumstances around =
            circumstances_after(context, log, (ag_job_runs){apps + earlier, has_history ? end - earlier : 0});
        ag_standing standing = ag_weigh(ending, &around);
        packed_standing packed = {0};
        packed.outcome = standing.outcome;
        packed.verdict = standing.verdict;
        packed.confidence = standing.confidence;
        packed.basis = standing.basis;
        ag_map_put_id(of_log, (intptr_t)log)->number = packed.number;
    }
}

ag_standing ag_standing_among_many(ag_outcome_context context, const ag_listed_log *log, ag_standings *known)
{
    enum { SHARE_ASKED_SINGLY = 32 };
    if (known->asked++ == context.view->by_job_count / SHARE_ASKED_SINGLY)
        judge_all(context, &known->of_log);
    const ag_map_entry *entry = ag_map_find_id(&known->of_log, (intptr_t)log);
    if (!entry)
        return ag_standing_of(context, log);
    packed_standing packed = {entry->number};
    return (ag_standing){packed.outcome, packed.verdict, packed.confidence, packed.basis};
}

void ag_standings_free(ag_standings *known)
{
    ag_map_free(&known->of_log);
}

static ag_run run_of(ag_outcome_context context, const ag_listed_log *log, const ag_ending *judged, ag_arena *arena)
{
    return (ag_run){.app_id = log->head.app_id,
                    .attempt_id = log->head.attempt_id,
                    .name = log->head.name,
                    .job = log->job,
                    .user = log->head.user,
                    .spark_version = log->head.spark_version,
                    .start_time = log->head.start_time,
                    .end_time = log->summary.end_time,
                    .duration = ag_run_last_time(log) - log->head.start_time,
                    .log_size = log->size,
                    .standing = standing_of(context, log, judged, arena),
                    .evidence = log->evidence,
                    .is_whole = log->is_whole,
                    .failed_jobs = judged ? judged->failed_jobs : log->summary.failed_jobs,
                    .core_time = AG_NONE,
                    .usual_duration = AG_NONE};
}

ag_run ag_run_of(ag_outcome_context context, const ag_listed_log *log, ag_arena *arena)
{
    return run_of(context, log, ag_ending_of(log), arena);
}

static ag_listed_log as_stored(const ag_listed_log *log, const ag_store *store)
{
    const ag_store_meta *meta = ag_store_meta_of(store);
    ag_listed_log stored = *log;
    stored.head = meta->head; /* The store knows more secrets than the listing may. */
    stored.summary = meta->summary;
    stored.evidence = AG_INDEX_EVIDENCE;
    stored.is_whole = true;
    if (log->identity != meta->log_identity)
        stored.usage = AG_NO_STR;
    return stored;
}

ag_circumstances ag_stored_circumstances(ag_outcome_context context, const ag_listed_log *log, const ag_store *store)
{
    ag_listed_log stored = as_stored(log, store);
    return circumstances_of(context, &stored);
}

ag_run ag_stored_run_of(ag_outcome_context context, const ag_listed_log *log, ag_reader *reader)
{
    ag_listed_log stored = as_stored(log, reader->store);
    stored.job = ag_job_of(&stored.head, reader->arena);
    const ag_ending *judged = ag_ending_of(&stored);
    if (!judged && ag_standing_of(context, &stored).outcome != AG_OUTCOME_RUNNING) {
        stored.ending = ag_judge_ending(&(ag_app_reader){reader, stored.summary.last_event_time});
        judged = &stored.ending;
    }
    ag_run run = run_of(context, &stored, judged, reader->arena);
    ag_value_own(&ag_run_type, &run, reader->arena);
    ag_mask_record(NULL, &ag_run_type, &run, reader->arena);
    return run;
}

uint64_t ag_outcome_fingerprint(ag_outcome_context context, const ag_listed_log *log)
{
    ag_arena arena = {0};
    ag_buf bytes = {0};
    ag_run run = ag_run_of(context, log, &arena);
    ag_circumstances around = circumstances_of(context, log);
    ag_value_encode(&ag_listed_log_type, log, &bytes);
    ag_value_encode(&ag_run_type, &run, &bytes);
    ag_buf_add(&bytes, (uint8_t[]){around.life, around.has_recent_events, around.has_later_attempt}, 3);
    if (around.report)
        ag_value_encode(&ag_exit_report_type, around.report, &bytes);
    for (size_t i = 0; i < around.earlier_count; i++)
        ag_value_encode(&ag_ending_type, around.earlier[i], &bytes);
    uint64_t hash = ag_stable_hash(ag_buf_str(&bytes), 0);
    ag_buf_free(&bytes);
    ag_arena_free(&arena);
    return hash;
}
