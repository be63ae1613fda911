#include "insight/findings/wording.h"

#include "insight/text/figures.h"

enum { MAX_NAME = 80 };

const char *ag_figure_of(ag_fault *fault, const char *name, double value, ag_figure_unit unit)
{
    const char *text = ag_figure_text(fault->arena, value, unit);
    double precision = unit == AG_UNIT_BYTES ? 1 : 1000;
    AG_APPEND(fault->arena, fault->finding.figures,
              (ag_figure){ag_str_of(name), round(value * precision) / precision, unit, ag_str_of(text)});
    return text;
}

const char *ag_count_of(ag_fault *fault, const char *name, double count, const char *noun)
{
    const char *number = ag_figure_of(fault, name, round(count), AG_UNIT_COUNT);
    return ag_arena_printf(fault->arena, "%s %s%s", number, noun, round(count) == 1 ? "" : "s").ptr;
}

const char *ag_stage_label(ag_fault *fault, const ag_stage_outline *stage)
{
    if (stage->attempt)
        return ag_arena_printf(fault->arena, "stage %" PRId64 ".%" PRId64, stage->id, stage->attempt).ptr;
    return ag_arena_printf(fault->arena, "stage %" PRId64, stage->id).ptr;
}

const char *ag_quoted_name(ag_fault *fault, ag_str name)
{
    return ag_arena_printf(fault->arena, "%.*s", AG_FMT(ag_str_cut(ag_str_first_line(name), MAX_NAME))).ptr;
}

static ag_finding_link *add_link(ag_fault *fault, ag_str label)
{
    ag_finding_link_list *links = &fault->finding.links;
    ag_finding_link link;
    ag_record_init(&ag_finding_link_type, &link);
    link.label = label;
    AG_APPEND(fault->arena, *links, link);
    return &links->items[links->count - 1];
}

void ag_link_stage(ag_fault *fault, const ag_stage_outline *stage, int64_t task)
{
    ag_str label = ag_str_of(ag_stage_label(fault, stage));
    if (task != AG_NONE)
        label = ag_arena_printf(fault->arena, "task %" PRId64 " of %s", task, label.ptr);
    ag_finding_link *link = add_link(fault, label);
    link->stage = stage->id;
    link->attempt = stage->attempt;
    link->task = task;
}

void ag_link_query(ag_fault *fault, int64_t sql_id)
{
    add_link(fault, ag_arena_printf(fault->arena, "query %" PRId64, sql_id))->sql_id = sql_id;
}

void ag_link_node(ag_fault *fault, int64_t sql_id, int64_t node, ag_str name)
{
    ag_finding_link *link = add_link(fault, ag_arena_printf(fault->arena, "%s (node %" PRId64 ") of query %" PRId64,
                                                            ag_quoted_name(fault, ag_str_trim(name)), node, sql_id));
    link->sql_id = sql_id;
    link->node = node;
}

void ag_link_job(ag_fault *fault, int64_t job)
{
    add_link(fault, ag_arena_printf(fault->arena, "job %" PRId64, job))->job = job;
}

void ag_link_executor(ag_fault *fault, ag_str id)
{
    ag_str label = ag_arena_printf(fault->arena, "executor %s", ag_quoted_name(fault, id));
    add_link(fault, label)->executor = ag_arena_str(fault->arena, id);
}

void ag_link_run(ag_fault *fault, ag_str run_id)
{
    ag_str label = ag_arena_printf(fault->arena, "streaming run %s", ag_quoted_name(fault, run_id));
    add_link(fault, label)->run_id = ag_arena_str(fault->arena, run_id);
}
