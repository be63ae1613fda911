/* The numbers by which Spark sorts a stage's tasks and takes their quantiles, computed a block at a time. */
#pragma once

#include "store/task_block.h"

typedef enum {
    AG_BY_COLUMN,
    AG_BY_COLUMN_SUM,
    /* Spark's stored form: v for a successful task, -v-1 for another, -1 without metrics. */
    AG_BY_METRIC,
    AG_BY_METRIC_SUM, /* of two such */
    AG_BY_DURATION,
    AG_BY_SCHEDULER_DELAY,
    AG_BY_GETTING_RESULT_TIME,
    AG_BY_STATUS,
    /* These two give a block's own codes, which task_cursor.c turns into ranks. */
    AG_BY_TEXT,
    AG_BY_FIRST_ACCUMULATOR,
} ag_measure_kind;

typedef struct {
    ag_measure_kind kind;
    int column, other_column;
} ag_measure;

#define AG_METRIC(member)                              \
    {                                                  \
        AG_BY_METRIC, AG_NUMBER_COLUMN(metrics.member) \
    }
#define AG_METRIC_SUM(a, b)                                                        \
    {                                                                              \
        AG_BY_METRIC_SUM, AG_NUMBER_COLUMN(metrics.a), AG_NUMBER_COLUMN(metrics.b) \
    }

/* Unfinished tasks run until `clock`. */
void ag_measure_block(ag_task_block *block, ag_measure measure, int64_t clock, int64_t values[AG_BLOCK_ROWS]);

static inline bool ag_task_is_finished(int64_t status)
{
    return status != AG_TASK_RUNNING && status != AG_TASK_GET_RESULT;
}

int64_t ag_task_duration(const ag_task_row *task, int64_t clock);
int64_t ag_task_getting_result_time(const ag_task_row *task, int64_t clock);
int64_t ag_task_scheduler_delay(const ag_task_row *task, int64_t clock);
