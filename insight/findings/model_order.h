/* Infers what each stage waited for, and how long the driver then took to submit it. */
#pragma once

#include "insight/findings/model.h"

/* What a stage's graph says of its input and output. */
typedef struct {
    ag_i64_list parent_stages;
    ag_i64_list parent_rdds; /* It reads the shuffles of these. Adaptive execution links its jobs in no other way. */
    int64_t last_rdd;
    bool writes_shuffle;
} ag_stage_links;

/* `links` has one for each of the stats' stages. */
void ag_model_order(const ag_run_stats *stats, const ag_stage_links *links, ag_model *model, ag_arena *arena);
