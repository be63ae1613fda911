#include "catalog/listing/outcome.h"

#include <inttypes.h>

#include "base/clock.h"

static bool has_exit_failure(const ag_run_summary *summary)
{
    return ag_or(summary->exit_code, 0) != 0;
}

ag_outcome ag_outcome_of(const ag_listed_log *log, int64_t abandoned_before)
{
    const ag_run_summary *summary = &log->summary;
    if (summary->end_time == AG_NONE) {
        if (ag_log_is_growing(log, abandoned_before))
            return AG_OUTCOME_RUNNING;
        bool is_over = ag_liveness_of(log, abandoned_before) == AG_LOG_ABANDONED && log->evidence != AG_NO_EVIDENCE;
        return is_over ? AG_OUTCOME_ABANDONED : AG_OUTCOME_UNKNOWN;
    }
    if (has_exit_failure(summary) || summary->ends_in_failure)
        return AG_OUTCOME_FAILED;
    if (summary->failed_jobs)
        return AG_OUTCOME_WITH_FAILED_JOBS;
    return summary->ended_jobs || log->is_whole ? AG_OUTCOME_SUCCEEDED : AG_OUTCOME_UNKNOWN;
}

static ag_str failure_cause(const ag_run_summary *summary, ag_arena *arena)
{
    if (summary->ends_in_failure)
        return ag_str_or(summary->cause, AG_STR("its last job failed"));
    if (!summary->cause.ptr)
        return ag_arena_printf(arena, "the driver exited with code %" PRId64, summary->exit_code);
    return ag_arena_printf(arena, "the driver exited with code %" PRId64 "; the latest failure was: %.*s",
                           summary->exit_code, AG_FMT(summary->cause));
}

static ag_str abandonment_cause(const ag_listed_log *log, ag_arena *arena)
{
    char date[AG_DATE_SIZE];
    ag_str since = {date, ag_date_format(date, log->modified)};
    ag_str failure = log->summary.ends_in_failure ? log->summary.cause : AG_NO_STR;
    return ag_arena_printf(arena, "the log has no end event and has not grown since %.*s%s%.*s", AG_FMT(since),
                           failure.ptr ? "; the latest failure was: " : "", AG_FMT(failure));
}

static ag_str doubt_cause(const ag_listed_log *log)
{
    if (log->evidence == AG_NO_EVIDENCE)
        return AG_STR("the end of the log could not be read");
    if (log->summary.end_time == AG_NONE)
        return AG_STR("the log has no end event, but was written lately");
    return AG_STR("no job ends in the log's tail, and the log has not been indexed");
}

static ag_str cause_of(const ag_listed_log *log, ag_outcome outcome, ag_arena *arena)
{
    switch (outcome) {
    case AG_OUTCOME_FAILED:
        return failure_cause(&log->summary, arena);
    case AG_OUTCOME_WITH_FAILED_JOBS:
        return ag_str_or(log->summary.cause, AG_STR("a job failed"));
    case AG_OUTCOME_ABANDONED:
        return abandonment_cause(log, arena);
    case AG_OUTCOME_UNKNOWN:
        return doubt_cause(log);
    default:
        return AG_NO_STR;
    }
}

ag_run ag_run_of(const ag_listed_log *log, int64_t abandoned_before, ag_arena *arena)
{
    ag_outcome outcome = ag_outcome_of(log, abandoned_before);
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
                    .outcome = outcome,
                    .cause = cause_of(log, outcome, arena),
                    .evidence = log->evidence,
                    .is_whole = log->is_whole,
                    .failed_jobs = log->summary.failed_jobs};
}
