/* A run as the simulator's workload, with what did happen. */
#pragma once

#include "insight/findings/stats.h"
#include "insight/simulation/scheduler.h"

/* What the scheduler does not need to know of a stage. */
typedef struct {
    double busy_share; /* Its tasks used the processor, disk or network for this share of their time. */
    bool follows_gap;  /* No other stage ran when it was submitted. */
} ag_stage_traits;

/* The workload's stages and the traits are in the order of the stats' stages. */
typedef struct {
    const char *refusal; /* If this is set, it says why there is no model, and the rest is unset. */
    ag_workload workload;
    ag_stage_traits *traits;
    ag_cluster_size size; /* The run had this size at most. */
    int64_t min_cores;    /* Its widest task needs this many, or all tasks of a barrier stage do. */
    int64_t min_executor_cores;
    double duration, core_time; /* These were measured. */
    ag_simulated replayed;      /* The simulator gives this for the run's own size. */
} ag_model;

/* Simulates the workload or a changed copy, and corrects the result by as much as the replay of the run is off. */
ag_simulated ag_run_model(const ag_model *model, const ag_workload *workload, ag_cluster_size size);

static inline double ag_model_error(const ag_model *model)
{
    return model->replayed.duration / model->duration - 1;
}
