/* Models a run's executors: how many there were, how they came, and what their resource profiles gave a task. */
#pragma once

#include "insight/findings/model.h"

typedef struct {
    int64_t id;
    uint32_t group;
    double task_cores;
} ag_profile_use;

typedef struct {
    ag_profile_use *items; /* The first is the default profile. */
    size_t count;
} ag_profile_table;

/* Sets the model's size, groups and allocation, or its refusal. */
ag_profile_table ag_model_cluster(const ag_run_stats *stats, ag_model *model, ag_arena *arena);

/* Sets the stage's group and task cores. */
void ag_place_stage(const ag_profile_table *profiles, int64_t profile, ag_model_stage *stage);
