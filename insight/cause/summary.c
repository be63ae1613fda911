#include "insight/cause/summary.h"

#include "insight/cause/words.h"

/* Leaves out what was only cancelled. */
static const char *toll_of(const ag_evidence *evidence, bool counts_tasks)
{
    ag_error_group sum = {0};
    AG_EACH (group, evidence->groups) {
        const ag_error_group *counts = &(*group)->counts;
        if (ag_kind_is((*group)->kind, AG_NO_FAULT))
            continue;
        sum.lost_executors += counts_tasks ? counts->lost_executors : 0;
        sum.tasks.count += counts_tasks ? counts->tasks.count : 0;
        sum.jobs.count += counts->jobs.count;
        sum.executions.count += counts->executions.count;
        sum.operations += counts->operations;
        sum.runs += counts->runs;
    }
    const char *toll = ag_group_toll(evidence->arena, &sum);
    return *toll ? toll : "nothing";
}

ag_str ag_sum_up(const ag_evidence *evidence, const ag_judgement *judgement)
{
    ag_arena *arena = evidence->arena;
    switch (judgement->verdict) {
    case AG_VERDICT_SUCCEEDED:
        return AG_STR("The application succeeded.");
    case AG_VERDICT_RECOVERED:
        return ag_arena_printf(arena, "The application succeeded. On the way, %s failed, but no job.",
                               toll_of(evidence, true));
    case AG_VERDICT_SURVIVED:
        return ag_arena_printf(arena, "The application ran to its end, although %s failed.", toll_of(evidence, false));
    case AG_VERDICT_CANCELLED:
        return AG_STR("The application's last work was cancelled by its user or its program, which is no fault.");
    case AG_VERDICT_FAILED:
        return AG_STR("The application failed.");
    case AG_VERDICT_INTERRUPTED:
        return AG_STR("The application ended before its work did.");
    case AG_VERDICT_CUT_SHORT:
        return AG_STR("The log has no end, so it does not say how the application ended.");
    default:
        return ag_arena_printf(arena, "The application is still running. So far, %s failed.", toll_of(evidence, true));
    }
}

static const char *disagreement(const ag_judgement *judgement, ag_outcome outcome)
{
    bool is_listed_well = outcome == AG_OUTCOME_SUCCEEDED || outcome == AG_OUTCOME_WITH_FAILED_JOBS;
    if (outcome == AG_OUTCOME_FAILED && judgement->verdict != AG_VERDICT_FAILED)
        return "The listing calls it failed, because the last job or query to end did not succeed. That one was only "
               "cancelled.";
    if (is_listed_well && judgement->verdict == AG_VERDICT_INTERRUPTED)
        return "The listing does not call it failed, because it goes by the jobs and queries that ended, and spares a "
               "server for its clients' work.";
    if (is_listed_well && judgement->verdict == AG_VERDICT_FAILED)
        return "The listing does not call it failed, because the last job or query to end succeeded or was cancelled. "
               "But nothing was started after the failure.";
    if (outcome == AG_OUTCOME_WITH_FAILED_JOBS && !judgement->has_cause)
        return "The listing counts failed jobs, which were only cancelled, or whose start is not in the log.";
    if (outcome == AG_OUTCOME_UNKNOWN && judgement->verdict == AG_VERDICT_CUT_SHORT)
        return "The log was written lately, so the application may still be running.";
    return NULL;
}

static void note_cancels(const ag_evidence *evidence, ag_str_list *notes)
{
    ag_arena *arena = evidence->arena;
    AG_EACH (group, evidence->groups) {
        ag_id_sample jobs = (*group)->counts.jobs;
        if (jobs.count && ((*group)->kind == AG_ERROR_CANCELLED || (*group)->kind == AG_ERROR_NOT_NEEDED))
            ag_say(arena, notes, "Spark shows %s as failed, but nothing went wrong: %s cancelled %s.",
                   ag_named_ids(arena, jobs, "job"), jobs.count == 1 ? "it was" : "they were",
                   (*group)->kind == AG_ERROR_CANCELLED ? "on request" : "as no longer needed by the query");
    }
    if (evidence->outrun_tasks)
        ag_say(arena, notes, "Speculation stopped %s because another attempt succeeded first, which is no fault.",
               ag_counted(arena, evidence->outrun_tasks, "task attempt"));
}

static void note_gaps(const ag_evidence *evidence, ag_str_list *notes)
{
    ag_arena *arena = evidence->arena;
    ag_id_sample missing = evidence->missing_jobs;
    int64_t strays = evidence->meta->counts.ends_without_start, skipped = evidence->meta->report.lines_skipped;
    if (missing.count && strays >= missing.count)
        ag_say(arena, notes, "%s end%s without a start, so the log has lost events.",
               ag_named_ids(arena, missing, "job"), missing.count == 1 ? "s" : "");
    else if (missing.count)
        ag_say(arena, notes, "The log lacks the start of %s: it was compacted, or has lost events.",
               ag_named_ids(arena, missing, "job"));
    if (skipped)
        ag_say(arena, notes, "%s of the log could not be read.", ag_counted(arena, skipped, "line"));
}

ag_str_list ag_make_notes(const ag_evidence *evidence, const ag_judgement *judgement, ag_outcome outcome)
{
    ag_arena *arena = evidence->arena;
    ag_str_list notes = {0};
    const char *difference = disagreement(judgement, outcome);
    if (difference)
        ag_say(arena, &notes, "%s", difference);
    if (judgement->verdict == AG_VERDICT_FAILED && evidence->meta->summary.exit_code == 0)
        ag_say(arena, &notes,
               "The exit code in the log is 0. Spark writes that whenever the context is stopped without a "
               "code, also after an exception that nothing caught.");
    if (evidence->tasks.resubmitted)
        ag_say(arena, &notes, "%s failed. Spark also counts %s as failed: work that had succeeded on a lost executor.",
               ag_counted(arena, evidence->tasks.failed, "task attempt"),
               ag_counted(arena, evidence->tasks.resubmitted, "resubmission"));
    note_cancels(evidence, &notes);
    note_gaps(evidence, &notes);
    return notes;
}
