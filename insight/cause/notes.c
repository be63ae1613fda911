#include "insight/cause/notes.h"

#include "insight/core/executors.h"
#include "insight/core/overview.h"
#include "insight/text/phrases.h"

/* Leaves out what was only cancelled. */
static const char *failed_work(const ag_run_errors *errors, bool counts_tasks)
{
    ag_error_group sum = {0};
    AG_EACH (group, errors->groups) {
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
    const char *text = ag_failed_work_text(errors->arena, &sum);
    return *text ? text : "nothing";
}

static const char *verdict_text(const ag_run_errors *errors, const ag_standing *standing)
{
    static const char *const succeeded[] = {"succeeded", "most likely succeeded", "may have succeeded"};
    static const char *const failed[] = {"failed", "most likely failed", "may have failed"};
    ag_arena *arena = errors->arena;
    switch (standing->verdict) {
    case AG_VERDICT_SUCCEEDED:
        return succeeded[standing->confidence];
    case AG_VERDICT_RECOVERED:
        return ag_arena_printf(arena, "%s, although %s failed on the way", succeeded[standing->confidence],
                               failed_work(errors, true))
            .ptr;
    case AG_VERDICT_SURVIVED:
        return ag_arena_printf(arena, "%s, although %s failed", succeeded[standing->confidence],
                               failed_work(errors, false))
            .ptr;
    case AG_VERDICT_CANCELLED:
        return ag_arena_printf(arena, "%s, although its last work was cancelled on request",
                               succeeded[standing->confidence])
            .ptr;
    case AG_VERDICT_FAILED:
        return failed[standing->confidence];
    case AG_VERDICT_INTERRUPTED:
        return "ended before its work did";
    case AG_VERDICT_CUT_SHORT:
        return standing->outcome == AG_OUTCOME_FAILED ? failed[standing->confidence] : "has not logged its end";
    default:
        return ag_arena_printf(arena, "is still running. So far, %s failed", failed_work(errors, true)).ptr;
    }
}

ag_str ag_verdict_text(const ag_run_errors *errors, const ag_standing *standing)
{
    return ag_arena_printf(errors->arena, "The application %s. %.*s", verdict_text(errors, standing),
                           AG_FMT(standing->reason));
}

static void note_cancels(const ag_run_errors *errors, ag_str_list *notes)
{
    ag_arena *arena = errors->arena;
    AG_EACH (group, errors->groups) {
        ag_id_sample jobs = (*group)->counts.jobs;
        if (jobs.count && ((*group)->kind == AG_ERROR_CANCELLED || (*group)->kind == AG_ERROR_NOT_NEEDED))
            ag_add_sentence(arena, notes, "Spark shows %s as failed, but nothing went wrong: %s cancelled %s.",
                            ag_ids_text(arena, jobs, "job"), jobs.count == 1 ? "it was" : "they were",
                            (*group)->kind == AG_ERROR_CANCELLED ? "on request" : "as no longer needed by the query");
    }
    if (errors->superseded_tasks)
        ag_add_sentence(arena, notes,
                        "Speculation stopped %s because another attempt succeeded first, which is no fault.",
                        ag_count_text(arena, errors->superseded_tasks, "task attempt"));
}

static bool ran_tasks_on_unknown_cores(const ag_run_errors *errors)
{
    const ag_task_counts *tasks = &errors->tasks;
    return (tasks->succeeded || tasks->failed || tasks->killed || tasks->running) && !errors->meta->is_compacted &&
           !ag_read_executors(errors->app->reader).have_cores;
}

static void note_gaps(const ag_run_errors *errors, ag_str_list *notes)
{
    ag_arena *arena = errors->arena;
    ag_id_sample missing = errors->missing_jobs;
    int64_t unmatched = errors->meta->counts.ends_without_start, skipped = errors->meta->report.lines_skipped;
    if (missing.count && unmatched >= missing.count)
        ag_add_sentence(arena, notes, "%s end%s without a start, so the log has lost events.",
                        ag_ids_text(arena, missing, "job"), missing.count == 1 ? "s" : "");
    else if (missing.count)
        ag_add_sentence(arena, notes, "The log lacks the start of %s: it was compacted, or has lost events.",
                        ag_ids_text(arena, missing, "job"));
    int64_t never_ended = errors->meta->counts.unended ? ag_read_overview(errors->app).gaps.never_ended : 0;
    if (never_ended)
        ag_add_sentence(arena, notes,
                        "The log is missing %s, so some times are inferred, and tasks may have used more core time "
                        "than it shows. Spark drops events when they overflow "
                        "spark.scheduler.listenerbus.eventqueue.capacity.",
                        ag_count_text(arena, never_ended, "end event"));
    if (ran_tasks_on_unknown_cores(errors))
        ag_add_sentence(arena, notes,
                        "The log does not say how many cores there were, so only those that tasks used count as held. "
                        "Idle time is unknown.");
    if (skipped)
        ag_add_sentence(arena, notes, "%s of the log could not be read.", ag_count_text(arena, skipped, "line"));
}

ag_str_list ag_make_notes(const ag_run_errors *errors, const ag_judgement *judgement)
{
    ag_arena *arena = errors->arena;
    ag_str_list notes = {0};
    const ag_run_summary *summary = &errors->meta->summary;
    if (judgement->verdict == AG_VERDICT_FAILED && summary->exit_code == 0)
        ag_add_sentence(arena, &notes,
                        "The exit code in the log is 0. Spark writes that whenever the context is stopped without a "
                        "code, also after an exception that nothing caught.");
    if (summary->end_time == AG_NONE && judgement->verdict != AG_VERDICT_RUNNING && errors->is_databricks)
        ag_add_sentence(arena, &notes, "A Databricks log has no end event, however its cluster ended.");
    if (judgement->verdict == AG_VERDICT_RUNNING && errors->app->clock == errors->meta->summary.last_event_time)
        ag_add_sentence(arena, &notes,
                        "The file was written lately, but its events are old. If it is a copy, the application "
                        "may have died without ending its log.");
    if (errors->tasks.resubmitted)
        ag_add_sentence(arena, &notes, "%s failed. Spark also counts %s as failed: finished work of a lost executor.",
                        ag_count_text(arena, errors->tasks.failed, "task attempt"),
                        ag_count_text(arena, errors->tasks.resubmitted, "resubmission"));
    note_cancels(errors, &notes);
    note_gaps(errors, &notes);
    return notes;
}
