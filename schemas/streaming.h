/* Structured Streaming. The names are those of Spark's StreamingQueryProgress, so a log's parts are read with the same
 * tables. */
#pragma once

#include "schemas/schema.h"

#define AG_STATE_OPERATOR_FIELDS(X)                                       \
    X(name, "operatorName", str, 0)                                       \
    X(num_rows_total, "numRowsTotal", i64, 0)                             \
    X(num_rows_updated, "numRowsUpdated", i64, 0)                         \
    X(all_updates_time_ms, "allUpdatesTimeMs", i64, 0)                    \
    X(num_rows_removed, "numRowsRemoved", i64, 0)                         \
    X(all_removals_time_ms, "allRemovalsTimeMs", i64, 0)                  \
    X(commit_time_ms, "commitTimeMs", i64, 0)                             \
    X(memory_used_bytes, "memoryUsedBytes", i64, 0)                       \
    X(num_rows_dropped_by_watermark, "numRowsDroppedByWatermark", i64, 0) \
    X(num_shuffle_partitions, "numShufflePartitions", i64, 0)             \
    X(num_state_store_instances, "numStateStoreInstances", i64, 0)        \
    X(custom_metrics, "customMetrics", i64_map, 0)
AG_DECLARE(state_operator, AG_STATE_OPERATOR_FIELDS);

#define AG_STREAM_SOURCE_FIELDS(X)                      \
    X(description, "description", str, 0)               \
    X(start_offset, "startOffset", text_ref, 0)         \
    X(end_offset, "endOffset", text_ref, 0)             \
    X(latest_offset, "latestOffset", text_ref, 0)       \
    X(rows, "numInputRows", i64, 0)                     \
    X(input_rate, "inputRowsPerSecond", f64, 0)         \
    X(processed_rate, "processedRowsPerSecond", f64, 0) \
    X(metrics, "metrics", text_map, 0)
AG_DECLARE(stream_source, AG_STREAM_SOURCE_FIELDS);

#define AG_STREAM_SINK_FIELDS(X)          \
    X(description, "description", str, 0) \
    X(rows, "numOutputRows", i64, 0)      \
    X(metrics, "metrics", text_map, 0)
AG_DECLARE(stream_sink, AG_STREAM_SINK_FIELDS);

#define AG_PROGRESS_CORE_FIELDS(X)                               \
    X(query_id, "id", str, AG_IDENTIFIER)                        \
    X(run_id, "runId", str, AG_IDENTIFIER)                       \
    X(name, "name", str_ref, 0)                                  \
    X(timestamp, "timestamp", iso_time, AG_IDENTIFIER)           \
    X(batch_id, "batchId", i64, 0)                               \
    X(batch_duration, "batchDuration", i64, 0)                   \
    X(durations, "durationMs", i64_map, 0)                       \
    X(event_time, "eventTime", text_map, 0)                      \
    X(state_operators, "stateOperators", state_operator_list, 0) \
    X(sources, "sources", stream_source_list, 0)                 \
    X(sink, "sink", stream_sink, 0)
AG_DECLARE(progress_core, AG_PROGRESS_CORE_FIELDS);

/* Each observed metric is an object with a key for each of its columns. */
#define AG_PROGRESS_FIELDS(X)                           \
    X(core, "core", progress_core, AG_FLAT)             \
    X(rows, "numInputRows", i64, 0)                     \
    X(input_rate, "inputRowsPerSecond", f64, 0)         \
    X(processed_rate, "processedRowsPerSecond", f64, 0) \
    X(observed, "observedMetrics", raw_map, 0)
AG_DECLARE(progress, AG_PROGRESS_FIELDS);

#define AG_BATCH_DETAIL_FIELDS(X)              \
    X(id, "batchId", i64, 0)                   \
    X(job_ids, "jobIds", i64_list, 0)          \
    X(sql_ids, "sqlExecutionIds", i64_list, 0) \
    X(progress, "progress", progress_ref, AG_OPTIONAL)
AG_DECLARE(batch_detail, AG_BATCH_DETAIL_FIELDS);

