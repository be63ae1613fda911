#include "catalog/fleet/fleet.h"

#include "base/clock.h"
#include "base/map.h"
#include "catalog/fleet/cost.h"
#include "catalog/fleet/priorities.h"
#include "insight/compare/trend.h"

enum { MILLIS_PER_DAY = 24 * AG_MILLIS_PER_HOUR, FINDINGS_PER_GROUP = 3 };

typedef struct {
    const ag_fleet_query *query;
    ag_arena *arena, scratch;
    ag_map teams, users, jobs, names, days; /* Each maps a key to its group. */
    ag_map histories;                       /* It maps each job to its history. */
    const ag_listed_log *newest;            /* This is the newest selected run that has a job. */
    AG_VEC(ag_trend_run) runs;
    ag_fleet fleet;
} aggregation;

/* A job's applications, with those before the period and under other names. */
typedef AG_VEC(const ag_listed_app *) history;

static double hours(int64_t millis)
{
    return (double)millis / AG_MILLIS_PER_HOUR;
}

static ag_fleet_finding *finding_in(ag_fleet_group *group, ag_finding_kind kind, ag_arena *arena)
{
    AG_EACH (finding, group->findings)
        if (finding->kind == kind)
            return finding;
    AG_APPEND(arena, group->findings, (ag_fleet_finding){kind});
    return &group->findings.items[group->findings.count - 1];
}

static void add_attempt(ag_fleet_group *app, const ag_usage *usage, ag_outcome outcome, ag_prices prices,
                        ag_arena *arena)
{
    ag_charge charge = ag_priced(usage->holdings ? ag_total_held(usage->holdings) : (ag_charge){0}, &prices, arena);
    ag_charge_add(&app->charge, &charge, 1, arena);
    ag_core_account cores = usage->cores ? *usage->cores : (ag_core_account){0};
    app->hours.held += hours(cores.held);
    app->hours.used += hours(cores.used);
    app->hours.idle += hours(cores.idle);
    app->hours.wasted += hours(cores.wasted);
    if (outcome == AG_OUTCOME_FAILED || outcome == AG_OUTCOME_ABANDONED)
        app->hours.in_failed_runs += hours(cores.held);
    AG_EACH (fault, usage->faults) {
        ag_fleet_finding *finding = finding_in(app, fault->kind, arena);
        finding->applications = 1;
        finding->core_hours += hours(fault->core_time);
        finding->wall_hours += hours(fault->wall_time);
        ag_charge saving = ag_priced(fault->saving, &prices, arena);
        ag_charge_add(&finding->saving, &saving, 1, arena);
    }
}

/* Fills a group with this application alone. Returns false unless every attempt has been indexed. */
static bool summarise(aggregation *all, const ag_listed_app *listed, ag_fleet_group *app, ag_trend_run *newest)
{
    *app = (ag_fleet_group){.applications = 1};
    ag_arena_reset(&all->scratch);
    for (size_t i = 0; i < listed->attempt_count; i++) {
        const ag_listed_log *log = listed->logs[i];
        ag_usage usage;
        if (!log->usage.ptr || !ag_value_decode(&ag_usage_type, &usage, log->usage, &all->scratch))
            return false;
        ag_standing standing = ag_standing_of(all->query->outcomes, log);
        ag_outcome outcome = standing.outcome;
        add_attempt(app, &usage, outcome, ag_prices_of(log), &all->scratch);
        if (i)
            continue;
        app->failed = outcome == AG_OUTCOME_FAILED;
        app->abandoned = outcome == AG_OUTCOME_ABANDONED;
        app->with_failed_jobs = outcome == AG_OUTCOME_WITH_FAILED_JOBS;
        *newest = (ag_trend_run){.app_id = log->head.app_id,
                                 .attempt_id = log->head.attempt_id,
                                 .start_time = log->head.start_time,
                                 .outcome = outcome,
                                 .is_good = ag_standing_is_good(&standing),
                                 .duration = ag_run_last_time(log) - log->head.start_time,
                                 .core_time = usage.cores ? usage.cores->held : AG_NONE,
                                 .input_bytes = usage.input_bytes,
                                 .shuffle_bytes = usage.shuffle_bytes,
                                 .disk_spilled = usage.disk_spilled};
    }
    return true;
}

static void add_group(ag_fleet_group *sum, const ag_fleet_group *more, ag_arena *arena)
{
    sum->applications += more->applications;
    sum->failed += more->failed;
    sum->abandoned += more->abandoned;
    sum->with_failed_jobs += more->with_failed_jobs;
    sum->hours.held += more->hours.held;
    sum->hours.used += more->hours.used;
    sum->hours.idle += more->hours.idle;
    sum->hours.wasted += more->hours.wasted;
    sum->hours.in_failed_runs += more->hours.in_failed_runs;
    ag_charge_add(&sum->charge, &more->charge, 1, arena);
    AG_EACH (added, more->findings) {
        ag_fleet_finding *finding = finding_in(sum, added->kind, arena);
        finding->applications += added->applications;
        finding->core_hours += added->core_hours;
        finding->wall_hours += added->wall_hours;
        ag_charge_add(&finding->saving, &added->saving, 1, arena);
    }
}

