/* The arguments, settings and versions in which two runs differ. */
#pragma once

#include "insight/compare/parts.h"

/* Fills in the comparison's command, versions and settings. `queries` are the earlier run's, already matched. */
void ag_compare_settings(ag_reader *before, ag_reader *after, ag_parts queries, ag_comparison *comparison);
