#include "schemas/query.h"

AG_DEFINE_ROW(run_key, AG_RUN_KEY_COLUMNS);
AG_DEFINE_ROW(run_names, AG_RUN_NAME_COLUMNS);
AG_DEFINE_ROW(run_team, AG_RUN_TEAM_COLUMNS);
AG_DEFINE_ROW(run_standing, AG_RUN_STANDING_COLUMNS);
AG_DEFINE_ROW(run_cause, AG_RUN_CAUSE_COLUMNS);
AG_DEFINE_ROW(run_log, AG_RUN_LOG_COLUMNS);
AG_DEFINE_ROW(run_hours, AG_RUN_HOURS_COLUMNS);
AG_DEFINE_ROW(saving_row, AG_SAVING_COLUMNS);
AG_DEFINE_ROW(sql_task_row, AG_TASK_COLUMNS);
AG_DEFINE_ROW(job_row, AG_JOB_COLUMNS);
AG_DEFINE_ROW(sql_executor_row, AG_EXECUTOR_COLUMNS);
AG_DEFINE_ROW(plan_node_row, AG_PLAN_NODE_COLUMNS);
AG_DEFINE_ROW(operation_row, AG_OPERATION_COLUMNS);
AG_DEFINE_ROW(progress_row, AG_PROGRESS_COLUMNS);
AG_DEFINE_ROW(rdd_row, AG_RDD_COLUMNS);
AG_DEFINE(query_column, "QueryColumn", AG_QUERY_COLUMN_FIELDS);
AG_DEFINE(query_table, "QueryTable", AG_QUERY_TABLE_FIELDS);
AG_DEFINE(question, "Question", AG_QUESTION_FIELDS);
AG_DEFINE(query_schema, "QuerySchema", AG_QUERY_SCHEMA_FIELDS);

const ag_type ag_query_rows_type = {AG_KIND_LIST, sizeof(ag_any_list), .item = &ag_raw_map_type};
