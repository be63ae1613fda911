/* How one query's plan differs from another's. */
#pragma once

#include "schemas/comparison.h"
#include "schemas/sql.h"

/* False for those that only wrap others, and come and go with the size of the data. */
bool ag_is_telling_operator(const ag_plan_node *node);

/* Of two plans that are known to differ. */
ag_plan_change ag_compare_plans(ag_plan_graph before, ag_plan_graph after, ag_arena *arena);
