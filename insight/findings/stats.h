/* The numbers that the rules share, read once from an application's stage, query and executor records. */
#pragma once

#include <math.h>

#include "insight/core/executors.h"
#include "insight/findings/curve.h"
#include "insight/plan/times.h"

/* Splits are files that a Hadoop input format reads, which no plan counts. */
typedef enum { AG_READS_NO_FILES, AG_READS_SPLITS, AG_READS_ROWS, AG_READS_COLUMNS } ag_file_reading;

/* A stage attempt that ran. */
typedef struct {
    int64_t id, attempt;
    int64_t job, sql_id; /* Either may be AG_NONE. */
    uint64_t site;       /* This hash is equal wherever the same code ran again. */
    ag_range span;       /* It is clamped to the application's span. */
    int64_t first_launch, last_task_time;
    int64_t path_time; /* This much of the span, from its start, is on the critical path. */
    int64_t tasks, succeeded, unsuccessful, running;
    int64_t task_time, run_time, gc_time; /* These are of the tasks that ended. */
    int64_t whole_task_time;
    int64_t input_bytes, shuffle_bytes, memory_spilled, disk_spilled;
    bool is_active;  /* Nothing in the log shows that it is over. */
    bool is_stopped; /* It failed or was cancelled. */
    bool is_cancelled, is_streaming;
    bool is_listing; /* Spark ran it to list files. */
    ag_file_reading reading;
    int64_t scans;       /* It reads files in this many places. */
    int64_t peak_memory; /* This is the sum of its tasks' peaks of execution memory. */
    double waiting_time;
    ag_link operation; /* This Connect or Thrift operation ran it, unless the number is AG_NONE. */
    int64_t repeats;   /* It computes the result of the stage at this index again, or this is AG_NONE. */
} ag_stage_stats;

typedef struct {
    int64_t id;
    ag_range span; /* It is empty if the query never ended. */
    uint64_t site;
    bool has_failed;
} ag_query_stats;

typedef struct {
    const ag_app_reader *app;
    ag_range span;
    AG_VEC(ag_stage_stats) stages; /* They are sorted by id, then attempt. */
    AG_VEC(ag_query_stats) queries;
    bool knows_core_time;
    ag_curve unknown; /* This is 1 where stages are missing from the log, and after its last event. */
    ag_executor_table executors;
    ag_curve held;    /* The executors held this many cores over time. */
    ag_curve busy;    /* Tasks used this many, if each stage's use is spread evenly over its working span. */
    ag_curve present; /* This is 1 while there is any executor. */
    double max_cores;
    double task_cores; /* No task takes fewer cores. */
    bool has_uniform_task_cores;
    bool is_local;
    ag_text_map settings;
    ag_arena *arena; /* It lasts as long as the stats. */
} ag_run_stats;

/* Leaves `path_time` to ag_mark_critical_path. */
ag_run_stats ag_run_stats_read(const ag_app_reader *app);
void ag_run_stats_free(ag_run_stats *stats);

const ag_stage_stats *ag_find_stage_stats(const ag_run_stats *stats,
                                          int64_t id); /* Gives its first attempt, or NULL. */

static inline double ag_length(ag_range span)
{
    return (double)(span.to - span.from);
}

ag_range ag_life_of(const ag_run_stats *stats, const ag_executor_info *executor);

/* Leaves out the time before the first task, in which the stage waited for cores. */
static inline ag_range ag_working_span(const ag_stage_stats *stage)
{
    return (ag_range){stage->first_launch, stage->span.to};
}

static inline double ag_mean_cores_used(const ag_run_stats *stats, const ag_stage_stats *stage)
{
    return (double)stage->task_time * stats->task_cores / fmax(ag_length(ag_working_span(stage)), 1);
}

/* A stage waits from its submission to its first task. */
typedef enum { AG_NO_WAIT, AG_WAITS_FOR_EXECUTORS, AG_WAITS_FOR_CORES } ag_wait;
ag_wait ag_wait_of(const ag_run_stats *stats, const ag_stage_stats *stage);

ag_stage_time ag_time_of_stage(const void *context, int64_t id); /* This is an ag_stage_timer on the stats. */
