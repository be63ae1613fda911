/* A query's plan as it ran: what each operator is, where it ran, and what it did. */
#pragma once

#include "insight/core/app_reader.h"
#include "insight/plan/operator.h"

/* Leaves the times to ag_assign_times. The plan is in the reader's arena, and is empty if the log has none. */
ag_plan ag_explain_plan(ag_reader *reader, int64_t sql_id);

/* Gives the plan that adaptive execution started from, without metrics. It is empty if there was no other. */
ag_plan ag_explain_first_plan(ag_reader *reader, int64_t sql_id);

/* Visits every query. The execution is not masked, and both last only for the call. */
typedef void ag_plan_visitor(const ag_execution *execution, const ag_plan *plan, void *context);
void ag_visit_plans(ag_reader *reader, ag_plan_visitor *visit, void *context);

bool ag_runs_in(const ag_operator *op, int64_t stage);
bool ag_is_read_in(const ag_plan *plan, const ag_operator *shuffle, int64_t stage);

/* Gives NULL unless the operator has exactly one input. */
const ag_operator *ag_only_input(const ag_plan *plan, const ag_operator *op);

/* Follows single inputs down to a scan. Gives NULL if rows from elsewhere join in first. */
const ag_operator *ag_scan_below(const ag_plan *plan, const ag_operator *op);

static inline bool ag_has_id(ag_i64_list sorted, int64_t id)
{
    return sorted.count && bsearch(&id, sorted.items, sorted.count, sizeof id, ag_compare_i64s);
}

/* Gives the nearest operator above whose kind is not in the set, which has a bit for each. NULL if there is none. */
const ag_operator *ag_operator_above(const ag_plan *plan, const ag_operator *op, uint32_t passed_kinds);
