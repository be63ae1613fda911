/* The events of Spark's core, as far as replay needs them. Other keys are skipped. Rows are in the order that Spark
 * writes, which the scanner tries first. */
#pragma once

#include "replay/event/task.h"
#include "schemas/environment.h"
#include "schemas/replay.h"

#define AG_LOG_START_FIELDS(X) X(version, "Spark Version", str, 0)
AG_DECLARE(log_start, AG_LOG_START_FIELDS);

#define AG_APP_START_FIELDS(X)                 \
    X(name, "App Name", str, 0)                \
    X(id, "App ID", str, 0)                    \
    X(time, "Timestamp", i64, AG_REQUIRED)     \
    X(user, "User", str, 0)                    \
    X(attempt_id, "App Attempt ID", text, 0)   \
    X(driver_logs, "Driver Logs", text_map, 0) \
    X(driver_attributes, "Driver Attributes", text_map, 0)
AG_DECLARE(app_start, AG_APP_START_FIELDS);

#define AG_APP_END_FIELDS(X)               \
    X(time, "Timestamp", i64, AG_REQUIRED) \
    X(exit_code, "ExitCode", i64, AG_OPTIONAL)
AG_DECLARE(app_end, AG_APP_END_FIELDS);

/* The part of an environment that a listing needs. */
#define AG_SPARK_PROPERTIES_FIELDS(X)          \
    X(values, "Spark Properties", text_map, 0) \
    X(system, "System Properties", text_map, 0)
AG_DECLARE(spark_properties, AG_SPARK_PROPERTIES_FIELDS);

#define AG_LOGGED_EXECUTOR_REQUEST_FIELDS(X) \
    X(name, "Resource Name", str, 0)         \
    X(amount, "Amount", i64, 0)              \
    X(script, "Discovery Script", str, 0)    \
    X(vendor, "Vendor", str, 0)
AG_DECLARE_ALIAS(logged_executor_request, executor_request);

#define AG_LOGGED_TASK_REQUEST_FIELDS(X) \
    X(name, "Resource Name", str, 0)     \
    X(amount, "Amount", f64, 0)
AG_DECLARE_ALIAS(logged_task_request, task_request);

#define AG_PROFILE_ADDED_FIELDS(X)                                                     \
    X(id, "Resource Profile Id", i64, AG_REQUIRED)                                     \
    X(executor_requests, "Executor Resource Requests", logged_executor_request_map, 0) \
    X(task_requests, "Task Resource Requests", logged_task_request_map, 0)
AG_DECLARE_ALIAS(profile_added, profile);

#define AG_STORAGE_LEVEL_FIELDS(X)           \
    X(disk, "Use Disk", flag, 0)             \
    X(memory, "Use Memory", flag, 0)         \
    X(off_heap, "Use Off Heap", flag, 0)     \
    X(deserialized, "Deserialized", flag, 0) \
    X(replication, "Replication", i64, 0)
AG_DECLARE(storage_level, AG_STORAGE_LEVEL_FIELDS);

#define AG_RDD_INFO_FIELDS(X)                     \
    X(id, "RDD ID", i64, AG_REQUIRED)             \
    X(name, "Name", str, 0)                       \
    X(scope, "Scope", text, 0)                    \
    X(call_site, "Callsite", text, 0)             \
    X(parent_ids, "Parent IDs", i64_list, 0)      \
    X(level, "Storage Level", storage_level, 0)   \
    X(is_barrier, "Barrier", flag, 0)             \
    X(determinism, "DeterministicLevel", text, 0) \
    X(partitions, "Number of Partitions", i64, 0)
AG_DECLARE(rdd_info, AG_RDD_INFO_FIELDS);

