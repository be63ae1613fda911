/* The events of Spark SQL. */
#pragma once

#include "schemas/schema.h"

#define AG_METRIC_INFO_FIELDS(X)                      \
    X(name, "name", str, 0)                           \
    X(accumulator, "accumulatorId", i64, AG_REQUIRED) \
    X(type, "metricType", str, 0)
AG_DECLARE(metric_info, AG_METRIC_INFO_FIELDS);

#define AG_PLAN_INFO_FIELDS(X)                 \
    X(name, "nodeName", str, AG_REQUIRED)      \
    X(description, "simpleString", str, 0)     \
    X(children, "children", plan_info_list, 0) \
    X(metadata, "metadata", text_map, 0)       \
    X(metrics, "metrics", metric_info_list, 0)
AG_DECLARE(plan_info, AG_PLAN_INFO_FIELDS);

/* An adaptive update has only the id and the two forms of the plan. */
#define AG_SQL_START_FIELDS(X)                      \
    X(id, "executionId", i64, AG_REQUIRED)          \
    X(root_id, "rootExecutionId", i64, AG_OPTIONAL) \
    X(description, "description", str, 0)           \
    X(details, "details", str, 0)                   \
    X(plan_text, "physicalPlanDescription", str, 0) \
    X(plan, "sparkPlanInfo", plan_info_ref, 0)      \
    X(time, "time", i64, 0)                         \
    X(settings, "modifiedConfigs", text_map, 0)     \
    X(tags, "jobTags", str_list, 0)                 \
    X(group, "jobGroupId", str, 0)                  \
    X(query_id, "queryId", str, AG_OPTIONAL)
AG_DECLARE(sql_start, AG_SQL_START_FIELDS);

#define AG_SQL_METRICS_ADDED_FIELDS(X)     \
    X(id, "executionId", i64, AG_REQUIRED) \
    X(metrics, "sqlPlanMetrics", metric_info_list, 0)
AG_DECLARE(sql_metrics_added, AG_SQL_METRICS_ADDED_FIELDS);

/* Each update is an accumulator's id and a value. */
#define AG_DRIVER_UPDATES_FIELDS(X)        \
    X(id, "executionId", i64, AG_REQUIRED) \
    X(updates, "accumUpdates", i64_list_list, 0)
AG_DECLARE(driver_updates, AG_DRIVER_UPDATES_FIELDS);

#define AG_SQL_END_FIELDS(X)               \
    X(id, "executionId", i64, AG_REQUIRED) \
    X(time, "time", i64, 0)                \
    X(error, "errorMessage", str, 0)
AG_DECLARE(sql_end, AG_SQL_END_FIELDS);
