/* Reads which table or path an operator reads or writes, and with which filters. */
#pragma once

#include "schemas/plan.h"

void ag_describe_scan(const ag_plan_node *node, ag_operator_facts *facts, ag_arena *arena);
void ag_describe_write(const ag_plan_node *node, ag_operator_facts *facts, ag_arena *arena);

/* Gives the table, or else the path. It is absent if the plan names neither. */
static inline ag_str ag_dataset_name(const ag_dataset *dataset)
{
    return ag_str_or(dataset->table, dataset->path);
}
