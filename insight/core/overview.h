#pragma once

#include "insight/core/app_reader.h"
#include "schemas/overview.h"

/* Compaction drops finished jobs and removed executors, so neither the cores used nor those held are known after it.
 * The same goes for a log in which only `stages` of the ids up to `highest_stage` are left, if that is too few. */
bool ag_knows_core_time(const ag_app_reader *app, int64_t stages, int64_t highest_stage);

ag_overview ag_read_overview(const ag_app_reader *app); /* Reads every job, stage, execution and task. */
ag_contents ag_read_contents(const ag_app_reader *app); /* Reads only a few records. */
