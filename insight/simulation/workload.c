#include "insight/simulation/workload.h"

void ag_set_tasks(ag_model_stage *stage, const double *times, size_t count, ag_arena *arena)
{
    double *sums = ag_arena_take(arena, (count + 1) * sizeof *sums);
    sums[0] = 0;
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + times[i];
    stage->sums = sums;
    stage->tasks = count;
}

void ag_set_equal_tasks(ag_model_stage *stage, double time, size_t count, ag_arena *arena)
{
    double *sums = AG_ARENA_NEW(arena, double, count + 1);
    for (size_t i = 1; i <= count; i++)
        sums[i] = time * (double)i / (double)count;
    stage->sums = sums;
    stage->tasks = count;
}

ag_workload ag_copy_workload(const ag_workload *workload, ag_arena *arena)
{
    ag_workload copy = *workload;
    copy.stages.items = ag_arena_take(arena, workload->stages.count * sizeof(ag_model_stage));
    for (size_t i = 0; i < workload->stages.count; i++)
        copy.stages.items[i] = workload->stages.items[i];
    return copy;
}
