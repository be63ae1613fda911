#include "insight/cause/verdict.h"

#include "insight/cause/effects.h"
#include "insight/cause/failures.h"
#include "insight/cause/groups.h"

enum {
    CASCADE_MILLIS = 30000, /* Failures this close together count as one. */
    CLEANUP_JOBS = 2,       /* A program may run this many between its fatal error and its end. */
    SCRIPT_MILLIS = 5000,   /* A shell that ends this soon after a failure was running a script. */
    AUDIT_ROWS = 10,        /* A write of so few rows reports on a run, and is not its result. */
    LAST_FAILURES = 16,     /* No earlier failure can be followed by little work. */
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
    const ag_retry *retry = ag_map_get_id(&errors->retries, seen.task);
    if (retry) {
        group = retry->first_group;
        seen = group->losses.count ? retry->first.executor->loss : retry->first;
    }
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

static int64_t end_of(const ag_run_errors *errors)
{
    return ag_or(errors->meta->summary.end_time, errors->meta->summary.last_event_time);
}

static bool outlives(const ag_run_errors *errors, const ag_failure *failure)
{
    bool ends_soon = errors->exit_code || end_of(errors) - failure->time <= SCRIPT_MILLIS;
    return errors->mode == AG_MODE_SERVER || (errors->mode == AG_MODE_INTERACTIVE && !ends_soon);
}

/* The first of the failures after which nothing more was started. The rest tend to follow from it. */
static const ag_failure *final_failure(const ag_run_errors *errors)
{
    const ag_failure *latest = latest_failure(errors);
    if (!latest || outlives(errors, latest) || errors->last_success > latest->time + AG_LINKED_MILLIS)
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
    bool is_recent = latest && !outlives(errors, latest) && latest->time >= end - AG_LINKED_MILLIS;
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
    int64_t end = end_of(errors), exit_code = errors->exit_code;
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

static ag_judgement based_on(ag_basis basis, ag_judgement judgement)
{
    judgement.basis = basis;
    return judgement;
}

static ag_effect effect_of(const ag_run_errors *errors, const ag_failure *failure)
{
    return ag_effect_of(errors->app, failure->seen.sql, failure->seen.job);
}

/* Nothing of weight followed the failure. It is in doubt if it may have been a check that the program could do without.
 */
static ag_judgement judge_last_failure(const ag_run_errors *errors, const ag_failure *failure)
{
    ag_effect_kind effect = effect_of(errors, failure).kind;
    if (effect == AG_EFFECT_CLEANUP && errors->actions)
        return based_on(AG_BASIS_CLEANUP_FAILED, blame(errors, AG_VERDICT_SURVIVED, *failure, true));
    ag_basis basis = AG_BASIS_LAST_WORK_FAILED;
    if (end_of(errors) - AG_MAX(failure->time, errors->last_success) > AG_LINKED_MILLIS)
        basis = AG_BASIS_FAILED_LONG_BEFORE;
    else if (effect != AG_EFFECT_WRITE && !errors->has_streams && ag_has_output(errors->app, failure->time))
        basis = AG_BASIS_FAILED_AFTER_OUTPUT;
    return based_on(basis, blame(errors, AG_VERDICT_FAILED, *failure, true));
}

/* Programs find out whether a table or a file is there by trying to read it. */
static bool may_be_probe(const ag_failure *failure)
{
    ag_error_kind kind = failure->group->kind;
    return kind == AG_ERROR_ANALYSIS || kind == AG_ERROR_MISSING_FILE || kind == AG_ERROR_BAD_FILE;
}

/* A program often cleans up, or writes a row to an audit table, before it lets an error end it. */
static bool is_fatal_despite_later_work(const ag_run_errors *errors, const ag_failure *failure, ag_judgement *judgement)
{
    ag_effect effect = effect_of(errors, failure);
    ag_later_work later = ag_work_after(errors->app, failure->time, effect.target);
    if (effect.kind == AG_EFFECT_CLEANUP || !later.actions || !later.is_small || later.repeats_write)
        return false;
    bool only_reports = later.writes + later.cleanups == later.actions && later.rows <= AUDIT_ROWS;
    if (later.cleanups == later.actions)
        *judgement = judge_last_failure(errors, failure);
    else if (effect.kind == AG_EFFECT_WRITE || (only_reports && !may_be_probe(failure)))
        *judgement = based_on(effect.kind == AG_EFFECT_WRITE && only_reports ? AG_BASIS_WRITE_NOT_REPEATED
                                                                             : AG_BASIS_LITTLE_FOLLOWED,
                              inferred(blame(errors, AG_VERDICT_FAILED, *failure, true)));
    else
        return false;
    return true;
}

static ag_judgement judge_good_end(const ag_run_errors *errors)
{
    const ag_failure *latest = latest_failure(errors);
    if (latest)
        return based_on(errors->mode == AG_MODE_BATCH ? AG_BASIS_WENT_ON : AG_BASIS_OUTLIVES_ERRORS,
                        blame(errors, AG_VERDICT_SURVIVED, *latest, true));
    bool has_worked = errors->last_start != AG_NONE || errors->meta->summary.ended_jobs;
    ag_basis basis = has_worked || errors->mode != AG_MODE_BATCH ? AG_BASIS_NO_FAILURE : AG_BASIS_NO_WORK;
    AG_EACH (group, errors->groups)
        if (!ag_kind_is((*group)->kind, AG_NO_FAULT))
            return (ag_judgement){AG_VERDICT_RECOVERED, basis};
    return (ag_judgement){AG_VERDICT_SUCCEEDED, basis};
}

/* No work was running at the end, and the exit code says nothing. */
static ag_judgement judge_quiet_end(const ag_run_errors *errors)
{
    ag_judgement judgement;
    size_t count = errors->mode == AG_MODE_BATCH && !errors->has_streams ? errors->failures.count : 0;
    for (size_t i = count - AG_MIN(count, (size_t)LAST_FAILURES); i < count; i++)
        if (is_fatal_despite_later_work(errors, &errors->failures.items[i], &judgement))
            return judgement;
    const ag_failure *latest = latest_failure(errors), *final = final_failure(errors);
    /* Within one millisecond, the order of the log decides. */
    bool is_last = latest && (latest->time > errors->last_success ||
                              (latest->time == errors->last_success && errors->meta->summary.ends_in_failure));
    if (is_last && !outlives(errors, latest))
        return judge_last_failure(errors, final ? final : latest);
    if (latest || errors->last_cancel <= errors->last_success || errors->mode == AG_MODE_SERVER)
        return judge_good_end(errors);
    return (ag_judgement){AG_VERDICT_CANCELLED, errors->mode == AG_MODE_INTERACTIVE ? AG_BASIS_OUTLIVES_ERRORS
                                                : errors->has_streams               ? AG_BASIS_STREAM_STOPPED
                                                                                    : AG_BASIS_LAST_WORK_CANCELLED};
}

static ag_judgement judge_bad_end(ag_run_errors *errors, ag_verdict verdict)
{
    const ag_failure *final = final_failure(errors);
    if (!final)
        return judge_sudden_end(errors, verdict);
    return verdict == AG_VERDICT_CUT_SHORT ? inferred(blame(errors, verdict, *final, true))
                                           : blame(errors, AG_VERDICT_FAILED, *final, true);
}

/* Databricks ends a cluster without stopping its context. */
static bool ends_without_event(const ag_run_errors *errors)
{
    return errors->is_databricks && !errors->was_interrupted && errors->unfinished_query == AG_NONE;
}

ag_judgement ag_judge(ag_run_errors *errors)
{
    if (errors->exit_code)
        return based_on(AG_BASIS_EXIT_CODE, judge_bad_end(errors, AG_VERDICT_FAILED));
    if (errors->meta->summary.end_time == AG_NONE && !ends_without_event(errors))
        return based_on(AG_BASIS_NO_END, judge_bad_end(errors, AG_VERDICT_CUT_SHORT));
    if (!errors->was_interrupted)
        return judge_quiet_end(errors);
    bool has_cancelled_work = errors->meta->summary.ends_in_failure;
    ag_judgement judgement = judge_bad_end(errors, has_cancelled_work ? AG_VERDICT_FAILED : AG_VERDICT_INTERRUPTED);
    bool is_service = errors->mode == AG_MODE_SERVER || errors->has_streams;
    return based_on(judgement.has_failure && !judgement.is_inferred ? AG_BASIS_LAST_WORK_FAILED
                    : is_service && !judgement.failure.group        ? AG_BASIS_SERVICE_STOPPED
                                                                    : AG_BASIS_STOPPED_IN_WORK,
                    judgement);
}

ag_judgement ag_judge_as(ag_run_errors *errors, ag_verdict verdict)
{
    if (verdict == AG_VERDICT_CUT_SHORT || errors->exit_code)
        return judge_bad_end(errors, verdict);
    const ag_failure *latest = latest_failure(errors);
    if (verdict == AG_VERDICT_FAILED && recent_failure(errors, end_of(errors)))
        return inferred(blame(errors, verdict, *latest, true));
    /* The driver's own error, if there was one, left no event. */
    ag_judgement judgement = latest ? blame(errors, AG_VERDICT_SURVIVED, *latest, true) : (ag_judgement){0};
    judgement.verdict = verdict;
    return judgement;
}
