#include "insight/findings/plan_check.h"

#include "insight/plan/datasets.h"

const ag_stage_stats *ag_stage_of_operator(const ag_plan_check *in, const ag_operator *op)
{
    const ag_stage_stats *longest = NULL;
    AG_EACH (id, op->stage_ids) {
        const ag_stage_stats *stage = ag_find_stage_stats(in->report->stats, *id);
        longest = stage && (!longest || stage->task_time > longest->task_time) ? stage : longest;
    }
    return longest;
}

ag_cost ag_claim_time(const ag_plan_check *in, const ag_stage_stats *stage, double task_time)
{
    if (!stage)
        return (ag_cost){0};
    int64_t *claimed = &ag_map_put_id(in->claimed, stage - in->report->stats->stages.items)->number;
    task_time = fmax(fmin(task_time, (double)(stage->task_time - *claimed)), 0);
    *claimed += llround(task_time);
    return ag_cost_of_work(in->report->stats, stage, task_time);
}

ag_cost ag_cost_in_driver(const ag_plan_check *in, double time)
{
    return ag_cost_of_driver_time(in->report->stats, in->query->span, fmin(time, ag_length(in->query->span)));
}

/* A table's small files, or a UDF, are one cause however many queries meet them. */
static uint64_t site_of(const ag_plan_check *in, ag_finding_kind kind, const ag_operator *op)
{
    ag_str table = ag_dataset_name(&op->facts.dataset);
    if (table.ptr && (kind == AG_FINDING_SMALL_FILES_READ || kind == AG_FINDING_SMALL_FILES_WRITTEN))
        return ag_stable_hash(table, 0);
    if (op->facts.udfs.count && !ag_str_is(op->facts.udfs.items[0], "<lambda>"))
        return ag_stable_hash(op->facts.udfs.items[0], 0);
    return ag_stable_hash(op->node->name, in->query->site + (uint64_t)op->id);
}

ag_draft *ag_report_operator(const ag_plan_check *in, ag_finding_kind kind, const ag_operator *op, ag_cost cost)
{
    ag_draft *draft = ag_report_add(in->report, kind, site_of(in, kind, op), cost);
    const ag_stage_stats *stage = draft ? ag_stage_of_operator(in, op) : NULL;
    if (draft)
        ag_link_operator(draft, in->plan, op);
    if (stage)
        ag_link_stage(draft, stage, AG_NONE);
    return draft;
}

const ag_operator *ag_filter_above(const ag_plan *plan, const ag_operator *op)
{
    const ag_operator *above =
        ag_operator_above(plan, op, 1U << AG_OP_CONVERSION | 1U << AG_OP_PROJECT | 1U << AG_OP_WRAPPER);
    return above && above->facts.kind == AG_OP_FILTER ? above : NULL;
}
