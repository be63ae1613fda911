/* Reads the plans of the longest queries once, for the rules about operators, the profile and the list of tables. */
#include "insight/findings/caches.h"
#include "insight/findings/rules.h"

static void check_operator(const ag_plan_check *in, const ag_operator *op, ag_map *cache_fills)
{
    switch (op->facts.kind) {
    case AG_OP_SCAN:
        ag_check_scan(in, op);
        break;
    case AG_OP_WRITE:
        ag_check_write(in, op);
        break;
    case AG_OP_JOIN:
        ag_check_join(in, op);
        break;
    case AG_OP_BROADCAST:
        ag_check_broadcast(in, op);
        break;
    case AG_OP_PYTHON:
        ag_check_python(in, op);
        break;
    case AG_OP_CACHE_SCAN:
        ag_note_cache_fill(in, op, cache_fills);
        break;
    default:
        break;
    }
}

static int compare_places(const void *left, const void *right)
{
    return AG_COMPARE(((const ag_candidate *)left)->item, ((const ag_candidate *)right)->item);
}

void ag_find_plan_problems(ag_report *report, ag_profiler *profiler, ag_table_adder *tables)
{
    ag_candidates queries = {0};
    AG_EACH (query, report->stats->queries)
        AG_PUSH(queries, (ag_candidate){query->span.to - query->span.from, query});
    ag_keep_longest(&queries);
    AG_SORT(queries, compare_places);
    ag_map claimed = {0}, cache_fills = {0};
    AG_EACH (candidate, queries) {
        const ag_query_stats *query = candidate->item;
        ag_plan_check in = {report, query, ag_report_plan(report, query->id), &claimed};
        AG_EACH (op, *in.plan)
            check_operator(&in, op, &cache_fills);
        ag_profile_plan(profiler, in.plan);
        ag_add_tables(tables, in.plan, query->has_failed);
    }
    if (cache_fills.count)
        ag_report_evicted_caches(report, &cache_fills);
    ag_map_free(&claimed);
    ag_map_free(&cache_fills);
    free(queries.items);
}

bool ag_link_busiest_operator(ag_report *report, ag_draft *draft)
{
    const ag_plan *plan = ag_report_plan(report, draft->stage->sql_id);
    const ag_operator *busiest = NULL;
    AG_EACH (op, *plan)
        if (ag_runs_in(op, draft->stage->id) && (op->work.spilled > (busiest ? AG_MAX(busiest->work.spilled, 0) : 0) ||
                                                 (!busiest && op->facts.kind == AG_OP_JOIN)))
            busiest = op;
    if (busiest)
        ag_link_operator(draft, plan, busiest);
    return busiest;
}
