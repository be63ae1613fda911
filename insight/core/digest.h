/* The sums of task rows. A row is one attempt, so these are free of Spark's double counting. */
#pragma once

#include "insight/core/app_reader.h"

typedef struct {
    ag_work work; /* without resubmissions, which leave no row */
    ag_time_split time;
    ag_executor_work_list executors; /* by id */
    ag_i64_map localities;
    ag_task_error_list errors; /* the commonest */
    int64_t count, highest_id;
} ag_task_digest;

/* Of the stage attempt with that key, or with AG_NO_KEY of all. */
ag_task_digest ag_digest_tasks(const ag_app_reader *app, ag_key stage);

void ag_add_work(ag_work *sum, const ag_work *more);
