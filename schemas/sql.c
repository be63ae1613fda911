#include "schemas/sql.h"

AG_DEFINE_ENUM(metric_kind, "MetricType", AG_METRIC_KIND_VALUES);
AG_DEFINE_ENUM(sql_status, "ExecutionStatus", AG_SQL_STATUS_VALUES);
AG_DEFINE(sql_job, NULL, AG_SQL_JOB_FIELDS);
AG_DEFINE(execution, NULL, AG_EXECUTION_FIELDS);
AG_DEFINE(plan_metric, NULL, AG_PLAN_METRIC_FIELDS);
AG_DEFINE(plan_node, NULL, AG_PLAN_NODE_FIELDS);
AG_DEFINE(plan_edge, "SparkPlanGraphEdge", AG_PLAN_EDGE_FIELDS);
AG_DEFINE(plan_graph, NULL, AG_PLAN_GRAPH_FIELDS);
AG_DEFINE(max_place, "TaskPlace", AG_MAX_PLACE_FIELDS);
AG_DEFINE(metric_retries, NULL, AG_METRIC_RETRIES_FIELDS);
AG_DEFINE(metric_value, NULL, AG_METRIC_VALUE_FIELDS);
AG_DEFINE(shown_metric, "Metric", AG_SHOWN_METRIC_FIELDS);
AG_DEFINE(shown_node, "Node", AG_SHOWN_NODE_FIELDS);
AG_DEFINE(shown_execution, "ExecutionData", AG_SHOWN_EXECUTION_FIELDS);
AG_DEFINE(sql_row, "ExecutionRow", AG_SQL_ROW_FIELDS);
AG_DEFINE(sql_group, "ExecutionGroup", AG_SQL_GROUP_FIELDS);
AG_DEFINE(sql_rows, "ExecutionTable", AG_SQL_ROWS_FIELDS);
