/* How a stage's tasks change with the size of the cluster: as other runs of the job show, or else as is usual. */
#pragma once

#include "insight/findings/model.h"
#include "insight/findings/report.h"

enum { AG_MAX_KNOWN_SIZES = 5 };

/* These are the times of a stage's tasks in one run, with the data of the run in question. */
typedef struct {
    bool is_known;
    double factor, warm_up; /* The first is against the run in question. */
} ag_stage_sample;

typedef struct {
    int64_t cores;
    ag_stage_sample *stages;
} ag_known_size;

typedef struct {
    const ag_run_stats *stats;
    const ag_model *model;
    ag_known_size sizes[AG_MAX_KNOWN_SIZES]; /* They are sorted, and the run's own is among them. */
    size_t size_count;
    size_t *max_tasks;   /* Spark gives a stage that has one here a task for each core, up to so many. */
    double busy_share;   /* This much of all task time was spent on what tasks compete for. */
    double input_growth; /* Task time is taken to grow with this power of the data. */
} ag_scaling;

ag_scaling ag_scaling_of(ag_report *report, const ag_model *model, ag_arena *arena);

/* Takes the task times of another run of the job. False if it has no new size, or too few of the same stages. */
bool ag_learn_scaling(ag_scaling *scaling, const ag_app_reader *other, ag_arena *arena);

/* Changes a copy of the model's workload for a cluster of so many cores. */
void ag_scale_workload(const ag_scaling *scaling, ag_workload *workload, int64_t cores, ag_arena *arena);

/* Gives how many times the size has to be doubled or halved to reach the nearest that is known. */
double ag_doublings_from_known(const ag_scaling *scaling, int64_t cores);
