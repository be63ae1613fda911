/* How a run ended, what that rests on, and how far it can be trusted. */
#pragma once

#include "schemas/schema.h"

#define AG_OUTCOME_VALUES(X)                                  \
    X(AG_OUTCOME_SUCCEEDED, "succeeded")                      \
    X(AG_OUTCOME_WITH_FAILED_JOBS, "succeededWithFailedJobs") \
    X(AG_OUTCOME_FAILED, "failed")                            \
    X(AG_OUTCOME_RUNNING, "running")                          \
    X(AG_OUTCOME_ABANDONED, "abandoned")                      \
    X(AG_OUTCOME_UNKNOWN, "unknown")
AG_DECLARE_ENUM(outcome, AG_OUTCOME_VALUES);

/* A failed job is not yet a failed application. */
static inline bool ag_outcome_is_good(ag_outcome outcome)
{
    return outcome == AG_OUTCOME_SUCCEEDED || outcome == AG_OUTCOME_WITH_FAILED_JOBS;
}

/* A verdict is an outcome in more detail. `recovered`: only task attempts or executors failed. `survived`: a job, query
 * or stream failed, and the application went on. `interrupted`: it ended while jobs ran. `cutShort`: the log has no
 * end, and does not grow. */
#define AG_VERDICT_VALUES(X)                 \
    X(AG_VERDICT_SUCCEEDED, "succeeded")     \
    X(AG_VERDICT_RECOVERED, "recovered")     \
    X(AG_VERDICT_SURVIVED, "survived")       \
    X(AG_VERDICT_CANCELLED, "cancelled")     \
    X(AG_VERDICT_FAILED, "failed")           \
    X(AG_VERDICT_INTERRUPTED, "interrupted") \
    X(AG_VERDICT_CUT_SHORT, "cutShort")      \
    X(AG_VERDICT_RUNNING, "running")
AG_DECLARE_ENUM(verdict, AG_VERDICT_VALUES);

/* `certain` takes an exit code. With `likely` the evidence points one way, and with `unsure` it fits either. */
#define AG_CONFIDENCE_VALUES(X) \
    X(AG_CERTAIN, "certain")    \
    X(AG_LIKELY, "likely")      \
    X(AG_UNSURE, "unsure")
AG_DECLARE_ENUM(confidence, AG_CONFIDENCE_VALUES);

/* The evidence that decided. insight/cause/standing.c gives each its confidence and its words. */
#define AG_BASIS_VALUES(X)                                \
    X(AG_BASIS_REPORT, "exitReport")                      \
    X(AG_BASIS_EXIT_CODE, "exitCode")                     \
    X(AG_BASIS_LATER_ATTEMPT, "laterAttempt")             \
    X(AG_BASIS_STOPPED_SHORT, "stoppedShort")             \
    X(AG_BASIS_LESS_THAN_USUAL, "lessThanUsual")          \
    X(AG_BASIS_LAST_WORK_FAILED, "lastWorkFailed")        \
    X(AG_BASIS_FAILED_AFTER_OUTPUT, "failedAfterOutput")  \
    X(AG_BASIS_FAILED_LONG_BEFORE, "failedLongBeforeEnd") \
    X(AG_BASIS_WRITE_NOT_REPEATED, "writeNotRepeated")    \
    X(AG_BASIS_LITTLE_FOLLOWED, "littleFollowedFailure")  \
    X(AG_BASIS_STOPPED_IN_WORK, "stoppedInWork")          \
    X(AG_BASIS_SERVICE_STOPPED, "serviceStopped")         \
    X(AG_BASIS_CLEANUP_FAILED, "cleanupFailed")           \
    X(AG_BASIS_WENT_ON, "wentOnAfterFailure")             \
    X(AG_BASIS_OUTLIVES_ERRORS, "outlivesErrors")         \
    X(AG_BASIS_LAST_WORK_CANCELLED, "lastWorkCancelled")  \
    X(AG_BASIS_STREAM_STOPPED, "streamStopped")           \
    X(AG_BASIS_NO_FAILURE, "noFailureLogged")             \
    X(AG_BASIS_NO_WORK, "noWork")                         \
    X(AG_BASIS_GROWING, "logGrows")                       \
    X(AG_BASIS_NO_END, "noEndEvent")                      \
    X(AG_BASIS_WRITTEN_LATELY, "writtenLately")           \
    X(AG_BASIS_TAIL, "tailOnly")
AG_DECLARE_ENUM(basis, AG_BASIS_VALUES);

/* What a whole log says of its run. `cause` is the message of its root cause, or of its latest failure. `actions`
 * counts the queries that ran jobs and the jobs outside queries, as far as they succeeded. It is absent where it says
 * nothing of a program: for a stream, a shell, a server, or a log that lacks jobs. */
#define AG_ENDING_FIELDS(X)                 \
    X(verdict, "verdict", verdict, 0)       \
    X(basis, "basis", basis, 0)             \
    X(cause, "cause", str, AG_OPTIONAL)     \
    X(has_failure, "hasFailure", flag, 0)   \
    X(failed_jobs, "failedJobs", i64, 0)    \
    X(actions, "actions", i64, AG_OPTIONAL) \
    X(has_output, "hasOutput", flag, 0)
AG_DECLARE(ending, AG_ENDING_FIELDS);

/* What a scheduler has said of one attempt. `startTime` tells it from another run with the same ids.
 * These fields are the format "reports 1", so they cannot change. */
#define AG_EXIT_REPORT_FIELDS(X)                                 \
    X(app_id, "id", str, AG_IDENTIFIER)                          \
    X(attempt_id, "attemptId", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(start_time, "startTime", date, 0)                          \
    X(exit_code, "exitCode", i64, 0)                             \
    X(message, "message", str, AG_OPTIONAL)                      \
    X(reporter, "reportedBy", str, AG_OPTIONAL | AG_IDENTIFIER)  \
    X(time, "reportTime", date, 0)
AG_DECLARE(exit_report, AG_EXIT_REPORT_FIELDS);

/* The ending, with all that is known from outside the log. `reason` puts `basis` in words. `provisional`: the log has
 * not been summarised, so only its last events were read. */
#define AG_STANDING_FIELDS(X)                  \
    X(outcome, "outcome", outcome, 0)          \
    X(verdict, "verdict", verdict, 0)          \
    X(confidence, "confidence", confidence, 0) \
    X(basis, "basis", basis, 0)                \
    X(reason, "reason", str, 0)                \
    X(is_provisional, "provisional", flag, 0)  \
    X(cause, "cause", str, AG_OPTIONAL)
AG_DECLARE(standing, AG_STANDING_FIELDS);
