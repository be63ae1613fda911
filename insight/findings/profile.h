/* Sums a run's task time by operator, by table and by place in the program. */
#pragma once

#include "base/map.h"
#include "insight/findings/stats.h"

/* Set the arena, which holds the result, and zero the rest. */
typedef struct {
    ag_arena *arena;
    ag_map operators, tables;
    double operator_time;
} ag_profiler;

void ag_profile_plan(ag_profiler *profiler, const ag_plan *plan);
ag_time_profile ag_finish_profile(ag_profiler *profiler, const ag_run_stats *stats); /* It frees the profiler. */
