/* What adaptive execution made of a query's first plan. */
#pragma once

#include "insight/plan/plan.h"

ag_str_list ag_adaptive_changes(const ag_plan *first, const ag_plan *last, ag_arena *arena);
