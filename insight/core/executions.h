/* Reads an SQL execution's plan and outcome. */
#pragma once

#include "schemas/sql.h"
#include "store/reader.h"

typedef struct {
    ag_plan_graph graph;
    ag_metric_value_list values;
} ag_measured_plan;

/* Both are empty if the log has no plan. */
ag_plan_graph ag_read_graph(ag_reader *reader, ag_table table, int64_t execution);
ag_measured_plan ag_read_plan(ag_reader *reader, int64_t execution);

/* Returns NULL if the metric was never reported. */
const ag_metric_value *ag_plan_value(const ag_measured_plan *plan, const ag_plan_metric *metric);

ag_sql_status ag_execution_status(const ag_execution *execution);
ag_str ag_execution_error(ag_reader *reader, const ag_execution *execution); /* Only a failure has one. */

typedef struct {
    ag_i64_list running, succeeded, failed; /* Each list is sorted. */
} ag_sql_job_ids;

ag_sql_job_ids ag_execution_jobs(const ag_execution *execution, ag_arena *arena);
