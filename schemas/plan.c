#include "schemas/plan.h"

AG_DEFINE_ENUM(operator_kind, "OperatorKind", AG_OPERATOR_KIND_VALUES);
AG_DEFINE_ENUM(engine, "Engine", AG_ENGINE_VALUES);
AG_DEFINE_ENUM(table_access, "TableAccess", AG_ACCESS_VALUES);
AG_DEFINE(dataset, "Dataset", AG_DATASET_FIELDS);
AG_DEFINE(operator_facts, "OperatorFacts", AG_OPERATOR_FACTS_FIELDS);
AG_DEFINE(operator_work, "OperatorWork", AG_OPERATOR_WORK_FIELDS);
AG_DEFINE(table_use, "TableUse", AG_TABLE_USE_FIELDS);
AG_DEFINE(time_share, "TimeShare", AG_TIME_SHARE_FIELDS);
AG_DEFINE(time_profile, "TimeProfile", AG_TIME_PROFILE_FIELDS);
AG_DEFINE(metric_detail, "MetricDetail", AG_METRIC_DETAIL_FIELDS);
AG_DEFINE(node_detail, "NodeDetail", AG_NODE_DETAIL_FIELDS);
AG_DEFINE(first_plan, "FirstPlan", AG_FIRST_PLAN_FIELDS);
AG_DEFINE(execution_detail, "ExecutionDetail", AG_EXECUTION_DETAIL_FIELDS);
