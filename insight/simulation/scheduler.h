/* Runs a workload through a model of Spark's scheduler and of dynamic allocation. */
#pragma once

#include "insight/simulation/workload.h"

enum { AG_MAX_EXECUTORS = 100000, AG_MAX_CORES = 1000000 };

/* `cores` need not divide evenly: the last executor then has the rest. With dynamic allocation this is the upper bound.
 * Other profiles get as many executors as the default one, of their own size. */
typedef struct {
    int64_t cores, executor_cores;
} ag_cluster_size;

static inline int64_t ag_executors_in(ag_cluster_size size)
{
    return (size.cores + size.executor_cores - 1) / size.executor_cores;
}

typedef struct {
    double duration;
    double core_time, executor_time; /* These were held. */
    double used_time;                /* Tasks used this much of the core time. */
} ag_simulated;

/* Every stage's tasks must fit on an executor. The cost is at most that of a heap operation for each task. */
ag_simulated ag_simulate(const ag_workload *workload, ag_cluster_size size);
