#include "insight/whatif/run_cost.h"

#include "insight/findings/holdings.h"
#include "insight/findings/rules.h"
#include "insight/findings/shares.h"

static ag_charge *part_of(const ag_charge *whole, double share, ag_arena *arena)
{
    ag_charge *part = AG_ARENA_NEW(arena, ag_charge, 1);
    ag_charge_add(part, whole, share, arena);
    return part;
}

static ag_cost_part_list divide(const ag_run_stats *stats, const ag_run_cost *cost, ag_division by, size_t limit)
{
    ag_arena *arena = stats->app->reader->arena;
    ag_cost_part_list parts = ag_divide_run(stats, by, limit, arena);
    AG_EACH (part, parts)
        ag_charge_add(&part->charge, cost->total, part->share, arena);
    return parts;
}

static ag_str_list unpriced_in(const ag_charge *total, const ag_prices *prices, ag_arena *arena)
{
    ag_str_list names = {0};
    if (total->core_hours > 0 && !prices->core)
        AG_APPEND(arena, names, AG_STR("core"));
    if (total->memory_hours > 0 && !prices->memory)
        AG_APPEND(arena, names, AG_STR("gib"));
    if (total->gpu_hours > 0 && !prices->gpu)
        AG_APPEND(arena, names, AG_STR("gpu"));
    return names;
}

ag_run_cost ag_read_run_cost(const ag_app_reader *app, size_t limit)
{
    ag_arena *arena = app->reader->arena;
    ag_run_stats stats = ag_run_stats_read(app);
    ag_report report = {&stats};
    ag_find_waste(&report);
    const ag_holdings *held = ag_read_holdings(&stats, (double)report.cores.held, arena);
    ag_run_cost cost = {0};
    if (held) {
        ag_charge total = ag_total_held(held);
        double used = report.cores.held ? (double)report.cores.used / (double)report.cores.held : 0;
        cost.total = part_of(&total, 1, arena);
        cost.tasks = part_of(&held->executors, used, arena);
        cost.idle = part_of(&held->executors, 1 - used, arena);
        cost.driver = part_of(&held->driver, 1, arena);
        cost.queries = divide(&stats, &cost, AG_BY_QUERY, limit);
        cost.jobs = divide(&stats, &cost, AG_BY_JOB, limit);
        cost.users = divide(&stats, &cost, AG_BY_USER, limit);
    } else {
        cost.reason = AG_STR("The log was compacted or lacks many of its stages, so it does not show what was held.");
    }
    ag_report_free(&report);
    ag_run_stats_free(&stats);
    return cost;
}

void ag_price_run_cost(ag_run_cost *cost, ag_prices prices, ag_arena *arena)
{
    cost->prices = prices;
    if (!cost->total || !cost->tasks || !cost->idle || !cost->driver)
        return;
    cost->unpriced = unpriced_in(cost->total, &prices, arena);
    ag_charge *const wholes[] = {cost->total, cost->tasks, cost->idle, cost->driver};
    for (size_t i = 0; i < AG_COUNT(wholes); i++)
        *wholes[i] = ag_priced(*wholes[i], &prices, arena);
    const ag_cost_part_list lists[] = {cost->queries, cost->jobs, cost->users};
    for (size_t i = 0; i < AG_COUNT(lists); i++)
        AG_EACH (part, lists[i])
            part->charge = ag_priced(part->charge, &prices, arena);
}
