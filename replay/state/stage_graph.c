#include "replay/state/live.h"
#include "schemas/graph.h"

ag_str ag_stage_graph_encode(const ag_stage_info *info, ag_arena *arena)
{
    ag_stored_graph graph = {info->parent_ids, {ag_alloc(info->rdds.count * sizeof(ag_stored_rdd))}};
    AG_EACH (rdd, info->rdds) {
        bool repeats = graph.rdds.count && ag_str_eq(rdd->call_site, rdd[-1].call_site);
        graph.rdds.items[graph.rdds.count++] =
            (ag_stored_rdd){rdd->id,         rdd->name,
                            rdd->scope,      repeats ? AG_NO_STR : ag_str_or(rdd->call_site, AG_STR("")),
                            rdd->parent_ids, rdd->level.memory || rdd->level.disk,
                            rdd->is_barrier, ag_str_is(rdd->determinism, "INDETERMINATE")};
    }
    ag_buf bytes = {0};
    ag_buf_reserve(&bytes, 1000);
    ag_value_encode(&ag_stored_graph_type, &graph, &bytes);
    ag_str encoded = ag_arena_str(arena, ag_buf_str(&bytes));
    ag_buf_free(&bytes);
    free(graph.rdds.items);
    return encoded;
}
