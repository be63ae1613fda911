/* Reports work that was lost for lack of memory, or with an executor. */
#pragma once

#include "errors/classify.h"
#include "insight/findings/report.h"

/* Task attempts that ended for one cause. */
typedef struct {
    int64_t count;
    double time;
    int64_t longest_time, longest_task;
    ag_error_kind longest_error;
} ag_attempts;

typedef struct {
    ag_attempts tasks;
    const ag_stage_stats *stage; /* The longest attempt ran in this stage, if there was any. */
    ag_cost cost;
} ag_loss;

typedef struct {
    ag_loss memory;
    ag_loss executors;              /* This includes failed fetches and the repeats. */
    double repeats;                 /* This many tasks ran again to replace lost output. */
    const ag_stage_stats *repeated; /* The first of them ran in this stage. */
    ag_map lost_with_tasks;         /* This is a set of indexes in `stats->executors`. */
} ag_losses;

void ag_report_losses(ag_report *report, ag_losses *losses);
void ag_losses_free(ag_losses *losses);
