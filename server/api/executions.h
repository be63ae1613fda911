/* What Spark's SQL routes and the detail routes both read. */
#pragma once

#include "schemas/sql.h"
#include "store/reader.h"

typedef struct {
    ag_plan_graph graph;
    ag_metric_value_list values;
} ag_measured_plan;

ag_measured_plan ag_read_plan(ag_reader *reader, int64_t execution); /* empty if the log has none */
const ag_metric_value *ag_plan_value(const ag_measured_plan *plan,
                                     const ag_plan_metric *metric); /* NULL: never reported */

ag_sql_status ag_execution_status(const ag_execution *execution);
