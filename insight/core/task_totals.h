/* Sums task rows. A row is one attempt, so the sums are free of Spark's double counting. */
#pragma once

#include "insight/core/app_reader.h"
#include "store/task_sums.h"

typedef struct {
    ag_work work; /* Resubmissions leave no row, so they are not counted. */
    ag_time_split time;
    ag_executor_work_list executors; /* They are sorted by id. */
    ag_i64_map localities;
    ag_task_error_list errors; /* Only the most frequent are kept. */
    int64_t count, highest_id;
} ag_task_totals;

/* Sums one stage attempt, or the whole application for AG_NO_KEY. */
ag_task_totals ag_sum_tasks(const ag_app_reader *app, ag_key stage);

/* Gives the sums of the application's successful tasks, which reads no task. The caller frees them. */
ag_task_adder ag_read_successes(ag_reader *reader);
