/* A plan and its operators. */
#pragma once

#include "insight/core/executions.h"
#include "schemas/plan.h"

typedef struct {
    int64_t id;
    const ag_plan_node *node;
    ag_operator_facts facts;
    ag_operator_work work;
    ag_i64_list inputs; /* These children give it rows, the left side first. A subquery is none of them. */
    int64_t parent;     /* This is the first that it gives rows to, or AG_NONE. */
    ag_i64_list stage_ids;
    ag_i64_list read_stage_ids; /* These stages read a shuffle. Its other stages wrote it. */
} ag_operator;

typedef struct {
    int64_t sql_id;
    ag_operator *items; /* An operator's id is its place here. */
    size_t count;
    ag_measured_plan measured;
} ag_plan;
