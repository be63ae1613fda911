#include "insight/cause/verdict.h"

#include "insight/cause/failures.h"
#include "insight/cause/groups.h"

enum {
    CASCADE_MILLIS = 30000, /* Failures this close together count as one. */
    CLEANUP_JOBS = 2,       /* A program may run this many between its fatal error and its end. */
    EXIT_TOO_MANY_LOSSES = 11,
    EXIT_OUT_OF_MEMORY = 52,
};

static const ag_driver_exit driver_exits[] = {
    {EXIT_TOO_MANY_LOSSES, "more executors failed than spark.executor.maxNumFailures allows"},
    {15, "on YARN, the program threw an exception"},
    {50, "an exception that nothing caught"},
    {EXIT_OUT_OF_MEMORY, "an OutOfMemoryError that nothing caught"},
    {101, "a class was not found"},
    {124, "the driver ran past spark.driver.timeout", true},
    {130, "SIGINT", true},
    {137, "SIGKILL", true},
    {143, "SIGTERM", true},
};

const ag_driver_exit *ag_driver_exit_of(int64_t code)
{
    for (size_t i = 0; i < AG_COUNT(driver_exits); i++)
        if (driver_exits[i].code == code)
            return &driver_exits[i];
    return NULL;
}

static int64_t jobs_started_after(const ag_run_errors *errors, int64_t time)
{
    int64_t count = 0;
    ag_scan *scan = ag_scan_begin(errors->app->reader, AG_JOBS, AG_NO_KEY, AG_DESCENDING);
    for (ag_job job; ag_scan_next(scan, &job); count++) {
        ag_fill_job_times(errors, &job);
        if (job.submission_time <= time)
            break;
    }
    ag_scan_end(scan);
    return count;
}

/* Follows symptoms back to their cause, on the same executor where that is known. */
static ag_judgement blame(const ag_run_errors *errors, ag_verdict verdict, ag_failure failure, bool has_failure)
{
    ag_group *group = failure.group;
    ag_occurrence seen = failure.seen;
    for (; group->cause; group = group->cause) {
        const ag_known_executor *executor = seen.executor;
        if (executor && executor->loss_group == group->cause)
            seen = executor->loss;
        else if (executor && executor->memory_group == group->cause)
            seen = executor->memory_error;
        else
            seen = group->cause->last;
    }
    return (ag_judgement){verdict,
                          .has_cause = true,
                          .is_fatal = verdict != AG_VERDICT_SURVIVED && verdict != AG_VERDICT_RUNNING,
                          .kind = group->kind,
                          .group = group,
                          .seen = seen,
                          .failure = failure,
                          .has_failure = has_failure,
                          .later_jobs = jobs_started_after(errors, failure.time)};
}

static ag_judgement inferred(ag_judgement judgement)
{
    judgement.is_inferred = true;
    return judgement;
}

static const ag_failure *latest_failure(const ag_run_errors *errors)
{
    return errors->failures.count ? &errors->failures.items[errors->failures.count - 1] : NULL;
}

/* The first of the failures after which nothing more was started. The rest tend to follow from it. */
static const ag_failure *final_failure(const ag_run_errors *errors)
{
    const ag_failure *latest = latest_failure(errors);
    if (!latest || errors->serves_clients || errors->last_success > latest->time + AG_LINKED_MILLIS)
        return NULL;
    AG_EACH (failure, errors->failures)
        if (failure->time >= errors->last_start && failure->time >= latest->time - CASCADE_MILLIS)
            return failure;
    return NULL;
}

/* The latest failure, if no more than a cleanup lies between it and the end. */
static const ag_failure *recent_failure(const ag_run_errors *errors, int64_t end)
{
    const ag_failure *latest = latest_failure(errors);
    bool is_recent = latest && !errors->serves_clients && latest->time >= end - AG_LINKED_MILLIS;
    return is_recent && jobs_started_after(errors, latest->time) <= CLEANUP_JOBS ? latest : NULL;
}

/* The latest error in unfinished jobs, if no task that was launched after it succeeded. */
static ag_group *unresolved_error(const ag_run_errors *errors)
{
    ag_group *found = NULL;
    int64_t since = AG_MAX(errors->unfinished_since, errors->last_success_launch);
    AG_EACH (each, errors->groups) {
        ag_group *group = *each;
        bool is_open = group->last.source == AG_SOURCE_TASK || group->last.source == AG_SOURCE_EXECUTOR;
        if (is_open && !ag_kind_is(group->kind, AG_NO_FAULT) && !ag_follows_shutdown(errors, group) &&
            group->last.time >= since && (!found || group->last.time > found->last.time))
            found = group;
    }
    return errors->unfinished_jobs.count ? found : NULL;
}

