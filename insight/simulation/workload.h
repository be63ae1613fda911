/* A run as a scheduler sees it: stages of timed tasks, what each waits for, and how executors come and go.
 * Times are milliseconds from the application's start. Nothing here knows of logs or stores. */
#pragma once

#include "base/arena.h"

enum { AG_CORE_PARTS = 1 << 16 };

/* A stage waits for another's end, or for its submission if one thread of the driver started both. */
typedef struct {
    uint32_t stage;
    bool is_on_submission;
} ag_dependency;

typedef struct {
    /* sums[i] is the time of the first i tasks on executors that are warm. Use ag_set_tasks. */
    const double *sums;
    size_t tasks;
    double factor;  /* Those times are multiplied by this. */
    double warm_up; /* A task takes this much longer until its executor has finished one of the stage. */

    double delay; /* The driver takes this long from the last dependency to the submission, */
    double lag;   /* this long until the first task can start, */
    double tail;  /* and this long from the last task's end to the stage's. */

    uint32_t job; /* This is the index of its job's first stage. Within a pool, the job that came first goes first. */
    uint32_t pool, group;
    double task_cores; /* This is a multiple of 1 / AG_CORE_PARTS, so that its sums are exact. */
    uint32_t dependency_count;
    uint32_t frees_thread; /* Its end frees a thread for the backlog with this number, from 1. */
    struct {
        ag_dependency *items;
        size_t count;
    } dependants;
} ag_model_stage;

/* Work that a pool of the driver's threads takes up in this order, each when any thread is free. That counts as one of
 * a stage's dependencies. */
typedef struct {
    uint32_t *items;
    size_t count;
} ag_thread_backlog;

/* The executors of one resource profile. */
typedef struct {
    int64_t cores; /* Each has this many. */
    struct {
        double *items;
        size_t count;
    } arrivals; /* The first executors came at these times, in order. A larger cluster comes at the same pace. */
} ag_executor_group;

/* These are the settings of dynamic allocation, and how long it took an executor to start. */
typedef struct {
    bool is_dynamic;
    int64_t min, initial;
    double ratio, backlog_timeout, sustained_timeout, idle_timeout, start_up;
} ag_allocation;

enum { AG_MAX_POOLS = 64, AG_MAX_GROUPS = 16 };

typedef struct {
    struct {
        ag_model_stage *items;
        size_t count;
    } stages;
    struct {
        ag_thread_backlog *items;
        size_t count;
    } backlogs;
    ag_executor_group groups[AG_MAX_GROUPS]; /* The first is the default profile's. */
    size_t group_count;
    ag_allocation allocation;
    double final_delay; /* The driver goes on for this long after the last stage. */
} ag_workload;

void ag_set_tasks(ag_model_stage *stage, const double *times, size_t count, ag_arena *arena);

/* Replaces the tasks by so many equal ones, which take `time` in all. */
void ag_set_equal_tasks(ag_model_stage *stage, double time, size_t count, ag_arena *arena);

static inline void ag_share_evenly(ag_model_stage *stage, size_t count, ag_arena *arena)
{
    ag_set_equal_tasks(stage, stage->sums[stage->tasks], count, arena);
}

static inline double ag_task_time(const ag_model_stage *stage, size_t task)
{
    return stage->sums[task + 1] - stage->sums[task];
}

static inline double ag_mean_task_time(const ag_model_stage *stage)
{
    return stage->tasks ? stage->sums[stage->tasks] / (double)stage->tasks : 0;
}

/* The copy's stages can be changed. It shares their task times and dependants. */
ag_workload ag_copy_workload(const ag_workload *workload, ag_arena *arena);
