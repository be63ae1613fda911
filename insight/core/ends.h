/* Infers when work ended whose end event is not in the log. Spark drops events when its listener queue is full.
 * Each function returns the logged end if there is one, and AG_NONE if the work may still have been going on. */
#pragma once

#include "insight/core/app_reader.h"

int64_t ag_stage_end(ag_reader *reader, const ag_stage *stage);
int64_t ag_job_end(ag_reader *reader, const ag_job *job);

/* Nothing outlives its application, so unfinished work is measured up to this time. */
static inline int64_t ag_app_end(const ag_app_reader *app)
{
    return ag_or(ag_store_meta_of(app->reader->store)->summary.end_time, app->clock);
}

/* A task does not outlive its stage, so this attempt's unfinished tasks are measured up to this time. */
int64_t ag_task_deadline(const ag_app_reader *app, int64_t stage, int64_t attempt);
