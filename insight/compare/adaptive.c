#include "insight/compare/adaptive.h"

#include <inttypes.h>

#include "insight/compare/plans.h"
#include "insight/plan/kinds.h"
#include "insight/plan/metrics.h"

enum { MAX_CHANGES = 20 };

/* The reader of a shuffle says in its description what was done to the partitions. */
static ag_str change_by_reader(const ag_plan *plan, const ag_operator *reader, ag_arena *arena)
{
    const ag_operator *shuffle = ag_only_input(plan, reader);
    ag_str text = reader->node->description;
    double read = ag_named_total(plan, reader, "number of partitions");
    double skewed = ag_named_total(plan, reader, "number of skewed partitions");
    if (!shuffle)
        return AG_NO_STR;
    if (ag_str_find(text, AG_STR("skewed")) && skewed)
        return ag_arena_printf(arena, "It split %.0f skewed partition%s of node %" PRId64 " into %.0f.", skewed,
                               skewed == 1 ? "" : "s", shuffle->id,
                               ag_named_total(plan, reader, "number of skewed splits"));
    if (ag_str_find(text, AG_STR("coalesced")) && read && shuffle->facts.partitions != AG_NONE)
        return ag_arena_printf(arena, "It merged the %" PRId64 " partitions of node %" PRId64 " into %.0f.",
                               shuffle->facts.partitions, shuffle->id, read);
    if (ag_str_find(text, AG_STR("coalesced")))
        return ag_arena_printf(arena, "It merged partitions of node %" PRId64 ".", shuffle->id);
    if (ag_str_ends(text, " local"))
        return ag_arena_printf(arena, "It read the shuffle of node %" PRId64 " where it was written.", shuffle->id);
    return AG_NO_STR;
}

ag_str_list ag_adaptive_changes(const ag_plan *first, const ag_plan *last, ag_arena *arena)
{
    ag_str_list changes = {0};
    ag_plan_change change = ag_compare_plans(first->measured.graph, last->measured.graph, arena);
    bool is_notable = false; /* Spark adds conversions to every plan as it runs it. */
    AG_EACH (one, change.operators)
        is_notable |= ag_kind_of_operator(one->name) != AG_OP_CONVERSION;
    if (is_notable)
        AG_APPEND(arena, changes, ag_arena_printf(arena, "Operators: %.*s.", AG_FMT(change.summary)));
    AG_EACH (op, *last) {
        ag_str text = op->facts.kind == AG_OP_SHUFFLE_READ ? change_by_reader(last, op, arena) : AG_NO_STR;
        if (text.ptr && changes.count < MAX_CHANGES)
            AG_APPEND(arena, changes, text);
    }
    return changes;
}
