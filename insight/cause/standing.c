#include "insight/cause/standing.h"

#include <inttypes.h>

#define DRIVER_UNSEEN \
    "Spark logs exit code 0 even after a crash in the driver's own code, so the log cannot rule one out."

static const struct {
    ag_confidence confidence;
    const char *reason;
} bases[] = {
    [AG_BASIS_REPORT] = {AG_CERTAIN, NULL},
    [AG_BASIS_EXIT_CODE] = {AG_CERTAIN, "The log has the driver's exit code, which is not 0."},
    [AG_BASIS_LATER_ATTEMPT] = {AG_LIKELY,
                                "The cluster manager started a later attempt, which it does when one fails."},
    [AG_BASIS_STOPPED_SHORT] = {AG_LIKELY, NULL},
    [AG_BASIS_LESS_THAN_USUAL] = {AG_UNSURE, NULL},
    [AG_BASIS_LAST_WORK_FAILED] = {AG_LIKELY, "Its last work failed, and it ended without doing more."},
    [AG_BASIS_FAILED_AFTER_OUTPUT] = {AG_UNSURE,
                                      "Its last work failed, but only after it had written its output. The log "
                                      "cannot show whether the driver caught the error."},
    [AG_BASIS_FAILED_LONG_BEFORE] = {AG_UNSURE,
                                     "Its last work failed, but the driver ran on for long afterwards, so it "
                                     "may have caught the error."},
    [AG_BASIS_WRITE_NOT_REPEATED] = {AG_LIKELY,
                                     "A write failed and was not repeated. Only a few rows were written after "
                                     "it, as to an audit table."},
    [AG_BASIS_LITTLE_FOLLOWED] = {AG_UNSURE, "Its work failed, and only little followed. The log cannot show whether "
                                             "that was a way round the error or a report of it."},
    [AG_BASIS_STOPPED_IN_WORK] = {AG_LIKELY, "Its context was stopped while work was running."},
    [AG_BASIS_SERVICE_STOPPED] = {AG_UNSURE, "Its context was stopped while work was running, but that is also how a "
                                             "server or a stream is stopped on purpose."},
    [AG_BASIS_CLEANUP_FAILED] = {AG_LIKELY,
                                 "Its work succeeded, and only a command that cleans up failed after it. The "
                                 "log cannot show whether the driver caught that error."},
    [AG_BASIS_WENT_ON] = {AG_LIKELY, "Later work succeeded, so the driver caught the error. " DRIVER_UNSEEN},
    [AG_BASIS_OUTLIVES_ERRORS] = {AG_LIKELY, "The driver of a shell or a server outlives the errors of its users."},
    [AG_BASIS_LAST_WORK_CANCELLED] = {AG_UNSURE, "A cancel raises an error in the driver, and the log cannot show "
                                                 "whether the program caught it."},
    [AG_BASIS_STREAM_STOPPED] = {AG_LIKELY, "A streaming query was stopped in the middle of a batch. " DRIVER_UNSEEN},
    [AG_BASIS_NO_FAILURE] = {AG_LIKELY, "No job or query failed. " DRIVER_UNSEEN},
    [AG_BASIS_NO_WORK] = {AG_UNSURE, "It ran no job, so the driver may have crashed before its first. Spark logs exit "
                                     "code 0 even then."},
    [AG_BASIS_GROWING] = {AG_LIKELY, "The log has no end event, and is being written."},
    [AG_BASIS_NO_END] = {AG_LIKELY, "The log has no end event and no longer grows, as when the driver is killed."},
    [AG_BASIS_WRITTEN_LATELY] = {AG_UNSURE, "The log has no end event but was written lately, so the application may "
                                            "still be running."},
    [AG_BASIS_TAIL] = {AG_UNSURE, "Only the end of the log has been read so far."},
};

/* A run did far less than another if it did nothing, or at most half as much, or stopped before the other's output. */
static bool did_far_less(const ag_ending *run, const ag_ending *other)
{
    return run->actions < other->actions && (!run->actions || (other->has_output && !run->has_output) ||
                                             other->actions >= AG_MAX(2 * run->actions, run->actions + 2));
}

static size_t count_larger_runs(const ag_ending *ending, const ag_circumstances *around)
{
    size_t count = 0;
    for (size_t i = 0; ending->actions != AG_NONE && i < around->earlier_count; i++)
        count += did_far_less(ending, around->earlier[i]);
    return count;
}

static ag_outcome outcome_of(ag_verdict verdict, const ag_ending *ending)
{
    if (ag_verdict_is_good(verdict))
        return ending->failed_jobs ? AG_OUTCOME_WITH_FAILED_JOBS : AG_OUTCOME_SUCCEEDED;
    return verdict == AG_VERDICT_RUNNING     ? AG_OUTCOME_RUNNING
           : verdict == AG_VERDICT_CUT_SHORT ? AG_OUTCOME_ABANDONED
                                             : AG_OUTCOME_FAILED;
}

static ag_standing standing_of(ag_verdict verdict, ag_basis basis, const ag_ending *ending)
{
    return (ag_standing){outcome_of(verdict, ending), verdict, bases[basis].confidence, basis};
}

