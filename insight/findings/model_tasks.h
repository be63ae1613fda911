/* Reads the times of a run's tasks, and takes out of them what it cost each executor to warm up for each stage. */
#pragma once

#include "insight/findings/stats.h"
#include "insight/simulation/workload.h"

/* The workload's stages already have their groups and task cores. */
void ag_model_tasks(const ag_run_stats *stats, size_t stages_to_read, ag_workload *workload, ag_arena *arena);
