#include "catalog/fleet/runs.h"

#include "base/map.h"
#include "base/select.h"
#include "catalog/fleet/cost.h"
#include "insight/compare/trend.h"

enum { MIN_FOR_USUAL = 2 };

bool ag_run_has(const ag_listed_log *log, uint64_t finding_kinds, ag_str table)
{
    if (!finding_kinds && !table.ptr)
        return true;
    ag_arena arena = {0};
    ag_usage usage;
    ag_table_use_list uses;
    bool has_finding = !finding_kinds, has_table = !table.ptr;
    if (log->usage.ptr && ag_value_decode(&ag_usage_type, &usage, log->usage, &arena)) {
        AG_EACH (fault, usage.faults)
            has_finding |= finding_kinds >> fault->kind & 1;
        if (!has_table && ag_value_decode(&ag_table_use_list_type, &uses, usage.tables, &arena))
            AG_EACH (use, uses)
                has_table |= ag_str_eq(use->name, table) || ag_str_eq(use->dataset.path, table);
    }
    ag_arena_free(&arena);
    return has_finding && has_table;
}

typedef struct {
    int64_t start, duration;
} past_run;

typedef AG_VEC(past_run) history;

static void add_history(ag_run *run, const history *good, ag_arena *arena)
{
    size_t end = 0;
    for (size_t above = good->count; end < above;) {
        size_t middle = end + (above - end) / 2;
        if (good->items[middle].start < run->start_time)
            end = middle + 1;
        else
            above = middle;
    }
    int64_t durations[AG_NEIGHBOURS];
    size_t count = AG_MIN(end, (size_t)AG_NEIGHBOURS);
    for (size_t i = 0; i < count; i++)
        AG_APPEND(arena, run->earlier_durations, durations[i] = good->items[end - count + i].duration);
    if (count >= MIN_FOR_USUAL)
        ag_select(durations, count, &(size_t){count / 2}, 1, &run->usual_duration);
}

static void add_usage(ag_run *run, const ag_listed_log *log, ag_arena *arena)
{
    run->team = ag_team_of(log);
    run->charge = ag_charge_of(log, arena);
    ag_usage usage;
    if (!log->usage.ptr || !ag_value_decode(&ag_usage_type, &usage, log->usage, arena))
        return;
    run->core_time = usage.cores ? usage.cores->held : AG_NONE;
    run->top_finding = usage.faults.count ? ag_str_of(ag_finding_title(usage.faults.items[0].kind)) : AG_NO_STR;
}

void ag_add_run_figures(const ag_view *view, ag_outcome_context context, const ag_listed_log *const *logs,
                        ag_run_list runs, ag_arena *arena)
{
    ag_map histories = {0};
    AG_EACH (run, runs) {
        add_usage(run, logs[run - runs.items], arena);
        if (run->job.ptr && !ag_map_find(&histories, run->job))
            ag_map_put(&histories, run->job)->value = AG_ARENA_NEW(arena, history, 1);
    }
    for (size_t i = 0; histories.count && i < view->count; i++) {
        const ag_listed_log *log = view->items[i]->logs[0];
        history *good = log->job.ptr && log->usage.ptr ? ag_map_get(&histories, log->job) : NULL;
        ag_standing standing = good ? ag_standing_of(context, log) : (ag_standing){0};
        if (good && ag_standing_is_good(&standing))
            AG_PUSH(*good, (past_run){log->head.start_time, ag_run_last_time(log) - log->head.start_time});
    }
    AG_MAP_EACH (entry, &histories)
        AG_SORT(*(history *)entry->value, ag_compare_i64s);
    AG_EACH (run, runs)
        if (run->job.ptr)
            add_history(run, ag_map_get(&histories, run->job), arena);
    AG_MAP_EACH (entry, &histories)
        free(((history *)entry->value)->items);
    ag_map_free(&histories);
}
