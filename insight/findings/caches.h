/* Finds caches that cost without helping. */
#pragma once

#include "insight/findings/plan_check.h"

/* A cached plan keeps its accumulators, which report rows whenever it is computed. The map is by the first of them. */
void ag_note_cache_fill(const ag_plan_check *in, const ag_operator *cache_scan, ag_map *fills);
void ag_report_evicted_caches(ag_report *report, const ag_map *fills);
