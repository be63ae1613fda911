#include "catalog/fleet/priorities.h"

#include <math.h>

#include "base/map.h"
#include "catalog/fleet/cost.h"

enum { MIN_RUNS_FOR_RATE = 3 };
static const double DAY = 24.0 * AG_MILLIS_PER_HOUR, MONTH = 30 * 24.0 * AG_MILLIS_PER_HOUR;

/* A job's runs in the month that ends with the newest selected run. */
typedef struct {
    const ag_listed_log *latest;
    int64_t runs, first_start;
    bool is_older; /* It also ran before that month. */
    ag_priority_list priorities;
} job_month;

static bool counts(const ag_fleet_query *query, const ag_listed_log *log)
{
    return log->job.ptr && log->usage.ptr && ag_fleet_query_selects(query, log);
}

/* A job that is younger than a month is taken to go on at its rate so far, once it has shown one. */
static double runs_per_month(const job_month *job)
{
    double span = (double)job->latest->head.start_time - (double)job->first_start;
    return job->is_older || job->runs < MIN_RUNS_FOR_RATE || span < DAY ? (double)job->runs
                                                                        : (double)(job->runs - 1) * MONTH / span;
}

static void list_faults(job_month *job, ag_arena *arena, ag_arena *scratch)
{
    const ag_listed_log *log = job->latest;
    ag_usage usage;
    if (ag_value_decode(&ag_usage_type, &usage, log->usage, scratch))
        AG_EACH (fault, usage.faults)
            AG_APPEND(arena, job->priorities,
                      (ag_priority){log->job, ag_team_of(log), fault->kind, ag_str_of(ag_finding_title(fault->kind)),
                                    fault->change, log->head.app_id, log->head.attempt_id,
                                    round(10 * runs_per_month(job)) / 10});
}

static void add_savings(job_month *job, const ag_listed_log *log, ag_arena *arena, ag_arena *scratch)
{
    ag_usage usage;
    ag_prices prices = ag_prices_of(log);
    if (!job->priorities.count || !ag_value_decode(&ag_usage_type, &usage, log->usage, scratch))
        return;
    AG_EACH (fault, usage.faults)
        AG_EACH (priority, job->priorities)
            if (priority->kind == fault->kind) {
                ag_charge saving = ag_priced(fault->saving, &prices, scratch);
                ag_charge_add(&priority->saving, &saving, runs_per_month(job) / (double)job->runs, arena);
            }
}

static int compare_priorities(const void *left, const void *right)
{
    const ag_priority *a = left, *b = right;
    int order = AG_COMPARE(ag_charge_weight(&b->saving), ag_charge_weight(&a->saving));
    order = order ? order : AG_COMPARE(b->saving.memory_hours, a->saving.memory_hours);
    order = order ? order : ag_str_compare(a->job, b->job);
    return order ? order : AG_COMPARE(a->kind, b->kind);
}

static ag_map find_jobs(const ag_view *view, const ag_fleet_query *query, double month_start, ag_arena *arena)
{
    ag_map jobs = {0};
    AG_EACH (app, *view) {
        const ag_listed_log *log = (*app)->logs[0];
        if (!counts(query, log))
            continue;
        ag_map_entry *entry = ag_map_put(&jobs, log->job);
        job_month *job = entry->value ? entry->value : (entry->value = AG_ARENA_NEW(arena, job_month, 1));
        int64_t start = log->head.start_time;
        if ((double)start <= month_start) {
            job->is_older = true;
            continue;
        }
        job->first_start = job->runs++ ? AG_MIN(job->first_start, start) : start;
        job->latest = !job->latest || start > job->latest->head.start_time ? log : job->latest;
    }
    return jobs;
}

ag_priorities ag_find_priorities(const ag_view *view, const ag_fleet_query *query, ag_arena *arena)
{
    double month_start = -INFINITY;
    AG_EACH (app, *view)
        if (counts(query, (*app)->logs[0]))
            month_start = fmax(month_start, (double)(*app)->logs[0]->head.start_time - MONTH);
    ag_map jobs = find_jobs(view, query, month_start, arena);
    ag_arena scratch = {0};
    AG_MAP_EACH (entry, &jobs) {
        ag_arena_reset(&scratch);
        if (((job_month *)entry->value)->latest)
            list_faults(entry->value, arena, &scratch);
    }
    AG_EACH (app, *view) {
        const ag_listed_log *log = (*app)->logs[0];
        ag_arena_reset(&scratch);
        if ((double)log->head.start_time > month_start && counts(query, log))
            add_savings(ag_map_get(&jobs, log->job), log, arena, &scratch);
    }
    ag_priority_list all = {0};
    AG_MAP_EACH (entry, &jobs)
        AG_EACH (priority, ((job_month *)entry->value)->priorities)
            if (priority->saving.core_hours > 0 || priority->saving.memory_hours > 0)
                AG_APPEND(arena, all, *priority);
    ag_arena_free(&scratch);
    ag_map_free(&jobs);
    AG_SORT(all, compare_priorities);
    return (ag_priorities){(int64_t)all.count, {all.items, AG_MIN(all.count, query->limit)}};
}