#define AG_STAGE_INFO_FIELDS(X)                             \
    X(id, "Stage ID", i64, AG_REQUIRED)                     \
    X(attempt, "Stage Attempt ID", i64, 0)                  \
    X(name, "Stage Name", str, 0)                           \
    X(tasks, "Number of Tasks", i64, AG_REQUIRED)           \
    X(rdds, "RDD Info", rdd_info_list, 0)                   \
    X(parent_ids, "Parent IDs", i64_list, 0)                \
    X(details, "Details", str, 0)                           \
    X(submission_time, "Submission Time", i64, AG_OPTIONAL) \
    X(completion_time, "Completion Time", i64, AG_OPTIONAL) \
    X(failure_reason, "Failure Reason", str, 0)             \
    X(accumulables, "Accumulables", accumulables, 0)        \
    X(profile_id, "Resource Profile Id", i64, 0)            \
    X(is_push_enabled, "Shuffle Push Enabled", flag, 0)     \
    X(mergers, "Shuffle Push Mergers Count", i64, 0)
AG_DECLARE(stage_info, AG_STAGE_INFO_FIELDS);

#define AG_PROPERTIES_FIELDS(X)                      \
    X(description, "spark.job.description", text, 0) \
    X(group, "spark.jobGroup.id", text, 0)           \
    X(tags, "spark.job.tags", text, 0)               \
    X(pool, "spark.scheduler.pool", text, 0)         \
    X(sql_id, "spark.sql.execution.id", text, 0)     \
    X(query_id, "sql.streaming.queryId", text, 0)    \
    X(batch_id, "streaming.sql.batchId", text, 0)
AG_DECLARE(properties, AG_PROPERTIES_FIELDS);

#define AG_JOB_START_FIELDS(X)                   \
    X(id, "Job ID", i64, AG_REQUIRED)            \
    X(time, "Submission Time", i64, 0)           \
    X(stages, "Stage Infos", stage_info_list, 0) \
    X(stage_ids, "Stage IDs", i64_list, 0)       \
    X(properties, "Properties", properties, 0)
AG_DECLARE(job_start, AG_JOB_START_FIELDS);

#define AG_JOB_EXCEPTION_FIELDS(X) X(message, "Message", str, 0)
AG_DECLARE(job_exception, AG_JOB_EXCEPTION_FIELDS);

#define AG_JOB_RESULT_FIELDS(X)           \
    X(result, "Result", str, AG_REQUIRED) \
    X(exception, "Exception", job_exception, 0)
AG_DECLARE(job_result, AG_JOB_RESULT_FIELDS);

#define AG_JOB_END_FIELDS(X)           \
    X(id, "Job ID", i64, AG_REQUIRED)  \
    X(time, "Completion Time", i64, 0) \
    X(result, "Job Result", job_result, AG_REQUIRED)
AG_DECLARE(job_end, AG_JOB_END_FIELDS);

#define AG_STAGE_EVENT_FIELDS(X)                   \
    X(info, "Stage Info", stage_info, AG_REQUIRED) \
    X(properties, "Properties", properties, 0)
AG_DECLARE(stage_event, AG_STAGE_EVENT_FIELDS);

#define AG_EXECUTOR_INFO_FIELDS(X)             \
    X(host, "Host", str, 0)                    \
    X(cores, "Total Cores", i64, 0)            \
    X(logs, "Log Urls", text_map, 0)           \
    X(attributes, "Attributes", text_map, 0)   \
    X(resources, "Resources", resource_map, 0) \
    X(profile_id, "Resource Profile Id", i64, 0)
AG_DECLARE(executor_info, AG_EXECUTOR_INFO_FIELDS);

#define AG_EXECUTOR_ADDED_FIELDS(X)         \
    X(time, "Timestamp", i64, 0)            \
    X(id, "Executor ID", text, AG_REQUIRED) \
    X(info, "Executor Info", executor_info, AG_REQUIRED)
AG_DECLARE(executor_added, AG_EXECUTOR_ADDED_FIELDS);

#define AG_EXECUTOR_REMOVED_FIELDS(X)       \
    X(time, "Timestamp", i64, 0)            \
    X(id, "Executor ID", text, AG_REQUIRED) \
    X(reason, "Removed Reason", str, 0)
AG_DECLARE(executor_removed, AG_EXECUTOR_REMOVED_FIELDS);

