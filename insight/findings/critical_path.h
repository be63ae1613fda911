/* Traces, from the application's end backwards, what each stage had to wait for. */
#pragma once

#include "insight/findings/stats.h"
#include "schemas/finding.h"

/* Sets each stage's `path_time`. */
void ag_mark_critical_path(ag_run_stats *stats);
ag_critical_path ag_critical_path_of(const ag_run_stats *stats);
