/* What task attempts did, each counted once. Unfinished ones run until the log's end. */
#pragma once

#include "schemas/executor.h"

/* `resubmitted` tasks had succeeded, and are counted there, before their output was lost. */
#define AG_TASK_COUNTS_FIELDS(X)      \
    X(running, "running", i64, 0)     \
    X(succeeded, "succeeded", i64, 0) \
    X(failed, "failed", i64, 0)       \
    X(killed, "killed", i64, 0)       \
    X(resubmitted, "resubmitted", i64, 0)
AG_DECLARE(task_counts, AG_TASK_COUNTS_FIELDS);

/* Times are milliseconds. `taskTime` runs from each attempt's launch to its end. */
#define AG_WORK_FIELDS(X)                           \
    X(tasks, "tasks", task_counts, 0)               \
    X(task_time, "taskTime", i64, 0)                \
    X(cpu_time, "cpuTime", i64, 0)                  \
    X(gc_time, "gcTime", i64, 0)                    \
    X(input_bytes, "inputBytes", i64, 0)            \
    X(input_records, "inputRecords", i64, 0)        \
    X(output_bytes, "outputBytes", i64, 0)          \
    X(output_records, "outputRecords", i64, 0)      \
    X(read_bytes, "shuffleReadBytes", i64, 0)       \
    X(read_records, "shuffleReadRecords", i64, 0)   \
    X(write_bytes, "shuffleWriteBytes", i64, 0)     \
    X(write_records, "shuffleWriteRecords", i64, 0) \
    X(memory_spilled, "memoryBytesSpilled", i64, 0) \
    X(disk_spilled, "diskBytesSpilled", i64, 0)
AG_DECLARE(work, AG_WORK_FIELDS);

/* Milliseconds that add up to the task time. The first seven are the phases of successful attempts, in order. */
#define AG_TIME_SPLIT_FIELDS(X)                  \
    X(scheduler_delay, "schedulerDelay", i64, 0) \
    X(deserialize, "deserialize", i64, 0)        \
    X(shuffle_read, "shuffleRead", i64, 0)       \
    X(compute, "compute", i64, 0)                \
    X(shuffle_write, "shuffleWrite", i64, 0)     \
    X(serialize, "serialize", i64, 0)            \
    X(getting_result, "gettingResult", i64, 0)   \
    X(unsuccessful, "failedOrKilled", i64, 0)    \
    X(unfinished, "unfinished", i64, 0)
AG_DECLARE(time_split, AG_TIME_SPLIT_FIELDS);

/* The last three are given within one stage. */
#define AG_EXECUTOR_WORK_FIELDS(X)                        \
    X(id, "executorId", str, 0)                           \
    X(host, "host", str, 0)                               \
    X(work, "work", work, AG_FLAT)                        \
    X(peaks, "peakMemoryMetrics", peaks_ref, AG_OPTIONAL) \
    X(logs, "executorLogs", text_map, AG_OPTIONAL)        \
    X(is_excluded, "isExcludedForStage", flag, 0)
AG_DECLARE(executor_work, AG_EXECUTOR_WORK_FIELDS);

/* The sums of some task rows, as they are stored. CPU time is in nanoseconds here. */
#define AG_EXECUTOR_SUMS_FIELDS(X)      \
    X(id, "id", str, AG_IDENTIFIER)     \
    X(host, "host", str, AG_IDENTIFIER) \
    X(work, "work", work, 0)
AG_DECLARE(executor_sums, AG_EXECUTOR_SUMS_FIELDS);

#define AG_LOCALITY_SUM_FIELDS(X)       \
    X(name, "name", str, AG_IDENTIFIER) \
    X(count, "count", i64, 0)
AG_DECLARE(locality_sum, AG_LOCALITY_SUM_FIELDS);

#define AG_TASK_SUMS_FIELDS(X)                        \
    X(count, "count", i64, 0)                         \
    X(highest_id, "highestId", i64, 0)                \
    X(last_launch, "lastLaunch", i64, 0)              \
    X(time, "time", time_split, 0)                    \
    X(localities, "localities", locality_sum_list, 0) \
    X(executors, "executors", executor_sums_list, 0)
AG_DECLARE(task_sums, AG_TASK_SUMS_FIELDS);

#define AG_TASK_PLACE_FIELDS(X)          \
    X(stage, "stageId", i64, 0)          \
    X(attempt, "stageAttemptId", i64, 0) \
    X(task, "taskId", i64, 0)
AG_DECLARE(task_place, AG_TASK_PLACE_FIELDS);

/* Failed attempts whose errors are equal but for ids, sizes, addresses, paths and quoted values. `message` is one line
 * of the first one's. */
#define AG_TASK_ERROR_FIELDS(X)   \
    X(count, "count", i64, 0)     \
    X(message, "message", str, 0) \
    X(first, "first", task_place, AG_FLAT)
AG_DECLARE(task_error, AG_TASK_ERROR_FIELDS);
