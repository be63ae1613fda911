#pragma once

#include "schemas/job.h"

/* The first five are Spark's, the next two stand for a data source's own class, and the rest are vendors'. */
#define AG_METRIC_KIND_VALUES(X)           \
    X(AG_METRIC_SUM, "sum")                \
    X(AG_METRIC_SIZE, "size")              \
    X(AG_METRIC_TIMING, "timing")          \
    X(AG_METRIC_NS_TIMING, "nsTiming")     \
    X(AG_METRIC_AVERAGE, "average")        \
    X(AG_METRIC_PYTHON_SIZE, "pythonSize") \
    X(AG_METRIC_CUSTOM, "custom")          \
    X(AG_METRIC_COUNT, "count")            \
    X(AG_METRIC_MAXIMUM, "maximum")        \
    X(AG_METRIC_MINIMUM, "minimum")
AG_DECLARE_ENUM(metric_kind, AG_METRIC_KIND_VALUES);

#define AG_SQL_STATUS_VALUES(X)      \
    X(AG_SQL_RUNNING, "RUNNING")     \
    X(AG_SQL_COMPLETED, "COMPLETED") \
    X(AG_SQL_FAILED, "FAILED")
AG_DECLARE_ENUM(sql_status, AG_SQL_STATUS_VALUES);

/* ---- as stored ---- */

#define AG_SQL_JOB_FIELDS(X) \
    X(id, "id", i64, 0)      \
    X(status, "status", job_status, 0)
AG_DECLARE(sql_job, AG_SQL_JOB_FIELDS);

/* The last three hold what Spark's listener forgets. An execution that is revived by a late job loses its error there,
 * and one revived by a late plan loses everything, the jobs so far included. */
#define AG_EXECUTION_FIELDS(X)                             \
    X(id, "id", i64, 0)                                    \
    X(root_id, "rootId", i64, 0)                           \
    X(description, "description", str, AG_OPTIONAL)        \
    X(call_site, "callSite", str, AG_OPTIONAL)             \
    X(submission_time, "submissionTime", i64, 0)           \
    X(completion_time, "completionTime", i64, AG_OPTIONAL) \
    X(error, "error", str, AG_OPTIONAL)                    \
    X(settings, "settings", text_map, AG_SETTING)          \
    X(jobs, "jobs", sql_job_list, 0)                       \
    X(stage_ids, "stageIds", i64_list, AG_DELTA)           \
    X(origin, "origin", origin, 0)                         \
    X(query_id, "queryId", str, AG_OPTIONAL)               \
    X(is_error_forgotten, "isErrorForgotten", flag, 0)     \
    X(is_blanked, "isBlanked", flag, 0)                    \
    X(forgotten_jobs, "forgottenJobs", i64, 0)
AG_DECLARE(execution, AG_EXECUTION_FIELDS);

#define AG_PLAN_METRIC_FIELDS(X)                 \
    X(name, "name", str, 0)                      \
    X(accumulator, "accumulator", i64, AG_DELTA) \
    X(kind, "kind", metric_kind, 0)
AG_DECLARE(plan_metric, AG_PLAN_METRIC_FIELDS);

/* A node's id is its place in the list. `metadata` has a scan's values that its description cuts. */
#define AG_PLAN_NODE_FIELDS(X)              \
    X(name, "name", str, 0)                 \
    X(description, "description", str, 0)   \
    X(metadata, "metadata", text_map, 0)    \
    X(cluster, "cluster", i64, AG_OPTIONAL) \
    X(metrics, "metrics", plan_metric_list, 0)
AG_DECLARE(plan_node, AG_PLAN_NODE_FIELDS);

#define AG_PLAN_EDGE_FIELDS(X) \
    X(from, "fromId", i64, 0)  \
    X(to, "toId", i64, 0)
AG_DECLARE(plan_edge, AG_PLAN_EDGE_FIELDS);

#define AG_PLAN_GRAPH_FIELDS(X)          \
    X(nodes, "nodes", plan_node_list, 0) \
    X(edges, "edges", plan_edge_list, 0)
AG_DECLARE(plan_graph, AG_PLAN_GRAPH_FIELDS);

#define AG_MAX_PLACE_FIELDS(X)           \
    X(stage, "stageId", i64, AG_DELTA)   \
    X(attempt, "stageAttemptId", i64, 0) \
    X(task, "taskId", i64, AG_DELTA)
AG_DECLARE(max_place, AG_MAX_PLACE_FIELDS);

