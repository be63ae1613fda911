/* Reads what an operator's name and text say of it. */
#pragma once

#include "schemas/plan.h"

/* Texts point into the node or the arena. */
ag_operator_facts ag_facts_of(const ag_plan_node *node, ag_arena *arena);

/* Gives a text such as "hashpartitioning(id#3, 200)". It is absent unless the operator shuffles or coalesces. */
ag_str ag_partitioning_of(const ag_plan_node *node);
