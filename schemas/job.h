#pragma once

#include "schemas/link.h"

#define AG_JOB_STATUS_VALUES(X)      \
    X(AG_JOB_RUNNING, "RUNNING")     \
    X(AG_JOB_SUCCEEDED, "SUCCEEDED") \
    X(AG_JOB_FAILED, "FAILED")       \
    X(AG_JOB_UNKNOWN, "UNKNOWN")
AG_DECLARE_ENUM(job_status, AG_JOB_STATUS_VALUES);

#define AG_JOB_FIELDS(X)                                     \
    X(id, "jobId", i64, 0)                                   \
    X(name, "name", str, 0)                                  \
    X(description, "description", str, AG_OPTIONAL)          \
    X(submission_time, "submissionTime", date, AG_OPTIONAL)  \
    X(completion_time, "completionTime", date, AG_OPTIONAL)  \
    X(stage_ids, "stageIds", i64_list, AG_DELTA)             \
    X(group, "jobGroup", str, AG_OPTIONAL)                   \
    X(tags, "jobTags", str_list, 0)                          \
    X(status, "status", job_status, 0)                       \
    X(tasks, "numTasks", i64, 0)                             \
    X(active_tasks, "numActiveTasks", i64, 0)                \
    X(completed_tasks, "numCompletedTasks", i64, 0)          \
    X(skipped_tasks, "numSkippedTasks", i64, 0)              \
    X(failed_tasks, "numFailedTasks", i64, 0)                \
    X(killed_tasks, "numKilledTasks", i64, 0)                \
    X(completed_indices, "numCompletedIndices", i64, 0)      \
    X(active_stages, "numActiveStages", i64, 0)              \
    X(completed_stages, "numCompletedStages", i64, 0)        \
    X(skipped_stages, "numSkippedStages", i64, 0)            \
    X(failed_stages, "numFailedStages", i64, 0)              \
    X(kill_reasons, "killedTasksSummary", i64_map, 0)        \
    X(resubmitted_tasks, "resubmittedTasks", i64, AG_HIDDEN) \
    X(failure, "failure", str, AG_HIDDEN)                    \
    X(sql_id, "sqlId", i64, AG_HIDDEN)                       \
    X(origin, "origin", origin, AG_HIDDEN)
AG_DECLARE(job, AG_JOB_FIELDS);
