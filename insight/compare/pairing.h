/* Matches one run's queries and stages with another's, in linear time. */
#pragma once

#include "insight/compare/parts.h"

/* Sets `match` on both sides. The stages of a query match only stages of the query that it matches. */
void ag_pair_parts(ag_run_parts *before, ag_run_parts *after);
