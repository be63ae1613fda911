#include "insight/compare/plans.h"

#include <inttypes.h>

#include "base/map.h"
#include "insight/compare/text_hash.h"
#include "insight/core/app_reader.h"
#include "insight/plan/facts.h"
#include "insight/plan/kinds.h"

enum { MAX_NAMED = 4 }; /* A summary names at most so many operators on each side. */

bool ag_is_wrapper_operator(const ag_plan_node *node)
{
    static const char *const wrappers[] = {"WholeStageCodegen", "AdaptiveSparkPlan", "AQEShuffleRead",
                                           "CustomShuffleReader"};
    for (size_t i = 0; i < AG_COUNT(wrappers); i++)
        if (ag_str_starts(node->name, wrappers[i]))
            return true;
    return false;
}

static bool is_join(const ag_operator_change *change)
{
    return ag_kind_of_operator(change->name) == AG_OP_JOIN;
}

static int compare_operators(const void *left, const void *right)
{
    int order = AG_COMPARE(is_join(right), is_join(left));
    return order ? order : ag_compare_strs(left, right);
}

static void count_operators(ag_plan_graph plan, bool is_before, ag_map *counts, ag_arena *arena)
{
    AG_EACH (node, plan.nodes) {
        if (ag_is_wrapper_operator(node))
            continue;
        ag_map_entry *entry = ag_map_put_id(counts, (int64_t)ag_hash_without_numbers(node->name, 0));
        if (!entry->value)
            entry->value = AG_ARENA_NEW(arena, ag_operator_change, 1);
        ag_operator_change *change = entry->value;
        change->name = ag_str_trim(ag_headline(node->name));
        ++*(is_before ? &change->before : &change->after);
    }
}

/* Lists the operators whose count moved in this direction, as in "2 Exchange, Sort". */
static ag_str list_moved(ag_operator_change_list changes, int direction, ag_arena *arena)
{
    ag_buf text = {0};
    size_t count = 0;
    AG_EACH (change, changes) {
        int64_t moved = (change->after - change->before) * direction;
        if (moved <= 0 || ++count > MAX_NAMED)
            continue;
        ag_buf_printf(&text, "%s", count > 1 ? ", " : "");
        if (moved > 1)
            ag_buf_printf(&text, "%" PRId64 " ", moved);
        ag_buf_add_str(&text, change->name);
    }
    if (count > MAX_NAMED)
        ag_buf_printf(&text, " and %zu more", count - MAX_NAMED);
    ag_str list = ag_arena_str(arena, ag_buf_str(&text));
    ag_buf_free(&text);
    return list;
}

/* If one kind of join has replaced another, the exchanges and sorts around it only follow from that. */
static ag_str summarise(ag_operator_change_list changes, ag_arena *arena)
{
    ag_operator_change_list joins = {changes.items, 0};
    while (joins.count < changes.count && is_join(&changes.items[joins.count]))
        joins.count++;
    ag_str lost = list_moved(joins, -1, arena), gained = list_moved(joins, 1, arena);
    if (lost.len && gained.len)
        return ag_arena_printf(arena, "%s became %s", lost.ptr, gained.ptr);
    lost = list_moved(changes, -1, arena);
    gained = list_moved(changes, 1, arena);
    if (lost.len && gained.len)
        return ag_arena_printf(arena, "lost %s; gained %s", lost.ptr, gained.ptr);
    if (lost.len || gained.len)
        return ag_arena_printf(arena, "%s %s", lost.len ? "lost" : "gained", lost.len ? lost.ptr : gained.ptr);
    return AG_STR("the same operators in another order");
}

ag_plan_change ag_compare_plans(ag_plan_graph before, ag_plan_graph after, ag_arena *arena)
{
    ag_map counts = {0};
    count_operators(before, true, &counts, arena);
    count_operators(after, false, &counts, arena);
    ag_operator_change_list changes = {0};
    AG_MAP_EACH (entry, &counts) {
        const ag_operator_change *change = entry->value;
        if (change->before != change->after)
            AG_APPEND(arena, changes, *change);
    }
    ag_map_free(&counts);
    AG_SORT(changes, compare_operators);
    return (ag_plan_change){summarise(changes, arena), changes};
}

/* Lists the plan's partitionings that the other plan has less often. */
static ag_str list_own_partitionings(ag_plan_graph plan, ag_plan_graph other, ag_arena *arena)
{
    ag_map others = {0};
    AG_EACH (node, other.nodes)
        ag_map_put_id(&others, (int64_t)ag_hash_without_ids(ag_partitioning_of(node), 0))->number++;
    ag_str list = AG_STR("");
    size_t count = 0;
    AG_EACH (node, plan.nodes) {
        ag_str text = ag_partitioning_of(node);
        if (text.len && ag_map_put_id(&others, (int64_t)ag_hash_without_ids(text, 0))->number-- <= 0 &&
            ++count <= MAX_NAMED)
            list = ag_arena_printf(arena, "%s%s%.*s", list.ptr, list.len ? ", " : "", AG_FMT(ag_headline(text)));
    }
    ag_map_free(&others);
    return count > MAX_NAMED ? ag_arena_printf(arena, "%s and %zu more", list.ptr, count - MAX_NAMED) : list;
}

ag_partitioning_change ag_compare_partitionings(ag_plan_graph before, ag_plan_graph after, ag_arena *arena)
{
    return (ag_partitioning_change){list_own_partitionings(before, after, arena),
                                    list_own_partitionings(after, before, arena)};
}
