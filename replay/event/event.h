/* The kinds of event, and what one line of a log comes to. */
#pragma once

#include "replay/event/core.h"
#include "replay/event/limits.h"
#include "replay/event/sessions.h"
#include "replay/event/sql.h"
#include "replay/event/streaming.h"

#define AG_SCHEDULER "org.apache.spark.scheduler.SparkListener"
#define AG_SQL "org.apache.spark.sql.execution.ui.SparkListener"
#define AG_CONNECT "org.apache.spark.sql.connect.service.SparkListenerConnect"
#define AG_THRIFT "org.apache.spark.sql.hive.thriftserver.ui.SparkListenerThriftServer"
#define AG_STREAM "org.apache.spark.sql.streaming.StreamingQueryListener$Query"

/*    kind, type of its body, name in a log */
#define AG_EVENTS(X)                                                              \
    X(TASK_START, task_start, "SparkListenerTaskStart")                           \
    X(TASK_END, task_end, "SparkListenerTaskEnd")                                 \
    X(LOG_START, log_start, "SparkListenerLogStart")                              \
    X(DATABRICKS_START, log_start, "DBCEventLoggingListenerMetadata")             \
    X(APP_START, app_start, "SparkListenerApplicationStart")                      \
    X(APP_END, app_end, "SparkListenerApplicationEnd")                            \
    X(ENVIRONMENT, settings, "SparkListenerEnvironmentUpdate")                    \
    X(PROFILE_ADDED, profile_added, "SparkListenerResourceProfileAdded")          \
    X(JOB_START, job_start, "SparkListenerJobStart")                              \
    X(JOB_END, job_end, "SparkListenerJobEnd")                                    \
    X(STAGE_SUBMITTED, stage_event, "SparkListenerStageSubmitted")                \
    X(STAGE_COMPLETED, stage_event, "SparkListenerStageCompleted")                \
    X(EXECUTOR_ADDED, executor_added, "SparkListenerExecutorAdded")               \
    X(EXECUTOR_REMOVED, executor_removed, "SparkListenerExecutorRemoved")         \
    X(BLOCK_MANAGER_ADDED, block_manager_added, "SparkListenerBlockManagerAdded") \
    X(BLOCK_UPDATED, block_updated, "SparkListenerBlockUpdated")                  \
    X(RDD_UNPERSISTED, rdd_unpersisted, "SparkListenerUnpersistRDD")              \
    X(METRICS_UPDATE, metrics_update, "SparkListenerExecutorMetricsUpdate")       \
    X(STAGE_PEAKS, stage_peaks, "SparkListenerStageExecutorMetrics")              \
    X(EXCLUDED, exclusion, AG_SCHEDULER "ExecutorExcluded")                       \
    X(UNEXCLUDED, exclusion, AG_SCHEDULER "ExecutorUnexcluded")                   \
    X(EXCLUDED_FOR_STAGE, exclusion, AG_SCHEDULER "ExecutorExcludedForStage")     \
    X(PROCESS_ADDED, process_added, AG_SCHEDULER "MiscellaneousProcessAdded")     \
    X(SQL_START, sql_start, AG_SQL "SQLExecutionStart")                           \
    X(SQL_REPLAN, sql_start, AG_SQL "SQLAdaptiveExecutionUpdate")                 \
    X(SQL_METRICS_ADDED, sql_metrics_added, AG_SQL "SQLAdaptiveSQLMetricUpdates") \
    X(SQL_DRIVER_UPDATES, driver_updates, AG_SQL "DriverAccumUpdates")            \
    X(SQL_END, sql_end, AG_SQL "SQLExecutionEnd")                                 \
    X(STREAM_STARTED, stream_change, AG_STREAM "StartedEvent")                    \
    X(STREAM_PROGRESS, stream_progress, AG_STREAM "ProgressEvent")                \
    X(STREAM_IDLE, stream_change, AG_STREAM "IdleEvent")                          \
    X(STREAM_TERMINATED, stream_change, AG_STREAM "TerminatedEvent")              \
    X(CONNECT_SESSION_START, connect_session, AG_CONNECT "SessionStarted")        \
    X(CONNECT_SESSION_END, connect_session, AG_CONNECT "SessionClosed")           \
    X(THRIFT_SESSION_START, thrift_session_start, AG_THRIFT "SessionCreated")     \
    X(THRIFT_SESSION_END, thrift_session_end, AG_THRIFT "SessionClosed")          \
    X(CONNECT_STARTED, connect_operation, AG_CONNECT "OperationStarted")          \
    X(CONNECT_ANALYZED, connect_operation, AG_CONNECT "OperationAnalyzed")        \
    X(CONNECT_READY, connect_operation, AG_CONNECT "OperationReadyForExecution")  \
    X(CONNECT_CANCELED, connect_operation, AG_CONNECT "OperationCanceled")        \
    X(CONNECT_FAILED, connect_operation, AG_CONNECT "OperationFailed")            \
    X(CONNECT_FINISHED, connect_operation, AG_CONNECT "OperationFinished")        \
    X(CONNECT_CLOSED, connect_operation, AG_CONNECT "OperationClosed")            \
    X(THRIFT_STARTED, thrift_operation_start, AG_THRIFT "OperationStart")         \
    X(THRIFT_PARSED, thrift_operation_step, AG_THRIFT "OperationParsed")          \
    X(THRIFT_CANCELED, thrift_operation_step, AG_THRIFT "OperationCanceled")      \
    X(THRIFT_TIMED_OUT, thrift_operation_step, AG_THRIFT "OperationTimeout")      \
    X(THRIFT_FAILED, thrift_operation_step, AG_THRIFT "OperationError")           \
    X(THRIFT_FINISHED, thrift_operation_step, AG_THRIFT "OperationFinish")        \
    X(THRIFT_CLOSED, thrift_operation_close, AG_THRIFT "OperationClosed")

#define AG_AS_EVENT_KIND(kind, T, name) AG_EVENT_##kind,
typedef enum {
    AG_EVENTS(AG_AS_EVENT_KIND)
    /* These have no body. */
    AG_EVENT_UNUSED,  /* an event that nothing needs */
    AG_EVENT_UNKNOWN, /* An event of some other name. */
    AG_EVENT_BAD,     /* a line that is no event */
    AG_EVENT_BLANK,
} ag_event_kind;

typedef struct {
    ag_event_kind kind;
    bool is_scanned; /* The scanner read it, not json-c. */
    const void *body;
    ag_str note; /* what is wrong with the line, even if it was read; or an unknown event's name */
} ag_event;

ag_event_kind ag_event_kind_of(ag_str name);

/* Picks the type that a kind's body is read as, or NULL to pass it over as unused. */
typedef const ag_type *ag_event_filter(ag_event_kind kind);
ag_event_filter ag_every_event;

/* For both parsers: gives the fields whose bit is not in `present` their defaults, in a record that began as zeros.
 * Returns the first of them that is required, or NULL. */
const ag_field *ag_fill_absent(const ag_type *type, void *record, uint64_t present);
