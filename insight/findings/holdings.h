/* What a run's processes were given, and for how long. */
#pragma once

#include "insight/findings/stats.h"
#include "schemas/cost.h"

/* These are one process's bytes. */
typedef struct {
    double heap, overhead, off_heap, python;
} ag_memory_grant;

/* The executor is one of the default profile, which in local mode is the driver. */
ag_memory_grant ag_executor_grant(const ag_run_stats *stats);
ag_memory_grant ag_driver_grant(const ag_run_stats *stats);

static inline double ag_whole_grant(ag_memory_grant grant)
{
    return grant.heap + grant.overhead + grant.off_heap + grant.python;
}

/* Gives NULL if the log does not show what was held. `core_time` is what the executors held. */
ag_holdings *ag_read_holdings(const ag_run_stats *stats, double core_time, ag_arena *arena);
