/* What a query's plan says and what its operators did, in the same terms for every engine. Times are milliseconds. */
#pragma once

#include "schemas/sql.h"

/* A `source` makes its rows or takes them from an RDD. A `function` runs the user's JVM code on objects. A `wrapper`
 * only groups other operators. */
#define AG_OPERATOR_KIND_VALUES(X)       \
    X(AG_OP_OTHER, "other")              \
    X(AG_OP_WRAPPER, "wrapper")          \
    X(AG_OP_SCAN, "scan")                \
    X(AG_OP_CACHE_SCAN, "cacheScan")     \
    X(AG_OP_SOURCE, "source")            \
    X(AG_OP_FILTER, "filter")            \
    X(AG_OP_PROJECT, "project")          \
    X(AG_OP_CONVERSION, "conversion")    \
    X(AG_OP_GENERATE, "generate")        \
    X(AG_OP_AGGREGATE, "aggregate")      \
    X(AG_OP_SORT, "sort")                \
    X(AG_OP_WINDOW, "window")            \
    X(AG_OP_JOIN, "join")                \
    X(AG_OP_UNION, "union")              \
    X(AG_OP_LIMIT, "limit")              \
    X(AG_OP_SHUFFLE, "shuffle")          \
    X(AG_OP_SHUFFLE_READ, "shuffleRead") \
    X(AG_OP_COALESCE, "coalesce")        \
    X(AG_OP_BROADCAST, "broadcast")      \
    X(AG_OP_SUBQUERY, "subquery")        \
    X(AG_OP_PYTHON, "python")            \
    X(AG_OP_FUNCTION, "function")        \
    X(AG_OP_STATE, "state")              \
    X(AG_OP_WRITE, "write")              \
    X(AG_OP_COMMAND, "command")
AG_DECLARE_ENUM(operator_kind, AG_OPERATOR_KIND_VALUES);

#define AG_ENGINE_VALUES(X)       \
    X(AG_ENGINE_SPARK, "spark")   \
    X(AG_ENGINE_PHOTON, "photon") \
    X(AG_ENGINE_RAPIDS, "rapids") \
    X(AG_ENGINE_GLUTEN, "gluten") \
    X(AG_ENGINE_COMET, "comet")
AG_DECLARE_ENUM(engine, AG_ENGINE_VALUES);

/* `path` is the first of `pathCount` paths. */
#define AG_DATASET_FIELDS(X)                     \
    X(table, "table", str, AG_OPTIONAL)          \
    X(path, "path", str, AG_OPTIONAL)            \
    X(path_count, "pathCount", i64, AG_OPTIONAL) \
    X(format, "format", str, AG_OPTIONAL)
AG_DECLARE(dataset, AG_DATASET_FIELDS);

/* What an operator's text says. Whatever it does not say, or says only in part, is absent: `isCut` tells that Spark
 * shortened the text. `keys` are those of a shuffle, an aggregate or a join's left side. `requestedBy` is "program" for
 * a repartition, a coalesce or a hint, and "planner" otherwise. */
#define AG_OPERATOR_FACTS_FIELDS(X)                                 \
    X(kind, "kind", operator_kind, 0)                               \
    X(engine, "engine", engine, 0)                                  \
    X(dataset, "dataset", dataset, AG_FLAT)                         \
    X(partition_columns, "partitionColumns", str_list, AG_OPTIONAL) \
    X(partition_filters, "partitionFilters", str_list, AG_OPTIONAL) \
    X(pushed_filters, "pushedFilters", str_list, AG_OPTIONAL)       \
    X(unpushed_filters, "unpushedFilters", str_list, AG_OPTIONAL)   \
    X(condition, "condition", str, AG_OPTIONAL)                     \
    X(join_method, "joinMethod", str, AG_OPTIONAL)                  \
    X(join_type, "joinType", str, AG_OPTIONAL)                      \
    X(build_side, "buildSide", str, AG_OPTIONAL)                    \
    X(keys, "keys", str_list, AG_OPTIONAL)                          \
    X(right_keys, "rightKeys", str_list, AG_OPTIONAL)               \
    X(partitioning, "partitioning", str, AG_OPTIONAL)               \
    X(partitions, "partitions", i64, AG_OPTIONAL)                   \
    X(requested_by, "requestedBy", str, AG_OPTIONAL)                \
    X(udfs, "udfs", str_list, AG_OPTIONAL)                          \
    X(is_cut, "isCut", flag, 0)
AG_DECLARE(operator_facts, AG_OPERATOR_FACTS_FIELDS);

/* What an operator's metrics say. After a stage's retry each partition counts once; `areRowsEstimated` tells that the
 * log does not show which ones ran twice. `bytes` are those read, written, shuffled or broadcast.
 *
 * The `ownTime` of a stage's operators adds up to its task time. Timers show `measuredTime` of it. The rest is
 * apportioned by kind and rows, and `isMeasured` tells that this is a twentieth at most. */
#define AG_OPERATOR_WORK_FIELDS(X)                         \
    X(rows_in, "rowsIn", i64, AG_OPTIONAL)                 \
    X(rows_out, "rowsOut", i64, AG_OPTIONAL)               \
    X(are_rows_estimated, "areRowsEstimated", flag, 0)     \
    X(bytes, "bytes", i64, AG_OPTIONAL)                    \
    X(files, "files", i64, AG_OPTIONAL)                    \
    X(skipped_files, "skippedFiles", i64, AG_OPTIONAL)     \
    X(delete_files, "deleteFiles", i64, AG_OPTIONAL)       \
    X(partitions_read, "partitionsRead", i64, AG_OPTIONAL) \
    X(spilled, "spilledBytes", i64, AG_OPTIONAL)           \
    X(own_time, "ownTime", number, 0)                      \
    X(measured_time, "measuredTime", number, 0)            \
    X(is_measured, "isMeasured", flag, 0)