static ag_standing with_outcome(ag_outcome outcome, ag_standing standing)
{
    standing.outcome = outcome;
    return standing;
}

static ag_verdict reported_verdict(const ag_ending *ending, int64_t exit_code)
{
    if (exit_code)
        return AG_VERDICT_FAILED;
    if (ag_verdict_is_good(ending->verdict))
        return ending->verdict;
    return ending->has_failure ? AG_VERDICT_SURVIVED : AG_VERDICT_SUCCEEDED;
}

/* The strongest evidence comes first. */
ag_standing ag_weigh(const ag_ending *ending, const ag_circumstances *around)
{
    ag_standing own = standing_of(ending->verdict, ending->basis, ending);
    bool is_good = ag_verdict_is_good(ending->verdict);
    if (around->report)
        return standing_of(reported_verdict(ending, around->report->exit_code), AG_BASIS_REPORT, ending);
    if (own.confidence == AG_CERTAIN)
        return own;
    if (around->has_later_attempt)
        return with_outcome(AG_OUTCOME_FAILED,
                            standing_of(is_good ? AG_VERDICT_FAILED : ending->verdict, AG_BASIS_LATER_ATTEMPT, ending));
    if (!around->has_end_event && around->life == AG_RUN_IS_LIVE)
        return standing_of(AG_VERDICT_RUNNING, AG_BASIS_GROWING, ending);
    if (!around->has_end_event && around->life == AG_RUN_MAY_BE_LIVE && (!is_good || around->has_recent_events))
        return with_outcome(AG_OUTCOME_UNKNOWN, standing_of(AG_VERDICT_CUT_SHORT, AG_BASIS_WRITTEN_LATELY, ending));

    size_t larger = count_larger_runs(ending, around);
    /* One earlier run is too few to tell a habit, unless this one did nothing at all. */
    if (larger && larger == around->earlier_count && (larger > 1 || !ending->actions) &&
        (is_good || (own.confidence == AG_UNSURE && ending->verdict == AG_VERDICT_FAILED)))
        return standing_of(AG_VERDICT_FAILED, AG_BASIS_STOPPED_SHORT, ending);
    if (larger && 2 * larger >= around->earlier_count && is_good)
        return standing_of(ending->verdict, AG_BASIS_LESS_THAN_USUAL, ending);
    return own;
}

static ag_str history_reason(const ag_ending *ending, const ag_circumstances *around, ag_arena *arena)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < around->earlier_count; i++)
        if (did_far_less(ending, around->earlier[i]))
            least = AG_MIN(least, around->earlier[i]->actions);
    ag_str others = around->earlier_count == 1
                        ? AG_STR("the last good run")
                        : ag_arena_printf(arena, "%zu of the last %zu good runs", count_larger_runs(ending, around),
                                          around->earlier_count);
    return ag_arena_printf(arena,
                           "It finished %" PRId64 " Spark action%s, where %s of its job finished at least %" PRId64
                           ". A crash in the driver's own code leaves no other trace, so read the driver's output.",
                           ending->actions, ending->actions == 1 ? "" : "s", others.ptr, least);
}

static ag_str reason_of(ag_basis basis, const ag_ending *ending, const ag_circumstances *around, ag_arena *arena)
{
    if (bases[basis].reason)
        return ag_str_of(bases[basis].reason);
    if (basis != AG_BASIS_REPORT)
        return history_reason(ending, around, arena);
    ag_str message = around->report->message;
    return ag_arena_printf(arena, "Its scheduler reported exit code %" PRId64 "%s%.*s%s.", around->report->exit_code,
                           message.len ? ": \"" : "", AG_FMT(message), message.len ? "\"" : "");
}

static ag_str cause_of(const ag_standing *standing, const ag_ending *ending, const ag_exit_report *report,
                       ag_arena *arena)
{
    if (standing->outcome == AG_OUTCOME_SUCCEEDED || standing->outcome == AG_OUTCOME_RUNNING)
        return ending->has_failure ? ending->cause : AG_NO_STR;
    if (standing->basis == AG_BASIS_WRITTEN_LATELY)
        return AG_STR("the log has no end event, but was written lately");
    bool log_has_cause = !ag_verdict_is_good(ending->verdict) && ending->has_failure;
    if (standing->outcome != AG_OUTCOME_FAILED || log_has_cause)
        return ending->cause;
    if (report)
        return report->message.len ? report->message
                                   : ag_arena_printf(arena, "the driver exited with code %" PRId64, report->exit_code);
    if (!ag_verdict_is_good(ending->verdict))
        return ending->cause;
    return standing->basis == AG_BASIS_LATER_ATTEMPT ? AG_STR("a later attempt took its place")
                                                     : AG_STR("it stopped far short of what its job always does");
}

ag_standing ag_weigh_in_words(const ag_ending *ending, const ag_circumstances *around, ag_arena *arena)
{
    ag_standing standing = ag_weigh(ending, around);
    standing.reason = reason_of(standing.basis, ending, around, arena);
    standing.cause = cause_of(&standing, ending, around->report, arena);
    return standing;
}
