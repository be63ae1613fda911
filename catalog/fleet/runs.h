/* What the summaries in the listing say of single runs. */
#pragma once

#include "catalog/listing/outcome.h"
#include "schemas/fleet.h"

/* An empty set or an absent text lets any run pass. Otherwise a run without a summary does not. */
bool ag_run_has(const ag_listed_log *log, uint64_t finding_kinds, ag_str table);

/* Fills in the cost, top finding and job history of each run. `logs` has one for each, in order. */
void ag_add_run_figures(const ag_view *view, ag_outcome_context context, const ag_listed_log *const *logs,
                        ag_run_list runs, ag_arena *arena);
