#include "insight/plan/plan.h"

#include "insight/plan/facts.h"
#include "insight/plan/metrics.h"

bool ag_runs_in(const ag_operator *op, int64_t stage)
{
    return ag_has_id(op->stage_ids, stage);
}

const ag_operator *ag_operator_above(const ag_plan *plan, const ag_operator *op, uint32_t passed_kinds)
{
    while (op->parent != AG_NONE && op->parent < op->id) {
        op = &plan->items[op->parent];
        if (!(passed_kinds >> op->facts.kind & 1))
            return op;
    }
    return NULL;
}

/* Photon reads a shuffle with an operator of its own. */
bool ag_is_read_in(const ag_plan *plan, const ag_operator *shuffle, int64_t stage)
{
    const ag_operator *above = ag_operator_above(plan, shuffle, 1U << AG_OP_WRAPPER);
    return ag_has_id(shuffle->read_stage_ids, stage) ||
           (above && above->facts.kind == AG_OP_SHUFFLE_READ && ag_runs_in(above, stage));
}

const ag_operator *ag_only_input(const ag_plan *plan, const ag_operator *op)
{
    return op->inputs.count == 1 ? &plan->items[op->inputs.items[0]] : NULL;
}

const ag_operator *ag_scan_below(const ag_plan *plan, const ag_operator *op)
{
    for (size_t steps = 0; op && op->facts.kind != AG_OP_SCAN; steps++)
        op = steps < plan->count ? ag_only_input(plan, op) : NULL;
    return op;
}

static bool is_of_shuffle_reader(const ag_plan_metric *metric)
{
    return ag_str_ends(metric->name, " read") || ag_metric_is(metric, "fetch wait time");
}

static void take_reported_stages(const ag_plan *plan, ag_operator *op, ag_arena *arena)
{
    AG_EACH (metric, op->node->metrics) {
        const ag_metric_value *value = ag_plan_value(&plan->measured, metric);
        for (size_t i = 0; value && i < value->stage_ids.count; i++) {
            AG_APPEND(arena, op->stage_ids, value->stage_ids.items[i]);
            if (op->facts.kind == AG_OP_SHUFFLE && is_of_shuffle_reader(metric))
                AG_APPEND(arena, op->read_stage_ids, value->stage_ids.items[i]);
        }
    }
    ag_sort_distinct(&op->stage_ids);
    ag_sort_distinct(&op->read_stage_ids);
}

/* Gives the stages in which an operator's rows reach its parent. */
static ag_i64_list output_stages(const ag_operator *op)
{
    if (op->facts.kind == AG_OP_SHUFFLE)
        return op->read_stage_ids;
    return op->facts.kind == AG_OP_BROADCAST ? (ag_i64_list){0} : op->stage_ids;
}

/* An operator without metrics ran with its code generation group, or else with its input, or else with its parent. */
static void place_in_stages(ag_plan *plan, ag_arena *arena)
{
    AG_EACH (op, *plan) {
        take_reported_stages(plan, op, arena);
        if (!op->stage_ids.count && op->node->cluster != AG_NONE)
            op->stage_ids = plan->items[op->node->cluster].stage_ids;
    }
    for (size_t id = plan->count; id-- > 0;) {
        ag_operator *op = &plan->items[id];
        AG_EACH (input, op->inputs)
            if (!op->stage_ids.count && op->facts.kind != AG_OP_CACHE_SCAN)
                op->stage_ids = output_stages(&plan->items[*input]);
    }
    AG_EACH (op, *plan) {
        const ag_operator *parent = op->parent == AG_NONE ? NULL : &plan->items[op->parent];
        if (parent && !op->stage_ids.count && !op->node->metrics.count && parent->facts.kind != AG_OP_SHUFFLE &&
            parent->facts.kind != AG_OP_CACHE_SCAN)
            op->stage_ids = parent->stage_ids;
    }
}