static ag_fleet_group *group_named(aggregation *all, ag_map *groups, ag_str key)
{
    ag_map_entry *entry = ag_map_put(groups, ag_str_or(key, AG_STR("")));
    if (!entry->value) {
        ag_fleet_group *group = entry->value = AG_ARENA_NEW(all->arena, ag_fleet_group, 1);
        group->key = entry->text;
    }
    return entry->value;
}

static ag_fleet_group *group_of_day(aggregation *all, int64_t time)
{
    ag_map_entry *entry = ag_map_put_id(&all->days, time / MILLIS_PER_DAY - (time % MILLIS_PER_DAY < 0));
    if (!entry->value) {
        char date[AG_DATE_SIZE];
        ag_str moment = {date, ag_date_format(date, time)}, day;
        ag_str_split(&moment, 'T', &day);
        ag_fleet_group *group = entry->value = AG_ARENA_NEW(all->arena, ag_fleet_group, 1);
        group->key = ag_arena_str(all->arena, day);
    }
    return entry->value;
}

static void add_application(aggregation *all, const ag_listed_app *listed)
{
    const ag_log_head *head = &listed->logs[0]->head;
    ag_fleet_group app;
    ag_trend_run newest;
    const ag_fleet_query *query = all->query;
    ag_str job = listed->logs[0]->job;
    if (!ag_fleet_query_reaches(query, listed->logs[0]))
        return;
    if (job.ptr) {
        ag_map_entry *entry = ag_map_put(&all->histories, job);
        if (!entry->value)
            entry->value = AG_NEW(history);
        AG_PUSH(*(history *)entry->value, listed);
    }
    if (!ag_fleet_query_selects(query, listed->logs[0]))
        return;
    all->fleet.applications++;
    if (!summarise(all, listed, &app, &newest)) {
        all->fleet.running += ag_log_is_growing(listed->logs[0], all->query->outcomes.abandoned_before);
        return;
    }
    all->fleet.covered++;
    add_group(&all->fleet.totals, &app, all->arena);
    add_group(group_named(all, &all->teams, ag_team_of(listed->logs[0])), &app, all->arena);
    add_group(group_named(all, &all->users, head->user), &app, all->arena);
    add_group(group_named(all, &all->names, head->name), &app, all->arena);
    add_group(group_of_day(all, head->start_time), &app, all->arena);
    add_group(group_named(all, &all->jobs, job), &app, all->arena);
    if (job.ptr && (!all->newest || head->start_time > all->newest->head.start_time))
        all->newest = listed->logs[0];
}

static int compare_newest_first(const void *left, const void *right)
{
    const ag_listed_app *a = *(const ag_listed_app *const *)left, *b = *(const ag_listed_app *const *)right;
    int order = AG_COMPARE(b->logs[0]->head.start_time, a->logs[0]->head.start_time);
    return order ? order : ag_str_compare(b->id, a->id);
}

/* Returns a job's runs, oldest first, as far back as it takes to measure the latest `count` and the whole period. They
 * last until the next call. */
static ag_trend_run_list read_runs(aggregation *all, ag_str job, size_t count)
{
    history *apps = ag_map_get(&all->histories, job);
    AG_SORT(*apps, compare_newest_first);
    all->runs.count = 0;
    size_t good = 0, good_before = 0;
    int64_t from = all->query->from;
    AG_EACH (listed, *apps) {
        ag_fleet_group app;
        ag_trend_run run = {0};
        if (!summarise(all, *listed, &app, &run))
            continue;
        AG_PUSH(all->runs, run);
        good += run.is_good;
        good_before += run.is_good && (from == AG_NONE || run.start_time < from);
        if (good >= count + AG_NEIGHBOURS && good_before >= AG_NEIGHBOURS)
            break;
    }
    for (size_t i = 0; i < all->runs.count / 2; i++) {
        ag_trend_run later = all->runs.items[i];
        all->runs.items[i] = all->runs.items[all->runs.count - 1 - i];
        all->runs.items[all->runs.count - 1 - i] = later;
    }
    return (ag_trend_run_list){all->runs.items, all->runs.count};
}

static double extra_cost(const ag_regression *regression, ag_quantity quantity)
{
    AG_EACH (outlier, regression->outliers)
        if (outlier->quantity == quantity)
            return (double)(outlier->value - outlier->usual) * (double)regression->runs;
    return 0;
}

