/* Reads the tasks of one stage attempt, to compare them. A stage may have millions, so they are not kept in memory. */
#pragma once

#include "insight/findings/stats.h"

typedef enum { AG_BYTES_READ, AG_RECORDS_READ, AG_RECORDS_WRITTEN, AG_LOADS } ag_load_kind;

typedef struct {
    int64_t id, end;
    int64_t time; /* This is its run time, or how long it has been running. */
    int64_t loads[AG_LOADS];
    int32_t executor; /* This indexes `stats->executors`, and equals their count for an unknown executor. */
    bool is_running;
    bool is_cold; /* An executor's first tasks of a stage load classes, fetch broadcasts and start Python. */
} ag_sampled_task;

/* Takes the median time and loads of the tasks that succeeded. Returns false if none did. */
bool ag_median_task(const ag_run_stats *stats, const ag_stage_stats *stage, ag_sampled_task *median);

/* Visits the tasks that succeeded, or still run. */
typedef void ag_task_visit(void *context, const ag_sampled_task *task);
void ag_sample_tasks(const ag_run_stats *stats, const ag_stage_stats *stage, ag_task_visit *visit, void *context);
