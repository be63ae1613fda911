/* An application in the few numbers that the rules share, read once from its stage, query and executor records. */
#pragma once

#include "insight/core/executors.h"
#include "insight/findings/curve.h"

/* A stage attempt that ran. */
typedef struct {
    int64_t id, attempt;
    int64_t job, sql_id; /* or AG_NONE */
    uint64_t site;       /* the same wherever the same code ran again */
    ag_range span;       /* within the application's */
    int64_t first_launch;
    int64_t path_time; /* how much of the span, from its start, is on the critical path */
    int64_t tasks, succeeded, unsuccessful, running;
    int64_t task_time, run_time, gc_time;
    int64_t input_bytes, shuffle_bytes, memory_spilled, disk_spilled;
    bool is_active, is_cancelled, is_streaming;
    bool reads_splits; /* of files, through Hadoop's input formats: no plan counts these files */
} ag_stage_outline;

typedef struct {
    int64_t id;
    ag_range span; /* empty if it never ended */
    uint64_t site;
    bool has_failed;
} ag_query_outline;

typedef struct {
    const ag_app_reader *app;
    ag_range span;
    AG_VEC(ag_stage_outline) stages; /* by id, then attempt */
    AG_VEC(ag_query_outline) queries;
    double missing_stages; /* the share of their ids that the log lacks */
    ag_executor_lives lives;
    ag_curve held; /* cores */
    double most_cores;
    int64_t task_cores;   /* the fewest that a task takes */
    bool are_tasks_alike; /* in their cores */
    bool is_local;
    ag_text_map settings;
} ag_outline;

/* Without the critical path: see path.h. */
ag_outline ag_outline_read(const ag_app_reader *app);
void ag_outline_free(ag_outline *outline);

const ag_stage_outline *ag_outline_stage(const ag_outline *outline, int64_t id); /* its first attempt, or NULL */

static inline double ag_length(ag_range span)
{
    return (double)(span.to - span.from);
}

/* From its first task on: before that it waited for cores. */
static inline ag_range ag_working_span(const ag_stage_outline *stage)
{
    return (ag_range){stage->first_launch, stage->span.to};
}

/* Whether the log sets it to this, in any case. */
bool ag_setting_is(const ag_outline *outline, const char *name, const char *value);
