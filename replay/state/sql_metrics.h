/* The values that a stage's tasks report for SQL metrics, and their aggregation over an execution.
 *
 * Spark keeps, for each accumulator, a slot for each task index: zero at first, and overwritten by every attempt until
 * one succeeds. Here only values other than zero are kept, and those of failed attempts wait apart. */
#pragma once

#include "base/map.h"
#include "replay/event/task.h"
#include "replay/state/spill.h"
#include "schemas/sql.h"

/* The accumulators of an execution's plans, with their ag_metric_kind. Its stages share it, and see it grow. */
typedef struct {
    int refcount;
    ag_map kinds;
} ag_known_metrics;

void ag_known_metrics_release(ag_known_metrics *known);

/* Set the first four members, and zero the rest. */
typedef struct {
    int64_t id, attempt, tasks;
    ag_known_metrics *known;
    ag_map columns; /* by accumulator */
    struct ag_metric_column *first_column;
    ag_map succeeded; /* a bit set of task indexes */
    ag_map unsettled; /* by index: what its failed attempts reported */
    ag_arena arena;
    int64_t successes;

    /* These outlast a retry. Both maps have sums by accumulator; `whole` has those of an attempt that ran every task.
     */
    ag_map earlier, whole;
    int64_t earlier_successes;
} ag_stage_metrics;

void ag_stage_metrics_take(ag_stage_metrics *stage, const ag_task_info *task, ag_spill *spill);
void ag_stage_metrics_retry(ag_stage_metrics *stage, int64_t attempt, ag_spill *spill);
void ag_stage_metrics_clear(ag_stage_metrics *stage, ag_spill *spill); /* It keeps the first four members. */

/* Of equal maxima, that of the earliest stage in the list is named. The result is in the arena, by accumulator. */
ag_metric_value_list ag_aggregate_metrics(const ag_known_metrics *known, const ag_stage_metrics *const *stages,
                                          size_t stage_count, ag_metric_update_list from_driver, ag_spill *spill,
                                          ag_arena *arena);
