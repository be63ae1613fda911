/* Every event of a stage repeats its RDDs. The first that has any is kept. */
#include "replay/state/live.h"
#include "schemas/graph.h"

void ag_stage_graph_write(ag_state *state, const ag_stage_info *info)
{
    if (!info->rdds.count || !ag_bitset_add(&state->graphed_stages, info->id))
        return;
    ag_stored_graph graph = {info->parent_ids, {AG_ARENA_NEW(state->scratch, ag_stored_rdd, info->rdds.count)}};
    AG_EACH (rdd, info->rdds) {
        bool repeats = graph.rdds.count && ag_str_eq(rdd->call_site, rdd[-1].call_site);
        graph.rdds.items[graph.rdds.count++] =
            (ag_stored_rdd){rdd->id,         rdd->name,
                            rdd->scope,      repeats ? AG_NO_STR : ag_str_or(rdd->call_site, AG_STR("")),
                            rdd->parent_ids, rdd->level.memory || rdd->level.disk,
                            rdd->is_barrier, ag_str_is(rdd->determinism, "INDETERMINATE")};
    }
    ag_write(state->writer, AG_STAGE_GRAPHS, AG_KEY(info->id), &graph);
}