static bool passes_rows_on(const ag_operator *op)
{
    switch (op->facts.kind) {
    case AG_OP_WRAPPER:
    case AG_OP_PROJECT:
    case AG_OP_CONVERSION:
    case AG_OP_WINDOW:
    case AG_OP_UNION:
    case AG_OP_SHUFFLE:
    case AG_OP_SHUFFLE_READ:
    case AG_OP_COALESCE:
    case AG_OP_BROADCAST:
    case AG_OP_WRITE:
        return true;
    case AG_OP_SORT:
        return ag_str_find(op->node->name, AG_STR("Sort"));
    case AG_OP_PYTHON:
        return ag_str_ends(op->node->name, "EvalPython");
    default:
        return false;
    }
}

/* Tasks leave out a count that stayed at zero. */
static bool has_dropped_all(const ag_operator *op)
{
    return (op->facts.kind == AG_OP_FILTER || op->facts.kind == AG_OP_JOIN) && op->node->metrics.count &&
           op->stage_ids.count && op->work.rows_in != AG_NONE;
}

/* Children are numbered after their parents, except for reused exchanges, which count their own rows. */
static void count_rows(ag_plan *plan)
{
    for (size_t id = plan->count; id-- > 0;) {
        ag_operator *op = &plan->items[id];
        ag_operator_work *work = &op->work;
        bool are_estimated = false;
        work->rows_in = op->inputs.count ? 0 : AG_NONE;
        AG_EACH (input, op->inputs) {
            const ag_operator_work *given = &plan->items[*input].work;
            are_estimated |= given->are_rows_estimated;
            if (work->rows_in == AG_NONE || given->rows_out == AG_NONE ||
                __builtin_add_overflow(work->rows_in, given->rows_out, &work->rows_in))
                work->rows_in = AG_NONE;
        }
        work->are_rows_estimated |= are_estimated && work->rows_out == AG_NONE;
        if (work->rows_out == AG_NONE)
            work->rows_out = passes_rows_on(op) ? work->rows_in : has_dropped_all(op) ? 0 : AG_NONE;
    }
}

static ag_plan explain(int64_t sql_id, ag_measured_plan measured, ag_arena *arena)
{
    ag_plan_graph graph = measured.graph;
    ag_plan plan = {sql_id, AG_ARENA_NEW(arena, ag_operator, graph.nodes.count), graph.nodes.count, measured};
    for (size_t id = 0; id < plan.count; id++) {
        const ag_plan_node *node = &graph.nodes.items[id];
        plan.items[id] = (ag_operator){(int64_t)id, node, ag_facts_of(node, arena), .parent = AG_NONE};
        plan.items[id].work = ag_work_of(&plan, &plan.items[id]);
    }
    AG_EACH (edge, graph.edges) {
        ag_operator *child = &plan.items[edge->from];
        if (child->facts.kind == AG_OP_SUBQUERY)
            continue;
        AG_APPEND(arena, plan.items[edge->to].inputs, edge->from);
        child->parent = ag_or(child->parent, edge->to);
    }
    place_in_stages(&plan, arena);
    count_rows(&plan);
    return plan;
}

ag_plan ag_explain_plan(ag_reader *reader, int64_t sql_id)
{
    return explain(sql_id, ag_read_plan(reader, sql_id), reader->arena);
}

ag_plan ag_explain_first_plan(ag_reader *reader, int64_t sql_id)
{
    return explain(sql_id, (ag_measured_plan){ag_read_graph(reader, AG_FIRST_PLANS, sql_id)}, reader->arena);
}

void ag_visit_plans(ag_reader *reader, ag_plan_visitor *visit, void *context)
{
    ag_arena for_plan = {0}, *saved = reader->arena;
    ag_scan *scan = ag_scan_begin(reader, AG_EXECUTIONS, AG_NO_KEY, AG_ASCENDING);
    ag_scan_unmask(scan);
    reader->arena = &for_plan;
    for (ag_execution execution; ag_scan_next(scan, &execution); ag_arena_reset(&for_plan)) {
        ag_plan plan = ag_explain_plan(reader, execution.id);
        visit(&execution, &plan, context);
    }
    reader->arena = saved;
    ag_scan_end(scan);
    ag_arena_free(&for_plan);
}
