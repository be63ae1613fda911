/* The rows that are read from a run's store. Each function appends them as ag_rows_add does. */
#pragma once

#include "insight/core/walk.h"
#include "schemas/query.h"

/* It stops once the rows are larger than a statement's memory. */
typedef void ag_store_lister(const ag_app_reader *app, ag_buf *rows);

ag_store_lister ag_list_job_rows, ag_list_executor_rows, ag_list_plan_node_rows, ag_list_operation_rows,
    ag_list_batch_rows, ag_list_rdd_rows;

/* Tasks are too many for that, so they come a block at a time. False at the end of the walk. */
bool ag_list_next_tasks(ag_walk *walk, ag_buf *rows);