static ag_group *latest_losses(const ag_run_errors *errors)
{
    ag_group *found = NULL;
    AG_EACH (group, errors->groups)
        if ((*group)->losses.count && (!found || (*group)->last.time > found->last.time))
            found = *group;
    return found;
}

static ag_judgement without_error(ag_run_errors *errors, ag_verdict verdict, int64_t exit_code, int64_t end)
{
    ag_judgement judgement = {verdict, .has_cause = true, .is_fatal = true, .kind = AG_ERROR_SHUTDOWN,
                              .seen = ag_new_occurrence(AG_SOURCE_NONE, end)};
    if (verdict == AG_VERDICT_CUT_SHORT)
        judgement.kind = AG_ERROR_LOG_STOPS;
    else if (exit_code)
        judgement.kind = exit_code == EXIT_OUT_OF_MEMORY ? AG_ERROR_DRIVER_MEMORY : AG_ERROR_EXIT_CODE;
    judgement.failure = (ag_failure){end, NULL, judgement.seen};
    AG_EACH (group, errors->groups)
        if ((*group)->kind == AG_ERROR_SHUTDOWN && judgement.kind == AG_ERROR_SHUTDOWN)
            judgement.group = *group;
    return judgement;
}

/* The application did not end well, and no failure says that it ended it. */
static ag_judgement judge_sudden_end(ag_run_errors *errors, ag_verdict verdict)
{
    const ag_run_summary *summary = &errors->meta->summary;
    int64_t end = ag_or(summary->end_time, summary->last_event_time), exit_code = ag_or(summary->exit_code, 0);
    const ag_driver_exit *known = ag_driver_exit_of(exit_code);
    if (exit_code == EXIT_OUT_OF_MEMORY || (known && known->is_from_outside))
        return without_error(errors, verdict, exit_code, end);
    ag_group *error = exit_code == EXIT_TOO_MANY_LOSSES ? latest_losses(errors) : unresolved_error(errors);
    /* A program that fails writes an end event, so a log that stops after more work did not stop for that failure. */
    const ag_failure *failure = verdict == AG_VERDICT_CUT_SHORT ? NULL : recent_failure(errors, end);
    if (error && (!failure || error->last.time > failure->time))
        return inferred(blame(errors, verdict, (ag_failure){error->last.time, error, error->last}, false));
    return failure ? inferred(blame(errors, verdict, *failure, true)) : without_error(errors, verdict, exit_code, end);
}

static ag_judgement judge_normal_end(const ag_run_errors *errors)
{
    const ag_failure *latest = latest_failure(errors);
    if (latest) {
        bool is_last = errors->meta->summary.ends_in_failure && latest->time >= errors->last_success;
        return blame(errors, is_last ? AG_VERDICT_FAILED : AG_VERDICT_SURVIVED, *latest, true);
    }
    if (errors->last_cancel != AG_NONE && errors->last_cancel > errors->last_success && !errors->serves_clients)
        return (ag_judgement){AG_VERDICT_CANCELLED};
    AG_EACH (group, errors->groups)
        if (!ag_kind_is((*group)->kind, AG_NO_FAULT))
            return (ag_judgement){AG_VERDICT_RECOVERED};
    return (ag_judgement){AG_VERDICT_SUCCEEDED};
}

ag_judgement ag_judge(ag_run_errors *errors, ag_outcome outcome)
{
    const ag_run_summary *summary = &errors->meta->summary;
    const ag_failure *latest = latest_failure(errors), *final = final_failure(errors);
    if (summary->end_time == AG_NONE && outcome == AG_OUTCOME_RUNNING)
        return latest ? blame(errors, AG_VERDICT_RUNNING, *latest, true) : (ag_judgement){AG_VERDICT_RUNNING};
    if (summary->end_time == AG_NONE)
        return final ? inferred(blame(errors, AG_VERDICT_CUT_SHORT, *final, true))
                     : judge_sudden_end(errors, AG_VERDICT_CUT_SHORT);

    bool is_listed_failed = ag_or(summary->exit_code, 0) || summary->ends_in_failure;
    bool is_sudden = ag_or(summary->exit_code, 0) || errors->was_interrupted;
    if (final && (is_listed_failed || is_sudden || errors->last_success < final->time))
        return blame(errors, AG_VERDICT_FAILED, *final, true);
    if (is_sudden)
        return judge_sudden_end(errors, is_listed_failed ? AG_VERDICT_FAILED : AG_VERDICT_INTERRUPTED);
    return judge_normal_end(errors);
}
