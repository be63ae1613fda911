/* The events of Structured Streaming. */
#pragma once

#include "schemas/streaming.h"

/* Started, idle or terminated. */
#define AG_STREAM_CHANGE_FIELDS(X)       \
    X(query_id, "id", str, AG_REQUIRED)  \
    X(run_id, "runId", str, AG_REQUIRED) \
    X(name, "name", str, 0)              \
    X(timestamp, "timestamp", str, 0)    \
    X(tags, "jobTags", str_list, 0)      \
    X(exception, "exception", str, 0)    \
    X(error_class, "errorClassOnException", str, 0)
AG_DECLARE(stream_change, AG_STREAM_CHANGE_FIELDS);

#define AG_ROW_COLUMN_FIELDS(X) X(name, "name", str, 0)
AG_DECLARE(row_column, AG_ROW_COLUMN_FIELDS);

#define AG_ROW_SCHEMA_FIELDS(X) X(columns, "fields", row_column_list, 0)
AG_DECLARE(row_schema, AG_ROW_SCHEMA_FIELDS);

#define AG_OBSERVED_ROW_FIELDS(X)    \
    X(values, "values", raw_list, 0) \
    X(schema, "schema", row_schema, 0)
AG_DECLARE(observed_row, AG_OBSERVED_ROW_FIELDS);

#define AG_LOGGED_PROGRESS_FIELDS(X)                                  \
    X(core.query_id, "id", str, AG_REQUIRED)                          \
    X(core.run_id, "runId", str, AG_REQUIRED)                         \
    X(core.name, "name", str_ref, 0)                                  \
    X(core.timestamp, "timestamp", str, 0)                            \
    X(core.batch_id, "batchId", i64, AG_REQUIRED)                     \
    X(core.batch_duration, "batchDuration", i64, AG_OPTIONAL)         \
    X(core.durations, "durationMs", i64_map, 0)                       \
    X(core.event_time, "eventTime", text_map, 0)                      \
    X(core.state_operators, "stateOperators", state_operator_list, 0) \
    X(core.sources, "sources", stream_source_list, 0)                 \
    X(core.sink, "sink", stream_sink, 0)                              \
    X(observed, "observedMetrics", observed_row_map, 0)
typedef struct {
    ag_progress_core core;
    ag_observed_row_map observed;
} ag_logged_progress;
AG_DECLARE_CONTAINERS(logged_progress);

#define AG_STREAM_PROGRESS_FIELDS(X) X(progress, "progress", logged_progress, AG_REQUIRED)
AG_DECLARE(stream_progress, AG_STREAM_PROGRESS_FIELDS);

int64_t ag_phase_duration(const ag_progress_core *core, const char *phase); /* AG_NONE if the batch had no such phase */

/* Old logs have only the duration of its trigger. */
int64_t ag_batch_duration(const ag_progress_core *core);
