/* What a replay says about itself and about the run as a whole. */
#pragma once

#include "schemas/schema.h"

#define AG_PROBLEM_FIELDS(X)          \
    X(file, "file", str, 0)           \
    X(line, "line", i64, AG_OPTIONAL) \
    X(cause, "cause", str, 0)
AG_DECLARE(problem, AG_PROBLEM_FIELDS);

/* Events of one name that afterglow does not know, and where the first of them is. */
#define AG_UNKNOWN_EVENT_FIELDS(X) \
    X(name, "name", str, 0)        \
    X(count, "count", i64, 0)      \
    X(file, "file", str, 0)        \
    X(line, "line", i64, 0)
AG_DECLARE(unknown_event, AG_UNKNOWN_EVENT_FIELDS);

enum { AG_MAX_PROBLEMS = 1000 }; /* listed; problemCount counts them all */

#define AG_REPLAY_REPORT_FIELDS(X)                    \
    X(bytes_read, "bytesRead", i64, 0)                \
    X(bytes_total, "bytesTotal", i64, 0)              \
    X(events_read, "eventsRead", i64, 0)              \
    X(lines_skipped, "linesSkipped", i64, 0)          \
    X(task_events, "taskEvents", i64, 0)              \
    X(fast_task_events, "fastPathTaskEvents", i64, 0) \
    X(problem_count, "problemCount", i64, 0)          \
    X(problems, "problems", problem_list, 0)          \
    X(unknown_events, "unknownEvents", unknown_event_list, 0)
AG_DECLARE(replay_report, AG_REPLAY_REPORT_FIELDS);

/* How a run went, judged from some of its events: all of them, or those in the log's tail.
 * `ends_in_failure` says that the last job, query or stream to end had failed; a user's cancel is no failure.
 * `cause` is one line on the latest failure, leaving out jobs that only the shutdown cancelled. */
#define AG_RUN_SUMMARY_FIELDS(X)                 \
    X(end_time, "endTime", date, AG_OPTIONAL)    \
    X(exit_code, "exitCode", i64, AG_OPTIONAL)   \
    X(last_event_time, "lastEventTime", date, 0) \
    X(ended_jobs, "endedJobs", i64, 0)           \
    X(failed_jobs, "failedJobs", i64, 0)         \
    X(ends_in_failure, "endsInFailure", flag, 0) \
    X(cause, "cause", str, AG_OPTIONAL)
AG_DECLARE(run_summary, AG_RUN_SUMMARY_FIELDS);

/* Who may see an attempt, from the log's first environment: comma-separated lists. */
#define AG_ACLS_FIELDS(X)                                         \
    X(admins, "spark.admin.acls", text, AG_OPTIONAL)              \
    X(admin_groups, "spark.admin.acls.groups", text, AG_OPTIONAL) \
    X(viewers, "spark.ui.view.acls", text, AG_OPTIONAL)           \
    X(viewer_groups, "spark.ui.view.acls.groups", text, AG_OPTIONAL)
AG_DECLARE(acls, AG_ACLS_FIELDS);

/* What the start of a log says. Access is decided on its ids, user and ACLs, so they are masked only in an answer.
 * `program` is the main class or script, and `job_setting` the value of spark.afterglow.job. `labels` are
 * those that the process which read the head keeps, so only the listing's can be relied on. */
#define AG_LOG_HEAD_FIELDS(X)                                           \
    X(app_id, "id", str, AG_UNMASKED)                                   \
    X(attempt_id, "attemptId", str, AG_OPTIONAL | AG_UNMASKED)          \
    X(name, "name", str, 0)                                             \
    X(user, "sparkUser", str, AG_UNMASKED)                              \
    X(spark_version, "appSparkVersion", str, 0)                         \
    X(start_time, "startTime", date, 0)                                 \
    X(program, "program", str, AG_HIDDEN | AG_OPTIONAL | AG_IDENTIFIER) \
    X(job_setting, "jobSetting", str, AG_HIDDEN | AG_OPTIONAL)          \
    X(labels, "labels", str, AG_HIDDEN | AG_OPTIONAL)                   \
    X(is_databricks_version, "isDatabricksVersion", flag, AG_HIDDEN)    \
    X(acls, "acls", acls, AG_HIDDEN | AG_UNMASKED)
AG_DECLARE(log_head, AG_LOG_HEAD_FIELDS);

/* Events that leave no record of their own. `unended` is 0 if every job, stage, task and query has its end. */
#define AG_EVENT_COUNTS_FIELDS(X)             \
    X(block_updates, "blockUpdates", i64, 0)  \
    X(unended, "unended", i64, 0)             \
    X(resubmissions, "resubmissions", i64, 0) \
    X(ends_without_start, "endsWithoutStart", i64, 0)
AG_DECLARE(event_counts, AG_EVENT_COUNTS_FIELDS);

/* The values that the log's settings and statements name, as they were learnt under the patterns of `fingerprint`. */
#define AG_STORED_SECRETS_FIELDS(X)       \
    X(fingerprint, "fingerprint", i64, 0) \
    X(values, "values", str_list, 0)
AG_DECLARE(stored_secrets, AG_STORED_SECRETS_FIELDS);

/* The last record written to a store. `head` is that of the bytes that were replayed, and decides who may read it. */
#define AG_STORE_META_FIELDS(X)            \
    X(log_identity, "logIdentity", i64, 0) \
    X(start_time, "startTime", date, 0)    \
    X(summary, "summary", run_summary, 0)  \
    X(report, "report", replay_report, 0)  \
    X(counts, "counts", event_counts, 0)   \
    X(is_compacted, "compacted", flag, 0)  \
    X(head, "head", log_head, 0)
AG_DECLARE(store_meta, AG_STORE_META_FIELDS);
