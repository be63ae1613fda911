#include "insight/findings/profile.h"

#include "insight/core/call_site.h"
#include "insight/core/items.h"
#include "insight/plan/datasets.h"
#include "insight/plan/kinds.h"

enum { LISTED = 20, NAMED_SITES = 100 };

typedef struct {
    ag_time_share entry;
    double longest;
    const ag_stage_stats *stage;
} sum;

/* Gives true if this is the costliest example so far. */
static bool add_time(sum *to, double time, double measured)
{
    to->entry.time += time;
    to->entry.measured_time += measured;
    bool is_longest = time > to->longest;
    to->longest = fmax(to->longest, time);
    return is_longest;
}

static sum *sum_named(ag_map *sums, ag_str name, ag_arena *arena)
{
    sum *found = ag_map_get(sums, name);
    if (!found) {
        found = AG_ARENA_NEW(arena, sum, 1);
        found->entry = (ag_time_share){ag_arena_str(arena, name), .sql_id = AG_NONE, .node = AG_NONE, .stage = AG_NONE};
        ag_map_put(sums, found->entry.name)->value = found;
    }
    return found;
}

static void add_operator(ag_map *sums, ag_str name, const ag_plan *plan, const ag_operator *op, ag_arena *arena)
{
    sum *to = sum_named(sums, ag_headline(name), arena);
    if (add_time(to, op->work.own_time, op->work.measured_time)) {
        to->entry.sql_id = plan->sql_id;
        to->entry.node = op->id;
    }
}

void ag_profile_plan(ag_profiler *profiler, const ag_plan *plan)
{
    ag_buf name = {0};
    AG_EACH (op, *plan) {
        if (op->work.own_time <= 0)
            continue;
        ag_str detail = op->facts.udfs.count           ? op->facts.udfs.items[0]
                        : op->facts.kind == AG_OP_SCAN ? op->facts.dataset.format
                                                       : AG_NO_STR;
        name.len = 0;
        ag_buf_add_str(&name, op->facts.kind == AG_OP_CACHE_SCAN ? AG_STR("InMemoryTableScan")
                                                                 : ag_operator_class(op->node->name));
        if (detail.len)
            ag_buf_printf(&name, " %.*s", AG_FMT(detail));
        profiler->operator_time += op->work.own_time;
        add_operator(&profiler->operators, ag_buf_str(&name), plan, op, profiler->arena);
        if (ag_dataset_name(&op->facts.dataset).ptr)
            add_operator(&profiler->tables, ag_dataset_name(&op->facts.dataset), plan, op, profiler->arena);
    }
    ag_buf_free(&name);
}

static int compare_sums(const void *left, const void *right)
{
    const sum *a = left, *b = right;
    if (a->entry.time != b->entry.time)
        return AG_COMPARE(b->entry.time, a->entry.time);
    return a->stage != b->stage ? AG_COMPARE(a->stage, b->stage) : ag_str_compare(a->entry.name, b->entry.name);
}

typedef struct {
    sum *items;
    size_t count;
} sum_list;

/* Frees the map. */
static sum_list costliest(ag_map *sums, size_t count, ag_arena *arena)
{
    sum_list all = {0};
    AG_MAP_EACH (entry, sums)
        AG_APPEND(arena, all, *(const sum *)entry->value);
    ag_map_free(sums);
    AG_SORT(all, compare_sums);
    all.count = AG_MIN(all.count, count);
    return all;
}

static ag_time_share_list entries_of(ag_map *sums, double whole, ag_arena *arena)
{
    ag_time_share_list entries = {0};
    sum_list listed = costliest(sums, LISTED, arena);
    AG_EACH (one, listed) {
        one->entry.share = round(one->entry.time / fmax(whole, 1) * 1e4) / 1e4;
        one->entry.time = round(one->entry.time);
        one->entry.measured_time = round(one->entry.measured_time);
        if (one->entry.time)
            AG_APPEND(arena, entries, one->entry);
    }
    return entries;
}

/* Naming a place takes reads, so stages are first summed by their hash. */
static ag_map sum_call_sites(const ag_run_stats *stats, ag_arena *arena)
{
    ag_map hashed = {0}, named = {0};
    AG_EACH (stage, stats->stages) {
        ag_map_entry *entry = ag_map_put_id(&hashed, (int64_t)stage->site);
        sum *to = entry->value ? entry->value : (entry->value = AG_ARENA_NEW(arena, sum, 1));
        if (add_time(to, (double)stage->whole_task_time, (double)stage->whole_task_time) || !to->stage)
            to->stage = stage;
    }
    sum_list sites = costliest(&hashed, NAMED_SITES, arena);
    AG_EACH (site, sites) {
        ag_item_record record;
        if (!ag_item_read(stats->app, &ag_stage_items, site->stage->id, site->stage->attempt, &record))
            continue;
        ag_str name = site->stage->is_listing ? AG_STR("listing files")
                                              : ag_call_site(stats->app->reader, record.stage.name, site->stage->job);
        sum *to = sum_named(&named, name, arena);
        if (add_time(to, site->entry.time, site->entry.time)) {
            to->entry.sql_id = site->stage->sql_id;
            to->entry.stage = site->stage->id;
        }
    }
    return named;
}

ag_time_profile ag_finish_profile(ag_profiler *profiler, const ag_run_stats *stats)
{
    double whole = 0;
    AG_EACH (stage, stats->stages)
        whole += (double)stage->whole_task_time;
    ag_map sites = sum_call_sites(stats, profiler->arena);
    return (ag_time_profile){llround(fmin(whole, 0x1p62)), llround(fmin(profiler->operator_time, fmin(whole, 0x1p62))),
                             entries_of(&profiler->operators, whole, profiler->arena),
                             entries_of(&profiler->tables, whole, profiler->arena),
                             entries_of(&sites, whole, profiler->arena)};
}
