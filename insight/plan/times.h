/* Divides each stage's task time among its operators. */
#pragma once

#include "insight/plan/plan.h"
#include "schemas/stage.h"

/* These are milliseconds, summed over all attempts of a stage. */
typedef struct {
    double task_time;
    double waiting_time; /* Its tasks ran for this long outside the JVM's own threads and garbage collection. */
} ag_stage_time;

typedef ag_stage_time ag_stage_timer(const void *context, int64_t stage);

/* This timer's context is an ag_app_reader. */
ag_stage_time ag_read_stage_time(const void *app, int64_t stage);

void ag_assign_times(ag_plan *plan, ag_stage_timer *timer, const void *context, ag_arena *arena);

double ag_waiting_time(const ag_stage_sums *sums);
