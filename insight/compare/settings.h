/* The settings and versions in which two runs differ. */
#pragma once

#include "insight/compare/compare.h"
#include "insight/compare/parts.h"

/* Fills in the comparison's versions and settings. `queries` are the earlier run's, with their partners. */
void ag_compare_settings(const ag_compared_side *before, const ag_compared_side *after, ag_parts queries,
                         ag_comparison *comparison);
