/* Work that was lost for lack of memory, or with an executor. */
#pragma once

#include "insight/errors/classify.h"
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
    const ag_stage_outline *stage; /* of the longest, or NULL */
    ag_cost cost;
} ag_loss;

typedef struct {
    ag_loss memory;
    ag_loss executors;                /* with failed fetches, and the cost of the repeats */
    double repeats;                   /* tasks that made lost output again */
    const ag_stage_outline *repeated; /* the first stage with any, or NULL */
    ag_map died_at_work;              /* a set of places in the outline's lives */
    ag_map kinds;
} ag_losses;

/* Remembers its answers, since a failure tends to repeat with other numbers. */
ag_error_kind ag_losses_classify(ag_losses *losses, const ag_error_text *error);

void ag_report_losses(ag_report *report, ag_losses *losses);
void ag_losses_free(ag_losses *losses);
