/* How one query's plan differs from another's. */
#pragma once

#include "schemas/comparison.h"
#include "schemas/sql.h"

/* A wrapper comes and goes with the size of the data, so comparisons ignore it. */
bool ag_is_wrapper_operator(const ag_plan_node *node);

/* For both of these, the caller knows that the plans differ. */
ag_partitioning_change ag_compare_partitionings(ag_plan_graph before, ag_plan_graph after, ag_arena *arena);
ag_plan_change ag_compare_plans(ag_plan_graph before, ag_plan_graph after, ag_arena *arena);
