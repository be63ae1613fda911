#include "insight/findings/caches.h"

#include "insight/core/items.h"
#include "insight/core/mode.h"
#include "insight/core/rdd_graph.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"

typedef struct {
    int64_t queries, sql_id, node; /* The ids are those of the last query that filled it. */
    double rows, most_rows;
    ag_cost cost;
} fills_of_cache;

void ag_note_cache_fill(const ag_plan_check *in, const ag_operator *cache_scan, ag_map *fills)
{
    const ag_operator *op = ag_only_input(in->plan, cache_scan), *counter = NULL;
    const ag_stage_stats *stage = op ? ag_stage_of_operator(in, op) : NULL;
    double time = 0;
    for (int64_t above = cache_scan->id; stage && op && op->id > above && ag_runs_in(op, stage->id);
         op = ag_only_input(in->plan, op)) {
        counter = !counter && op->node->metrics.count && op->work.rows_out > 0 ? op : counter;
        time += op->work.own_time;
        above = op->id;
    }
    if (!counter)
        return;
    ag_map_entry *entry = ag_map_put_id(fills, counter->node->metrics.items[0].accumulator);
    fills_of_cache *all =
        entry->value ? entry->value : (entry->value = AG_ARENA_NEW(&in->report->arena, fills_of_cache, 1));
    if (all->queries && all->sql_id == in->query->id) /* A plan lists the cached plan under each of its scans. */
        return;
    double rows = (double)counter->work.rows_out;
    *all = (fills_of_cache){all->queries + 1,
                            in->query->id,
                            cache_scan->id,
                            all->rows + rows,
                            fmax(all->most_rows, rows),
                            ag_cost_sum(all->cost, ag_cost_of_work(in->report->stats, stage, time))};
}

void ag_report_evicted_caches(ag_report *report, const ag_map *fills)
{
    const ag_run_stats *stats = report->stats;
    AG_EACH (executor, stats->executors)
        if (executor->removed != AG_NONE && executor->removed < stats->stages.items[stats->stages.count - 1].span.from)
            return; /* Its blocks went with it, whatever their level. */
    AG_MAP_EACH (entry, fills) {
        const fills_of_cache *all = entry->value;
        if (all->rows < ag_threshold.cache_refills * all->most_rows)
            continue;
        double again = 1 - all->most_rows / all->rows;
        ag_draft *draft =
            ag_report_add(report, AG_FINDING_EVICTED_CACHE, (uint64_t)entry->id, ag_cost_scaled(all->cost, again));
        if (!draft)
            continue;
        const ag_plan *plan = ag_report_plan(report, all->sql_id);
        const char *rows = ag_add_count(draft, "rows computed", all->rows, "row");
        AG_DESCRIBE(draft,
                    "A cache did not keep its blocks: %s were computed for it in %" PRId64
                    " queries, against %s in any one.",
                    rows, all->queries, ag_add_figure(draft, "most in one query", all->most_rows, AG_UNIT_COUNT));
        AG_ADVISE(draft, "Use %s, or cache fewer columns and rows.",
                  ag_propose_code(draft, NULL, "persist(StorageLevel.MEMORY_AND_DISK)"));
        if ((size_t)all->node < plan->count)
            ag_link_operator(draft, plan, &plan->items[all->node]);
    }
}

typedef struct {
    const ag_app_reader *app;
    int64_t rdd, uses;
} use_count;

/* Adaptive execution fills a cache in a stage of its own, which is no use of it. An action on the RDD itself is one. */
static void count_uses(const ag_item_record *record, const ag_item *item, void *context)
{
    use_count *count = context;
    bool has_rdd = false;
    AG_EACH (id, record->stage.rdd_ids)
        has_rdd |= *id == count->rdd;
    if (!has_rdd || item->span.start == AG_NONE || item->attempt || count->uses > 1)
        return;
    ag_stage_graph graph = ag_read_stage_graph(count->app, &record->stage);
    int64_t children = 0;
    bool is_of_query = false;
    AG_EACH (rdd, graph.rdds) {
        AG_EACH (parent, rdd->parent_ids)
            children += *parent == count->rdd;
        is_of_query |= rdd->scopes.count && rdd->scopes.items[0].name.len && rdd->scopes.items[0].name.ptr[0] < 'a';
    }
    count->uses += children ? children : !is_of_query;
}

static void check_unused(ag_report *report, const ag_stage_stats *stage)
{
    const ag_app_reader *app = report->stats->app;
    ag_item_record record;
    if (!ag_item_read(app, &ag_stage_items, stage->id, stage->attempt, &record))
        return;
    ag_stage_graph graph = ag_read_stage_graph(app, &record.stage);
    const ag_rdd_node *cached = NULL;
    AG_EACH (rdd, graph.rdds)
        cached = rdd->is_cached && !ag_str_starts(rdd->name, "Delta ") ? rdd : cached; /* Delta caches its own log. */
    use_count count = {app, cached ? cached->id : AG_NONE};
    if (cached)
        ag_items_visit(app, &ag_stage_items, AG_NUMBERS_ONLY, count_uses, &count);
    ag_draft *draft =
        cached && count.uses == 1 ? ag_report_stage(report, AG_FINDING_UNUSED_CACHE, stage, (ag_cost){0}) : NULL;
    if (!draft)
        return;
    AG_DESCRIBE(draft,
                "RDD %" PRId64 " was cached in %s, which took %s of task time, and was used only that once. The log "
                "does not show how much of that time went to caching.",
                cached->id, ag_stage_label(draft, stage),
                ag_add_figure(draft, "task time of the stage", (double)stage->task_time, AG_UNIT_MILLIS));
    AG_ADVISE(draft, "Do %s: it takes memory and time, and saves nothing.",
              ag_propose_code(draft, "cache or persist", "without the cache"));
}

/* A run that is cut short, or waits for its users, might yet have read the cache. */
void ag_find_unused_caches(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    double least =
        fmax(ag_threshold.cache_time, ag_threshold.cache_share * (double)report->cores.used / stats->task_cores);
    if (ag_store_meta_of(stats->app->reader->store)->summary.end_time == AG_NONE || !stats->knows_core_time ||
        ag_app_mode_of(stats->app) != AG_MODE_BATCH)
        return;
    AG_EACH (stage, stats->stages)
        if (stage->is_stopped)
            return;
    AG_EACH (stage, stats->stages)
        if ((double)stage->task_time >= least && !stage->attempt)
            check_unused(report, stage);
}
