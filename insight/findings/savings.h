/* Prices the findings by simulating the run without them. */
#pragma once

#include "insight/findings/model.h"
#include "insight/findings/report.h"
#include "schemas/cost.h"

/* Changes a copy of the model's workload as if the finding were mended, on a cluster of so many cores. */
void ag_apply_mends(const ag_draft *draft, const ag_model *model, ag_workload *workload, int64_t cores,
                    ag_arena *arena);

/* Mends the listed findings one after another, the costliest first, and gives each what its step saved.
 * Returns false if the run cannot be simulated, which leaves the rules' estimates. */
bool ag_simulate_savings(ag_report *report);

/* Turns each listed finding's times into resources. */
void ag_count_savings(ag_report *report, const ag_holdings *holdings);