static int compare_regressions(const void *left, const void *right)
{
    const ag_regression *a = left, *b = right;
    int order = AG_COMPARE(extra_cost(b, AG_QUANTITY_CORE_TIME), extra_cost(a, AG_QUANTITY_CORE_TIME));
    order = order ? order : AG_COMPARE(extra_cost(b, AG_QUANTITY_DURATION), extra_cost(a, AG_QUANTITY_DURATION));
    return order ? order : ag_str_compare(a->job, b->job);
}

static ag_regressions find_regressions(aggregation *all)
{
    ag_regression_list found = {0};
    AG_MAP_EACH (entry, &all->jobs) {
        ag_regression regression;
        if (!entry->text.len ||
            !ag_find_regression(read_runs(all, entry->text, AG_RECENT_RUNS), all->query->from, &regression, all->arena))
            continue;
        regression.job = entry->text;
        AG_APPEND(all->arena, found, regression);
    }
    AG_SORT(found, compare_regressions);
    return (ag_regressions){(int64_t)found.count, {found.items, AG_MIN(found.count, all->query->limit)}};
}

static ag_trend *find_trend(aggregation *all)
{
    ag_trend *trend = AG_ARENA_NEW(all->arena, ag_trend, 1);
    if (!all->newest)
        return trend;
    size_t limit = all->query->limit;
    *trend = ag_compute_trend(read_runs(all, all->newest->job, limit), all->query->from, limit, all->arena);
    trend->job = all->newest->job;
    return trend;
}

static int compare_findings(const void *left, const void *right)
{
    const ag_fleet_finding *a = left, *b = right;
    int order = AG_COMPARE(b->core_hours, a->core_hours);
    order = order ? order : AG_COMPARE(b->wall_hours, a->wall_hours);
    return order ? order : AG_COMPARE(a->kind, b->kind);
}

static void keep_top_findings(ag_fleet_group *group, size_t count)
{
    AG_SORT(group->findings, compare_findings);
    group->findings.count = AG_MIN(group->findings.count, count);
    AG_EACH (finding, group->findings)
        finding->title = ag_str_of(ag_finding_title(finding->kind));
}

static double weight_of(const ag_fleet_group *group, ag_fleet_sort sort)
{
    switch (sort) {
    case AG_FLEET_BY_COST:
        return ag_charge_weight(&group->charge);
    case AG_FLEET_BY_WASTE:
        return group->hours.idle + group->hours.wasted;
    case AG_FLEET_BY_FAILURES:
        return (double)(group->failed + group->abandoned);
    case AG_FLEET_BY_COUNT:
        return (double)group->applications;
    default:
        return group->hours.held;
    }
}

typedef struct {
    double weight;
    ag_fleet_group *group;
} ranked_group;

static int compare_weights(const void *left, const void *right)
{
    const ranked_group *a = left, *b = right;
    int order = AG_COMPARE(b->weight, a->weight);
    return order ? order : ag_str_compare(a->group->key, b->group->key);
}

/* Returns the largest groups, or the latest days, and frees the map. */
static ag_fleet_groups take_top(aggregation *all, ag_map *groups)
{
    AG_VEC(ranked_group) order = {0};
    AG_MAP_EACH (entry, groups) {
        double weight = groups == &all->days ? (double)entry->id : weight_of(entry->value, all->query->sort);
        AG_PUSH(order, (ranked_group){weight, entry->value});
    }
    AG_SORT(order, compare_weights);
    ag_fleet_groups top = {(int64_t)order.count};
    order.count = AG_MIN(order.count, all->query->limit);
    AG_EACH (each, order) {
        keep_top_findings(each->group, FINDINGS_PER_GROUP);
        AG_APPEND(all->arena, top.items, *each->group);
    }
    free(order.items);
    ag_map_free(groups);
    return top;
}

ag_fleet ag_aggregate_fleet(const ag_view *view, const ag_fleet_query *query, ag_arena *arena)
{
    aggregation all = {query, arena, .fleet.is_partial = view->is_partial};
    AG_EACH (app, *view)
        add_application(&all, *app);
    keep_top_findings(&all.fleet.totals, AG_FINDING_KINDS);
    all.fleet.regressions = find_regressions(&all);
    all.fleet.trend = query->job.ptr || query->name.ptr ? find_trend(&all) : NULL;
    all.fleet.currency = ag_currency();
    all.fleet.priorities = ag_find_priorities(view, query, arena);
    all.fleet.teams = take_top(&all, &all.teams);
    all.fleet.users = take_top(&all, &all.users);
    all.fleet.jobs = take_top(&all, &all.jobs);
    all.fleet.names = take_top(&all, &all.names);
    all.fleet.days = take_top(&all, &all.days);
    AG_MAP_EACH (entry, &all.histories) {
        free(((history *)entry->value)->items);
        free(entry->value);
    }
    ag_map_free(&all.histories);
    free(all.runs.items);
    ag_arena_free(&all.scratch);
    return all.fleet;
}