AG_DECLARE(operator_work, AG_OPERATOR_WORK_FIELDS);

#define AG_MEASURED_SHARE 0.95

#define AG_ACCESS_VALUES(X)   \
    X(AG_ACCESS_READ, "read") \
    X(AG_ACCESS_WRITE, "write")
AG_DECLARE_ENUM(table_access, AG_ACCESS_VALUES);

/* All reads, or all writes, of one table or path. `name` is the table, or else the path. Rows and bytes are absent if
 * no operator reported them. `sqlExecutionIds` has the first few of the queries. */
#define AG_TABLE_USE_FIELDS(X)              \
    X(name, "name", str, 0)                 \
    X(access, "access", table_access, 0)    \
    X(dataset, "dataset", dataset, AG_FLAT) \
    X(operators, "operators", i64, 0)       \
    X(rows, "rows", i64, AG_OPTIONAL)       \
    X(bytes, "bytes", i64, AG_OPTIONAL)     \
    X(files, "files", i64, AG_OPTIONAL)     \
    X(sql_ids, "sqlExecutionIds", i64_list, 0)
AG_DECLARE(table_use, AG_TABLE_USE_FIELDS);

/* `share` is of all the run's task time. The ids lead to the costliest example. */
#define AG_TIME_SHARE_FIELDS(X)                   \
    X(name, "name", str, 0)                       \
    X(time, "time", number, 0)                    \
    X(measured_time, "measuredTime", number, 0)   \
    X(share, "share", f64, 0)                     \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL) \
    X(node, "nodeId", i64, AG_OPTIONAL)           \
    X(stage, "stageId", i64, AG_OPTIONAL)
AG_DECLARE(time_share, AG_TIME_SHARE_FIELDS);

/* Where a run's task time went; each list has the costliest first. `operatorTime` is the part that plans account for.
 */
#define AG_TIME_PROFILE_FIELDS(X)                 \
    X(task_time, "taskTime", i64, 0)              \
    X(operator_time, "operatorTime", i64, 0)      \
    X(operators, "operators", time_share_list, 0) \
    X(tables, "tables", time_share_list, 0)       \
    X(call_sites, "callSites", time_share_list, 0)
AG_DECLARE(time_profile, AG_TIME_PROFILE_FIELDS);

/* `total` covers every attempt of a retried stage, where the other figures cover the last. */
#define AG_METRIC_DETAIL_FIELDS(X)          \
    X(name, "name", str, 0)                 \
    X(accumulator, "accumulatorId", i64, 0) \
    X(kind, "type", metric_kind, 0)         \
    X(unit, "unit", str, 0)                 \
    X(count, "count", i64, 0)               \
    X(total, "total", number, 0)            \
    X(min, "min", number, 0)                \
    X(median, "median", number, 0)          \
    X(max, "max", number, 0)                \
    X(max_place, "maxAt", max_place_ref, AG_OPTIONAL)
AG_DECLARE(metric_detail, AG_METRIC_DETAIL_FIELDS);

#define AG_NODE_DETAIL_FIELDS(X)                  \
    X(id, "nodeId", i64, 0)                       \
    X(name, "nodeName", str, 0)                   \
    X(description, "description", str, 0)         \
    X(cluster, "clusterNodeId", i64, AG_OPTIONAL) \
    X(stage_ids, "stageIds", i64_list, 0)         \
    X(facts, "facts", operator_facts, AG_FLAT)    \
    X(work, "work", operator_work, AG_FLAT)       \
    X(metrics, "metrics", metric_detail_list, 0)
AG_DECLARE(node_detail, AG_NODE_DETAIL_FIELDS);

/* The plan that adaptive execution started from. `changes` says in sentences what it made of it. */
#define AG_FIRST_PLAN_FIELDS(X)            \
    X(changes, "changes", str_list, 0)     \
    X(nodes, "nodes", node_detail_list, 0) \
    X(edges, "edges", plan_edge_list, 0)
AG_DECLARE(first_plan, AG_FIRST_PLAN_FIELDS);

/* `userCallSite` is one line that names the place in the program. `taskTime` is that of the operators together. */
#define AG_EXECUTION_DETAIL_FIELDS(X)                       \
    X(id, "id", i64, 0)                                     \
    X(status, "status", sql_status, 0)                      \
    X(description, "description", str, AG_OPTIONAL)         \
    X(error, "errorMessage", str, AG_OPTIONAL)              \
    X(error_class, "errorClass", str, AG_OPTIONAL)          \
    X(submission_time, "submissionTime", date, AG_OPTIONAL) \
    X(completion_time, "completionTime", date, AG_OPTIONAL) \
    X(duration, "duration", i64, AG_OPTIONAL)               \
    X(root_id, "rootExecutionId", i64, 0)                   \
    X(child_ids, "childExecutionIds", i64_list, 0)          \
    X(call_site, "callSite", str, AG_OPTIONAL)              \
    X(user_call_site, "userCallSite", str, AG_OPTIONAL)     \
    X(task_time, "taskTime", i64, 0)                        \
    X(tables, "tables", table_use_list, 0)                  \
    X(settings, "modifiedConfigs", text_map, 0)             \
    X(job_ids, "jobIds", i64_list, 0)                       \
    X(stage_ids, "stageIds", i64_list, 0)                   \
    X(origin, "origin", origin_links, AG_FLAT)              \
    X(nodes, "nodes", node_detail_list, 0)                  \
    X(edges, "edges", plan_edge_list, 0)                    \
    X(first_plan, "firstPlan", first_plan_ref, AG_OPTIONAL)
AG_DECLARE(execution_detail, AG_EXECUTION_DETAIL_FIELDS);
