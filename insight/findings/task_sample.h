/* The tasks of one stage attempt, as far as it takes to compare them. A stage may have millions, so they are read
 * again rather than held. */
#pragma once

#include "insight/findings/outline.h"

typedef enum { AG_BYTES_READ, AG_RECORDS_READ, AG_RECORDS_WRITTEN, AG_LOADS } ag_load_kind;

typedef struct {
    int64_t id, end;
    int64_t time; /* its run time, or how long it has been running */
    int64_t loads[AG_LOADS];
    int32_t executor; /* a place in the outline's lives, or their count for one that the log does not have */
    bool is_running;
    bool is_cold; /* among its executor's first of the stage, which load classes, fetch broadcasts, start Python */
} ag_sampled_task;

/* Of the time and of each load, over the tasks that succeeded. False if none did. */
bool ag_median_task(const ag_outline *outline, const ag_stage_outline *stage, ag_sampled_task *median);

/* Visits those that succeeded, or still run. */
typedef void ag_task_visit(void *context, const ag_sampled_task *task);
void ag_sample_tasks(const ag_outline *outline, const ag_stage_outline *stage, ag_task_visit *visit, void *context);
