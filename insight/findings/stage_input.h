/* Finds what decided a stage's partitions, so that advice names the thing that would change them. */
#pragma once

#include "insight/findings/report.h"

typedef enum {
    AG_FROM_UNKNOWN,
    AG_FROM_FILES,
    AG_FROM_JDBC,
    AG_FROM_SOURCE,      /* A range, a stream or an RDD gave them. */
    AG_FROM_REPARTITION, /* The program gave their number, to a repartition or to a coalesce. */
    AG_FROM_COALESCE,
    AG_FROM_SHUFFLE,        /* The planner shuffled into spark.sql.shuffle.partitions. */
    AG_FROM_MERGED_SHUFFLE, /* Adaptive execution merged such partitions. */
    AG_FROM_GATHERING,      /* The planner needed all rows in one place. */
    AG_FROM_GLOBAL_WINDOW,  /* It needed that for a window. */
    AG_FROM_RDD_SHUFFLE,
} ag_input_kind;

/* `op` is NULL if no plan shows the stage. It lasts as long as the plan, which is the report's latest. */
typedef struct {
    ag_input_kind kind;
    const ag_plan *plan;
    const ag_operator *op;
} ag_stage_input;

ag_stage_input ag_input_of(ag_report *report, const ag_stage_stats *stage);

/* Proposes the change that gives the stage this many partitions, and says it as a clause in the imperative. Gives NULL
 * if nothing can. */
const char *ag_propose_partitions(ag_draft *draft, const ag_stage_stats *stage, const ag_stage_input *input,
                                  double wanted);

/* Gives the program's call, such as "repartition(2)". */
const char *ag_repartition_call(ag_draft *draft, const ag_stage_input *input, double partitions);