/* Spark counts only the last attempt of a stage. `earlier` is the sum of those before it, and `once` that of all with
 * each partition counted once. That is an estimate if some partitions ran twice and no attempt ran them all. */
#define AG_METRIC_RETRIES_FIELDS(X) \
    X(earlier, "earlier", i64, 0)   \
    X(once, "once", i64, 0)         \
    X(is_estimate, "isEstimate", flag, 0)
AG_DECLARE(metric_retries, AG_METRIC_RETRIES_FIELDS);

/* One accumulator, over the `count` values that its kind takes into account. No `maxPlace` means the driver. */
#define AG_METRIC_VALUE_FIELDS(X)                \
    X(accumulator, "accumulator", i64, AG_DELTA) \
    X(count, "count", i64, 0)                    \
    X(total, "total", i64, 0)                    \
    X(min, "min", i64, 0)                        \
    X(median, "median", i64, 0)                  \
    X(max, "max", i64, 0)                        \
    X(max_place, "maxPlace", max_place_ref, 0)   \
    X(retries, "retries", metric_retries_ref, 0) \
    X(stage_ids, "stageIds", i64_list, AG_DELTA)
AG_DECLARE(metric_value, AG_METRIC_VALUE_FIELDS);

/* ---- as Spark shows it ---- */

#define AG_SHOWN_METRIC_FIELDS(X) \
    X(name, "name", str, 0)       \
    X(value, "value", str, 0)
AG_DECLARE(shown_metric, AG_SHOWN_METRIC_FIELDS);

#define AG_SHOWN_NODE_FIELDS(X)                            \
    X(id, "nodeId", i64, 0)                                \
    X(name, "nodeName", str, 0)                            \
    X(codegen_id, "wholeStageCodegenId", i64, AG_OPTIONAL) \
    X(metrics, "metrics", shown_metric_list, 0)
AG_DECLARE(shown_node, AG_SHOWN_NODE_FIELDS);

/* The routes that Spark 4.1 has give these only for a log that 4.2 or later wrote. */
#define AG_SINCE_4_2_FIELDS(X)                 \
    X(query_id, "queryId", str, AG_OPTIONAL)   \
    X(error, "errorMessage", str, AG_OPTIONAL) \
    X(root_id, "rootExecutionId", i64, AG_OPTIONAL)

#define AG_SHOWN_EXECUTION_FIELDS(X)                \
    X(id, "id", i64, 0)                             \
    X(status, "status", sql_status, 0)              \
    X(description, "description", str, AG_OPTIONAL) \
    X(plan, "planDescription", str, AG_OPTIONAL)    \
    X(submission_time, "submissionTime", date, 0)   \
    X(duration, "duration", i64, 0)                 \
    X(running_jobs, "runningJobIds", i64_list, 0)   \
    X(succeeded_jobs, "successJobIds", i64_list, 0) \
    X(failed_jobs, "failedJobIds", i64_list, 0)     \
    X(nodes, "nodes", shown_node_list, 0)           \
    X(edges, "edges", plan_edge_list, 0)            \
    AG_SINCE_4_2_FIELDS(X)
AG_DECLARE(shown_execution, AG_SHOWN_EXECUTION_FIELDS);

#define AG_SQL_ROW_FIELDS(X)                        \
    X(id, "id", i64, 0)                             \
    X(status, "status", sql_status, 0)              \
    X(description, "description", str, AG_OPTIONAL) \
    X(submission_time, "submissionTime", date, 0)   \
    X(duration, "duration", i64, 0)                 \
    X(succeeded_jobs, "jobIds", i64_list, 0)        \
    AG_SINCE_4_2_FIELDS(X)
AG_DECLARE(sql_row, AG_SQL_ROW_FIELDS);

#define AG_SQL_GROUP_FIELDS(X)        \
    X(root, "root", sql_row, AG_FLAT) \
    X(others, "subExecutions", sql_row_list, 0)
AG_DECLARE(sql_group, AG_SQL_GROUP_FIELDS);

/* A row has no subExecutions if the request does not group. */
#define AG_SQL_ROWS_FIELDS(X)                     \
    X(draw, "draw", i64, 0)                       \
    X(rows, "aaData", sql_group_list, AG_DERIVED) \
    X(total, "recordsTotal", i64, 0)              \
    X(filtered, "recordsFiltered", i64, 0)
AG_DECLARE(sql_rows, AG_SQL_ROWS_FIELDS);
