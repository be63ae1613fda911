/* What happened over time. Series give times as milliseconds since 1970. Bin i starts at `start` + i * `binWidth`, and
 * holds the mean over its width. */
#pragma once

#include "schemas/task.h"
#include "schemas/work.h"

#define AG_CORE_USE_FIELDS(X)    \
    X(start, "start", i64, 0)    \
    X(width, "binWidth", i64, 0) \
    X(held, "held", f64_list, 0) \
    X(used, "used", f64_list, 0)
AG_DECLARE(core_use, AG_CORE_USE_FIELDS);

#define AG_TASK_LANE_FIELDS(X)        \
    X(executor, "executorId", str, 0) \
    X(host, "host", str, 0)           \
    X(running, "running", f64_list, 0)
AG_DECLARE(task_lane, AG_TASK_LANE_FIELDS);

#define AG_TASK_BAR_FIELDS(X)           \
    X(id, "taskId", i64, 0)             \
    X(index, "index", i64, 0)           \
    X(attempt, "attempt", i64, 0)       \
    X(executor, "executorId", str, 0)   \
    X(status, "status", task_status, 0) \
    X(start, "start", epoch, 0)         \
    X(duration, "duration", i64, 0)     \
    X(time, "timeSplit", time_split, 0)
AG_DECLARE(task_bar, AG_TASK_BAR_FIELDS);

/* `running` counts tasks, and `unsuccessful` those of them that went on to fail or be killed. `lanes` has the busiest
 * of `executorCount` executors. `tasks` is there only if all `taskCount` in the window fit the limit. */
#define AG_TASK_TIMELINE_FIELDS(X)                 \
    X(start, "start", i64, 0)                      \
    X(width, "binWidth", i64, 0)                   \
    X(running, "running", f64_list, 0)             \
    X(unsuccessful, "failedOrKilled", f64_list, 0) \
    X(executor_count, "executorCount", i64, 0)     \
    X(lanes, "lanes", task_lane_list, 0)           \
    X(task_count, "taskCount", i64, 0)             \
    X(tasks, "tasks", task_bar_list, AG_OPTIONAL)
AG_DECLARE(task_timeline, AG_TASK_TIMELINE_FIELDS);

/* Bin i counts the attempts that took from `start` + i * `binWidth` milliseconds to just under the next. */
#define AG_HISTOGRAM_FIELDS(X)                     \
    X(start, "start", i64, 0)                      \
    X(width, "binWidth", i64, 0)                   \
    X(succeeded, "succeeded", i64_list, 0)         \
    X(unsuccessful, "failedOrKilled", i64_list, 0) \
    X(unfinished, "unfinished", i64_list, 0)
AG_DECLARE(histogram, AG_HISTOGRAM_FIELDS);

#define AG_EXECUTOR_CHANGE_VALUES(X)    \
    X(AG_EXECUTOR_ADDED, "added")       \
    X(AG_EXECUTOR_REMOVED, "removed")   \
    X(AG_EXECUTOR_EXCLUDED, "excluded") \
    X(AG_EXECUTOR_UNEXCLUDED, "unexcluded")
AG_DECLARE_ENUM(executor_change, AG_EXECUTOR_CHANGE_VALUES);

/* An exclusion without `executorId` is of a whole host, and one with `stageId` holds for that stage alone. `failures`
 * counts the tasks, or for a host the executors, that led to it. */
#define AG_EXECUTOR_EVENT_FIELDS(X)                \
    X(time, "time", date, 0)                       \
    X(change, "type", executor_change, 0)          \
    X(executor, "executorId", str, AG_OPTIONAL)    \
    X(host, "host", str, AG_OPTIONAL)              \
    X(reason, "reason", str, AG_OPTIONAL)          \
    X(stage, "stageId", i64, AG_OPTIONAL)          \
    X(attempt, "stageAttemptId", i64, AG_OPTIONAL) \
    X(failures, "failures", i64, AG_OPTIONAL)
AG_DECLARE(executor_event, AG_EXECUTOR_EVENT_FIELDS);

#define AG_EXECUTOR_EVENT_PAGE_FIELDS(X) \
    X(total, "total", i64, 0)            \
    X(items, "items", executor_event_list, 0)
AG_DECLARE(executor_event_page, AG_EXECUTOR_EVENT_PAGE_FIELDS);

/* The means of `reports` progress reports in a row, with the time, batch and watermark of the last, and the
 * largest backlog. State is summed over operators. */
#define AG_STREAM_POINT_FIELDS(X)                             \
    X(time, "time", epoch, 0)                                 \
    X(batch_id, "batchId", i64, 0)                            \
    X(reports, "reports", i64, 0)                             \
    X(rows, "numInputRows", number, 0)                        \
    X(input_rate, "inputRowsPerSecond", number, 0)            \
    X(processed_rate, "processedRowsPerSecond", number, 0)    \
    X(batch_duration, "batchDuration", number, 0)             \
    X(state_rows, "stateRowsTotal", number, 0)                \
    X(updated_rows, "stateRowsUpdated", number, 0)            \
    X(dropped_rows, "stateRowsDroppedByWatermark", number, 0) \
    X(state_bytes, "stateMemoryBytes", number, 0)             \
    X(longest_batch, "maxBatchDuration", i64, 0)              \
    X(backlog, "backlog", i64, AG_OPTIONAL)                   \
    X(durations, "durationMs", f64_map, 0)                    \
    X(custom_metrics, "stateCustomMetrics", f64_map, 0)       \
    X(watermark, "watermark", epoch, AG_OPTIONAL)
AG_DECLARE(stream_point, AG_STREAM_POINT_FIELDS);

/* One progress report. `backlog` is in the source's own unit, such as Kafka's offsets. */
#define AG_BATCH_ROW_FIELDS(X)                        \
    X(batch_id, "batchId", i64, 0)                    \
    X(time, "time", epoch, 0)                         \
    X(duration, "batchDuration", i64, 0)              \
    X(rows, "numInputRows", i64, 0)                   \
    X(output_rows, "numOutputRows", i64, AG_OPTIONAL) \
    X(state_rows, "stateRowsTotal", i64, 0)           \
    X(backlog, "backlog", i64, AG_OPTIONAL)           \
    X(watermark, "watermark", epoch, AG_OPTIONAL)
AG_DECLARE(batch_row, AG_BATCH_ROW_FIELDS);

#define AG_BATCH_PAGE_FIELDS(X)        \
    X(total, "total", i64, 0)          \
    X(sources, "sources", str_list, 0) \
    X(items, "items", batch_row_list, 0)
AG_DECLARE(batch_page, AG_BATCH_PAGE_FIELDS);
