/* An application as a whole. */
#pragma once

#include "schemas/outcome.h"
#include "schemas/replay.h"
#include "schemas/work.h"

/* Signs that events are missing: all are 0 for a whole log. Ids count up from 0, so a hole is something unseen.
 * `neverEnded` counts tasks whose stage completed without them, and jobs that had nothing left to run when the
 * application ended. */
#define AG_LOG_GAPS_FIELDS(X)                         \
    X(lines_skipped, "linesSkipped", i64, 0)          \
    X(problems, "problems", i64, 0)                   \
    X(missing_jobs, "missingJobs", i64, 0)            \
    X(missing_tasks, "missingTasks", i64, 0)          \
    X(ends_without_start, "endsWithoutStart", i64, 0) \
    X(never_ended, "neverEnded", i64, 0)
AG_DECLARE(log_gaps, AG_LOG_GAPS_FIELDS);

/* `clock` is where unfinished work stops: now if the log still grows, or else its last event. `jobTime` is how long at
 * least one job ran, and `coreTime` the executors' cores times their lives. The three maps count by status.
 * Both core times are absent if the log was compacted, or lacks many of its stages. */
#define AG_OVERVIEW_FIELDS(X)                           \
    X(start_time, "startTime", date, 0)                 \
    X(end_time, "endTime", date, AG_OPTIONAL)           \
    X(clock, "clock", date, 0)                          \
    X(duration, "duration", i64, 0)                     \
    X(exit_code, "exitCode", i64, AG_OPTIONAL)          \
    X(ends_in_failure, "endsInFailure", flag, 0)        \
    X(standing, "standing", standing, AG_FLAT)          \
    X(jobs, "jobs", i64_map, 0)                         \
    X(stages, "stages", i64_map, 0)                     \
    X(executions, "sqlExecutions", i64_map, 0)          \
    X(job_time, "jobTime", i64, 0)                      \
    X(core_time, "coreTime", i64, AG_OPTIONAL)          \
    X(used_core_time, "usedCoreTime", i64, AG_OPTIONAL) \
    X(work, "work", work, AG_FLAT)                      \
    X(time, "timeSplit", time_split, 0)                 \
    X(errors, "taskErrors", task_error_list, 0)         \
    X(executors, "executors", i64, 0)                   \
    X(lost_executors, "lostExecutors", i64, 0)          \
    X(removed_executors, "removedExecutors", i64, 0)    \
    X(gaps, "gaps", log_gaps, 0)
AG_DECLARE(overview, AG_OVERVIEW_FIELDS);

/* What a log has at all, without reading it through. */
#define AG_CONTENTS_FIELDS(X)                     \
    X(has_sql, "sql", flag, 0)                    \
    X(has_connect, "connect", flag, 0)            \
    X(has_thrift, "thrift", flag, 0)              \
    X(has_streaming, "streaming", flag, 0)        \
    X(has_block_updates, "blockUpdates", flag, 0) \
    X(clock, "clock", date, 0)
AG_DECLARE(contents, AG_CONTENTS_FIELDS);

/* `stages` counts the attempts that were submitted to it, by status. */
#define AG_SCHEDULER_POOL_FIELDS(X) \
    X(name, "name", str, 0)         \
    X(stages, "stages", i64_map, 0) \
    X(work, "work", work, AG_FLAT)
AG_DECLARE(scheduler_pool, AG_SCHEDULER_POOL_FIELDS);

#define AG_MATCH_KIND_VALUES(X) \
    X(AG_MATCH_TASK, "task")    \
    X(AG_MATCH_STAGE, "stage")  \
    X(AG_MATCH_JOB, "job")      \
    X(AG_MATCH_SQL, "sql")      \
    X(AG_MATCH_EXECUTOR, "executor")
AG_DECLARE_ENUM(match_kind, AG_MATCH_KIND_VALUES);

/* `field` names where the text was found, and `excerpt` is the line around it. A task match stands for the `count`
 * tasks of one stage attempt that match, and shows the first: `isMixed` tells that the others differ from it. */
#define AG_MATCH_FIELDS(X)                         \
    X(kind, "kind", match_kind, 0)                 \
    X(field, "field", str, 0)                      \
    X(excerpt, "excerpt", str, 0)                  \
    X(is_mixed, "isMixed", flag, 0)                \
    X(job, "jobId", i64, AG_OPTIONAL)              \
    X(stage, "stageId", i64, AG_OPTIONAL)          \
    X(attempt, "stageAttemptId", i64, AG_OPTIONAL) \
    X(task, "taskId", i64, AG_OPTIONAL)            \
    X(count, "count", i64, AG_OPTIONAL)            \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL)  \
    X(executor, "executorId", str, AG_OPTIONAL)
AG_DECLARE(match, AG_MATCH_FIELDS);

/* `totals` counts the matches of each kind, shown or not. */
#define AG_MATCHES_FIELDS(X)        \
    X(totals, "totals", i64_map, 0) \
    X(items, "items", match_list, 0)
AG_DECLARE(matches, AG_MATCHES_FIELDS);
