#include "insight/findings/draft.h"

#include "insight/plan/datasets.h"
#include "insight/text/figures.h"

enum { MAX_NAME = 80, MAX_PATH = 200, MAX_NAMES = 5 };

const char *ag_add_figure(ag_draft *draft, const char *name, double value, ag_figure_unit unit)
{
    const char *text = ag_figure_text(draft->arena, value, unit);
    double precision = unit == AG_UNIT_BYTES ? 1 : 1000;
    AG_APPEND(draft->arena, draft->finding.figures,
              (ag_figure){ag_str_of(name), round(value * precision) / precision, unit, ag_str_of(text)});
    return text;
}

const char *ag_add_count(ag_draft *draft, const char *name, double count, const char *noun)
{
    const char *number = ag_add_figure(draft, name, round(count), AG_UNIT_COUNT);
    return ag_arena_printf(draft->arena, "%s %s%s", number, noun, round(count) == 1 ? "" : "s").ptr;
}

const char *ag_stage_label(ag_draft *draft, const ag_stage_stats *stage)
{
    if (stage->attempt)
        return ag_arena_printf(draft->arena, "stage %" PRId64 ".%" PRId64, stage->id, stage->attempt).ptr;
    return ag_arena_printf(draft->arena, "stage %" PRId64, stage->id).ptr;
}

const char *ag_short_name(ag_draft *draft, ag_str name)
{
    ag_str kept = ag_str_cut(ag_str_first_line(name), MAX_NAME);
    return AG_PHRASE(draft, "%.*s%s", AG_FMT(kept), kept.len < name.len ? "..." : "");
}

static ag_str table_of(const ag_plan *plan, const ag_operator *op)
{
    op = op->facts.kind == AG_OP_WRITE ? op : ag_scan_below(plan, op);
    ag_str name = op ? ag_dataset_name(&op->facts.dataset) : AG_NO_STR;
    return name.len <= MAX_PATH ? name : AG_NO_STR;
}

const char *ag_table_text(ag_draft *draft, const ag_plan *plan, const ag_operator *op)
{
    return ag_arena_str(draft->arena, table_of(plan, op)).ptr;
}

const char *ag_names_text(ag_draft *draft, ag_str_list names)
{
    const char *text = "";
    for (size_t i = 0; i < AG_MIN(names.count, (size_t)MAX_NAMES); i++)
        text = AG_PHRASE(draft, "%s%s%s", text, i ? ", " : "", ag_short_name(draft, names.items[i]));
    return names.count > MAX_NAMES ? AG_PHRASE(draft, "%s, ...", text) : text;
}

static ag_finding_link *add_link(ag_draft *draft, ag_str label)
{
    ag_finding_link_list *links = &draft->finding.links;
    ag_finding_link link;
    ag_record_init(&ag_finding_link_type, &link);
    link.label = label;
    AG_APPEND(draft->arena, *links, link);
    return &links->items[links->count - 1];
}

void ag_link_stage(ag_draft *draft, const ag_stage_stats *stage, int64_t task)
{
    ag_str label = ag_str_of(ag_stage_label(draft, stage));
    if (task != AG_NONE)
        label = ag_arena_printf(draft->arena, "task %" PRId64 " of %s", task, label.ptr);
    ag_finding_link *link = add_link(draft, label);
    link->stage = stage->id;
    link->attempt = stage->attempt;
    link->task = task;
}

void ag_link_query(ag_draft *draft, int64_t sql_id)
{
    add_link(draft, ag_arena_printf(draft->arena, "query %" PRId64, sql_id))->sql_id = sql_id;
}

void ag_link_operator(ag_draft *draft, const ag_plan *plan, const ag_operator *op)
{
    const char *name = ag_short_name(draft, ag_str_trim(op->node->name));
    ag_finding_link *link = add_link(
        draft, ag_arena_printf(draft->arena, "%s (node %" PRId64 ") of query %" PRId64, name, op->id, plan->sql_id));
    link->sql_id = plan->sql_id;
    link->node = op->id;
    ag_finding *finding = &draft->finding;
    if (finding->operator_name.ptr)
        return;
    finding->operator_name = ag_str_of(name);
    finding->table = ag_arena_str(draft->arena, table_of(plan, op));
    for (size_t i = 0; i < AG_MIN(op->facts.keys.count, (size_t)MAX_NAMES); i++)
        AG_APPEND(draft->arena, finding->keys, ag_str_of(ag_short_name(draft, op->facts.keys.items[i])));
}

void ag_link_job(ag_draft *draft, int64_t job)
{
    add_link(draft, ag_arena_printf(draft->arena, "job %" PRId64, job))->job = job;
}

void ag_link_executor(ag_draft *draft, ag_str id)
{
    ag_str label = ag_arena_printf(draft->arena, "executor %s", ag_short_name(draft, id));
    add_link(draft, label)->executor = ag_arena_str(draft->arena, id);
}

void ag_link_run(ag_draft *draft, ag_str run_id)
{
    ag_str label = ag_arena_printf(draft->arena, "streaming run %s", ag_short_name(draft, run_id));
    add_link(draft, label)->run_id = ag_arena_str(draft->arena, run_id);
}

ag_cost ag_mended_by(const ag_run_stats *stats, double wall, double core, ag_mend mend)
{
    ag_mend *kept = AG_ARENA_NEW(stats->arena, ag_mend, 1);
    *kept = mend;
    return (ag_cost){wall, core, kept, kept};
}

ag_cost ag_cost_sum(ag_cost a, ag_cost b)
{
    if (a.last)
        a.last->next = b.first;
    return (ag_cost){a.wall + b.wall, a.core + b.core, a.first ? a.first : b.first, b.last ? b.last : a.last};
}

ag_cost ag_cost_scaled(ag_cost cost, double share)
{
    for (ag_mend *mend = cost.first; mend; mend = mend->next)
        mend->time *= share;
    return (ag_cost){cost.wall * share, cost.core * share, cost.first, cost.last};
}