#define AG_RUN_STATUS_VALUES(X)  \
    X(AG_RUN_RUNNING, "running") \
    X(AG_RUN_STOPPED, "stopped") \
    X(AG_RUN_FAILED, "failed")
AG_DECLARE_ENUM(run_status, AG_RUN_STATUS_VALUES);

/* `latestBatch` is the highest that any job or query has named. `isCutOff` tells that its driver ended, or fell
 * silent, before the query was stopped. */
#define AG_STREAM_RUN_FIELDS(X)                                                \
    X(query_id, "id", str, AG_IDENTIFIER)                                      \
    X(run_id, "runId", str, AG_IDENTIFIER)                                     \
    X(name, "name", str, AG_OPTIONAL)                                          \
    X(status, "status", run_status, 0)                                         \
    X(is_terminated, "terminated", flag, 0)                                    \
    X(is_cut_off, "isCutOff", flag, AG_DERIVED)                                \
    X(start_time, "startTime", date, 0)                                        \
    X(end_time, "endTime", date, AG_OPTIONAL)                                  \
    X(duration, "duration", i64, AG_DERIVED)                                   \
    X(batches, "batchCount", i64, 0)                                           \
    X(first_batch, "firstBatchId", i64, AG_OPTIONAL)                           \
    X(last_batch, "lastBatchId", i64, AG_OPTIONAL)                             \
    X(rows, "numInputRows", i64, 0)                                            \
    X(progress_count, "progressCount", i64, 0)                                 \
    X(idle_count, "idleCount", i64, 0)                                         \
    X(event_count, "eventCount", i64, 0)                                       \
    X(exception, "exception", str, AG_OPTIONAL)                                \
    X(error_class, "errorClass", str, AG_OPTIONAL)                             \
    X(failed_batch, "failedBatch", batch_detail_ref, AG_OPTIONAL | AG_DERIVED) \
    X(tags, "jobTags", str_list, 0)                                            \
    X(latest_batch, "latestBatch", i64, AG_OPTIONAL | AG_HIDDEN)
AG_DECLARE(stream_run, AG_STREAM_RUN_FIELDS);

/* A run, and the key under which it and its reports are stored. */
typedef struct {
    int64_t number;
    ag_stream_run record;
} ag_numbered_run;

#define AG_STREAM_EVENT_KIND_VALUES(X)                      \
    X(AG_STREAM_QUERY_STARTED_EVENT, "QueryStartedEvent")   \
    X(AG_STREAM_QUERY_PROGRESS_EVENT, "QueryProgressEvent") \
    X(AG_STREAM_QUERY_IDLE_EVENT, "QueryIdleEvent")         \
    X(AG_STREAM_QUERY_TERMINATED_EVENT, "QueryTerminatedEvent")
AG_DECLARE_ENUM(stream_event_kind, AG_STREAM_EVENT_KIND_VALUES);

/* Each type has the keys that PySpark's class of that name reads. `name` and the last two are a string or null. */
#define AG_STREAM_EVENT_FIELDS(X)                                               \
    X(kind, "type", stream_event_kind, 0)                                       \
    X(query_id, "id", str, AG_DERIVED | AG_IDENTIFIER)                          \
    X(run_id, "runId", str, AG_DERIVED | AG_IDENTIFIER)                         \
    X(name, "name", raw_text, AG_OPTIONAL | AG_DERIVED)                         \
    X(timestamp, "timestamp", iso_time, AG_OPTIONAL | AG_IDENTIFIER)            \
    X(tags, "jobTags", str_list, AG_OPTIONAL | AG_DERIVED)                      \
    X(progress, "progress", progress_ref, AG_OPTIONAL | AG_DERIVED)             \
    X(exception, "exception", raw_text, AG_OPTIONAL | AG_DERIVED)               \
    X(error_class, "errorClassOnException", raw_text, AG_OPTIONAL | AG_DERIVED) \
    X(progress_number, "progressNumber", i64, AG_HIDDEN)
AG_DECLARE(stream_event, AG_STREAM_EVENT_FIELDS);
