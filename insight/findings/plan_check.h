/* What the rules about a query's operators share. */
#pragma once

#include "insight/findings/report.h"

typedef struct {
    ag_report *report;
    const ag_query_stats *query;
    const ag_plan *plan;
    ag_map *claimed; /* This has the task time that findings have claimed, by stage. */
} ag_plan_check;

/* Gives the longest of the operator's stages, or NULL. */
const ag_stage_stats *ag_stage_of_operator(const ag_plan_check *in, const ag_operator *op);

/* Several findings may be about one stage, but together they cannot save more than its task time. */
ag_cost ag_claim_time(const ag_plan_check *in, const ag_stage_stats *stage, double task_time);
ag_cost ag_cost_in_driver(const ag_plan_check *in, double time);

/* Works as ag_report_add does, and links the operator and its stage. */
ag_draft *ag_report_operator(const ag_plan_check *in, ag_finding_kind kind, const ag_operator *op, ag_cost cost);

/* Gives the nearest filter that gets all the operator's rows, or NULL. */
const ag_operator *ag_filter_above(const ag_plan *plan, const ag_operator *op);

void ag_check_scan(const ag_plan_check *in, const ag_operator *scan);
void ag_check_write(const ag_plan_check *in, const ag_operator *write);
void ag_check_join(const ag_plan_check *in, const ag_operator *join);
void ag_check_broadcast(const ag_plan_check *in, const ag_operator *broadcast);
void ag_check_python(const ag_plan_check *in, const ag_operator *python);
