/* The tasks of one stage attempt, as far as it takes to compare them. */
#pragma once

#include "insight/findings/outline.h"

typedef enum { AG_BYTES_READ, AG_RECORDS_READ, AG_RECORDS_WRITTEN, AG_LOADS } ag_load_kind;

typedef struct {
    int64_t id, end;
    int64_t time; /* its run time, or how long it has been running */
    int64_t loads[AG_LOADS];
    int32_t executor; /* a place in the outline's lives, or their count for one that the log does not have */
    bool is_running;
    bool is_cold; /* among its executor's first of the stage, which load classes, fetch broadcasts, start Python */
} ag_sampled_task;

/* Zeroed is empty. It keeps its memory from one stage to the next. */
typedef struct {
    AG_VEC(ag_sampled_task) tasks; /* those that succeeded, or still run */
    ag_sampled_task median;        /* of the time and of each load, over the former */
} ag_task_sample;

bool ag_sample_tasks(ag_task_sample *sample, const ag_outline *outline,
                     const ag_stage_outline *stage); /* false: none */