#define AG_BLOCK_MANAGER_ADDED_FIELDS(X)                       \
    X(manager, "Block Manager ID", block_manager, AG_REQUIRED) \
    X(max_memory, "Maximum Memory", i64, 0)                    \
    X(time, "Timestamp", i64, AG_OPTIONAL)                     \
    X(max_on_heap, "Maximum Onheap Memory", i64, AG_OPTIONAL)  \
    X(max_off_heap, "Maximum Offheap Memory", i64, 0)
AG_DECLARE(block_manager_added, AG_BLOCK_MANAGER_ADDED_FIELDS);

#define AG_BLOCK_INFO_FIELDS(X)                                \
    X(manager, "Block Manager ID", block_manager, AG_REQUIRED) \
    X(block, "Block ID", str, AG_REQUIRED)                     \
    X(level, "Storage Level", storage_level, AG_REQUIRED)      \
    X(memory_size, "Memory Size", i64, 0)                      \
    X(disk_size, "Disk Size", i64, 0)
AG_DECLARE(block_info, AG_BLOCK_INFO_FIELDS);

#define AG_BLOCK_UPDATED_FIELDS(X) X(info, "Block Updated Info", block_info, AG_REQUIRED)
AG_DECLARE(block_updated, AG_BLOCK_UPDATED_FIELDS);

#define AG_RDD_UNPERSISTED_FIELDS(X) X(id, "RDD ID", i64, AG_REQUIRED)
AG_DECLARE(rdd_unpersisted, AG_RDD_UNPERSISTED_FIELDS);

#define AG_STAGE_PEAKS_FIELDS(X)           \
    X(executor, "Executor ID", text, 0)    \
    X(stage, "Stage ID", i64, 0)           \
    X(attempt, "Stage Attempt ID", i64, 0) \
    X(peaks, "Executor Metrics", peaks, 0)
AG_DECLARE(stage_peaks, AG_STAGE_PEAKS_FIELDS);

#define AG_TASK_PROGRESS_FIELDS(X)         \
    X(task, "Task ID", i64, AG_REQUIRED)   \
    X(stage, "Stage ID", i64, AG_REQUIRED) \
    X(attempt, "Stage Attempt ID", i64, 0) \
    X(updates, "Accumulator Updates", accumulable_list, 0)
AG_DECLARE(task_progress, AG_TASK_PROGRESS_FIELDS);

#define AG_METRICS_UPDATE_FIELDS(X)                    \
    X(executor, "Executor ID", text, AG_REQUIRED)      \
    X(tasks, "Metrics Updated", task_progress_list, 0) \
    X(stages, "Executor Metrics Updated", stage_peaks_list, 0)
AG_DECLARE(metrics_update, AG_METRICS_UPDATE_FIELDS);

/* Of an executor or a host, for the application or for one stage. */
#define AG_EXCLUSION_FIELDS(X)                                 \
    X(time, "time", i64, 0)                                    \
    X(executor, "executorId", text, 0)                         \
    X(host, "hostId", str, 0)                                  \
    X(task_failures, "taskFailures", i64, AG_OPTIONAL)         \
    X(executor_failures, "executorFailures", i64, AG_OPTIONAL) \
    X(stage, "stageId", i64, 0)                                \
    X(attempt, "stageAttemptId", i64, 0)
AG_DECLARE(exclusion, AG_EXCLUSION_FIELDS);

#define AG_PROCESS_INFO_FIELDS(X)    \
    X(host_port, "hostPort", str, 0) \
    X(cores, "cores", i64, 0)        \
    X(logs, "logUrlInfo", text_map, 0)
AG_DECLARE(process_info, AG_PROCESS_INFO_FIELDS);

#define AG_PROCESS_ADDED_FIELDS(X)        \
    X(time, "time", i64, 0)               \
    X(id, "processId", text, AG_REQUIRED) \
    X(info, "info", process_info, AG_REQUIRED)
AG_DECLARE(process_added, AG_PROCESS_ADDED_FIELDS);
