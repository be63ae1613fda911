/* Jobs, stages and SQL executions as they really went, and light enough to list. A duration is in milliseconds, and
 * stops at the log's end. `error` is one line. */
#pragma once

#include "schemas/graph.h"
#include "schemas/sql.h"
#include "schemas/stage.h"
#include "schemas/work.h"

/* `user` and `sqlText` are those of the Connect or Thrift operation. */
#define AG_INITIATOR_FIELDS(X)               \
    X(user, "user", str, AG_OPTIONAL)        \
    X(sql_text, "sqlText", str, AG_OPTIONAL) \
    X(links, "links", origin_links, AG_FLAT)
AG_DECLARE(initiator, AG_INITIATOR_FIELDS);

#define AG_SPAN_FIELDS(X)                         \
    X(start, "submissionTime", date, AG_OPTIONAL) \
    X(end, "completionTime", date, AG_OPTIONAL)   \
    X(duration, "duration", i64, AG_OPTIONAL)
AG_DECLARE(span, AG_SPAN_FIELDS);

/* Progress is `donePartitions` of `partitions`, which leaves out skipped stages. */
#define AG_JOB_SUMMARY_FIELDS(X)                    \
    X(id, "jobId", i64, 0)                          \
    X(status, "status", job_status, 0)              \
    X(name, "name", str, 0)                         \
    X(description, "description", str, AG_OPTIONAL) \
    X(group, "jobGroup", str, AG_OPTIONAL)          \
    X(tags, "jobTags", str_list, 0)                 \
    X(span, "span", span, AG_FLAT)                  \
    X(stages, "stages", i64, 0)                     \
    X(completed_stages, "completedStages", i64, 0)  \
    X(skipped_stages, "skippedStages", i64, 0)      \
    X(failed_stages, "failedStages", i64, 0)        \
    X(partitions, "partitions", i64, 0)             \
    X(done_partitions, "donePartitions", i64, 0)    \
    X(tasks, "tasks", task_counts, 0)               \
    X(error, "error", str, AG_OPTIONAL)             \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL)   \
    X(initiator, "initiator", initiator, AG_FLAT)
AG_DECLARE(job_summary, AG_JOB_SUMMARY_FIELDS);

/* One attempt. */
#define AG_STAGE_SUMMARY_FIELDS(X)                  \
    X(id, "stageId", i64, 0)                        \
    X(attempt, "attemptId", i64, 0)                 \
    X(status, "status", stage_status, 0)            \
    X(name, "name", str, 0)                         \
    X(description, "description", str, AG_OPTIONAL) \
    X(pool, "schedulingPool", str, 0)               \
    X(span, "span", span, AG_FLAT)                  \
    X(partitions, "partitions", i64, 0)             \
    X(done_partitions, "donePartitions", i64, 0)    \
    X(work, "work", work, AG_FLAT)                  \
    X(error, "error", str, AG_OPTIONAL)             \
    X(job_ids, "jobIds", i64_list, 0)
AG_DECLARE(stage_summary, AG_STAGE_SUMMARY_FIELDS);

#define AG_SQL_SUMMARY_FIELDS(X)                    \
    X(id, "id", i64, 0)                             \
    X(status, "status", sql_status, 0)              \
    X(description, "description", str, AG_OPTIONAL) \
    X(span, "span", span, AG_FLAT)                  \
    X(root_id, "rootExecutionId", i64, 0)           \
    X(child_ids, "childExecutionIds", i64_list, 0)  \
    X(running_jobs, "runningJobIds", i64_list, 0)   \
    X(succeeded_jobs, "successJobIds", i64_list, 0) \
    X(failed_jobs, "failedJobIds", i64_list, 0)     \
    X(error, "error", str, AG_OPTIONAL)             \
    X(initiator, "initiator", initiator, AG_FLAT)
AG_DECLARE(sql_summary, AG_SQL_SUMMARY_FIELDS);

/* `total` counts all that pass the filters. */
#define AG_PAGE_FIELDS(X, T)  \
    X(total, "total", i64, 0) \
    X(items, "items", T##_list, 0)
#define AG_JOB_PAGE_FIELDS(X) AG_PAGE_FIELDS(X, job_summary)
#define AG_STAGE_PAGE_FIELDS(X) AG_PAGE_FIELDS(X, stage_summary)
#define AG_SQL_PAGE_FIELDS(X) AG_PAGE_FIELDS(X, sql_summary)
#define AG_TASK_PAGE_FIELDS(X) AG_PAGE_FIELDS(X, task)
AG_DECLARE(job_page, AG_JOB_PAGE_FIELDS);
AG_DECLARE(stage_page, AG_STAGE_PAGE_FIELDS);
AG_DECLARE(sql_page, AG_SQL_PAGE_FIELDS);
AG_DECLARE(task_page, AG_TASK_PAGE_FIELDS);

/* The last attempt that the job ran. It is SKIPPED if the job ran none, whichever other job did. */
#define AG_JOB_STAGE_FIELDS(X)           \
    X(id, "stageId", i64, 0)             \
    X(attempt, "attemptId", i64, 0)      \
    X(status, "status", stage_status, 0) \
    X(name, "name", str, 0)              \
    X(graph, "graph", stage_graph, AG_FLAT)
AG_DECLARE(job_stage, AG_JOB_STAGE_FIELDS);

/* `localities` counts attempts by level, and `attemptIds` lists all of the stage's. */
#define AG_STAGE_PROFILE_FIELDS(X)                                     \
    X(summary, "summary", stage_summary, AG_FLAT)                      \
    X(attempt_ids, "attemptIds", i64_list, 0)                          \
    X(failure_reason, "failureReason", str, AG_OPTIONAL)               \
    X(call_site, "callSite", str, 0)                                   \
    X(user_call_site, "userCallSite", str, 0)                          \
    X(resource_profile_id, "resourceProfileId", i64, 0)                \
    X(accumulators, "accumulators", accumulator_list, 0)               \
    X(kill_reasons, "killedTasksSummary", i64_map, 0)                  \
    X(speculation, "speculationSummary", speculation_ref, AG_OPTIONAL) \
    X(localities, "localities", i64_map, 0)                            \
    X(time, "timeSplit", time_split, 0)                                \
    X(errors, "taskErrors", task_error_list, 0)                        \
    X(executors, "executors", executor_work_list, 0)                   \
    X(graph, "graph", stage_graph, AG_FLAT)
AG_DECLARE(stage_profile, AG_STAGE_PROFILE_FIELDS);

#define AG_PLACED_TASK_FIELDS(X)         \
    X(stage, "stageId", i64, 0)          \
    X(attempt, "stageAttemptId", i64, 0) \
    X(task, "task", task, AG_FLAT)
AG_DECLARE(placed_task, AG_PLACED_TASK_FIELDS);
