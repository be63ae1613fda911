/* Finds cores that were held without work: while only the driver ran, or beside stages that did not need them. */
#include "insight/core/mode.h"
#include "insight/core/overview.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"

#define ALLOCATION "spark.dynamicAllocation."

typedef struct {
    ag_range longest;
    double longest_time;
    int64_t count;
    ag_cost cost;
} gaps;

static void add_gap(gaps *all, const ag_run_stats *stats, const ag_curve *working, ag_range gap)
{
    double time = ag_curve_area(working, gap);
    if (time < ag_threshold.short_gap)
        return;
    all->count++;
    all->cost = ag_cost_sum(all->cost, ag_cost_of_driver_time(stats, gap, time));
    if (time > all->longest_time) {
        all->longest = gap;
        all->longest_time = time;
    }
}

/* Makes a curve that is 1 while the driver is known to have had something to do. Between its queries a shell or a
 * server waits for its users, and a stream for its trigger. */
static ag_curve working_times(const ag_run_stats *stats)
{
    ag_curve working = {0};
    if (ag_app_mode_of(stats->app) == AG_MODE_BATCH && !ag_read_contents(stats->app).has_streaming)
        ag_curve_add(&working, stats->span, 1);
    else
        AG_EACH (query, stats->queries)
            ag_curve_add(&working, query->span, 1);
    ag_curve_finish(&working, 1);
    return working;
}

static gaps find_gaps(const ag_run_stats *stats)
{
    ag_curve covered = {0}, working = working_times(stats);
    AG_EACH (stage, stats->stages)
        ag_curve_add(&covered, stage->span, 1);
    for (size_t i = 1; i < stats->unknown.count; i++) {
        const ag_curve_point *point = &stats->unknown.items[i];
        ag_curve_add(&covered, (ag_range){point[-1].time, point->time}, point[-1].level);
    }
    ag_curve_finish(&covered, 1);

    gaps all = {0};
    int64_t since = stats->span.from + (int64_t)ag_threshold.start_up;
    bool is_in_gap = true;
    AG_EACH (point, covered) {
        if (is_in_gap && point->time > since)
            add_gap(&all, stats, &working, (ag_range){since, point->time});
        since = point->time;
        is_in_gap = !point->level;
    }
    if (stats->span.to > since)
        add_gap(&all, stats, &working, (ag_range){since, stats->span.to});
    free(covered.items);
    free(working.items);
    return all;
}

/* Finds the query that was open for most of the gap, if any was. */
static const ag_query_stats *query_during(const ag_run_stats *stats, ag_range gap, double time)
{
    AG_EACH (query, stats->queries)
        if (ag_length((ag_range){AG_MAX(query->span.from, gap.from), AG_MIN(query->span.to, gap.to)}) > time / 2)
            return query;
    return NULL;
}

static const char *place_of_gap(ag_draft *draft, const ag_stage_stats *before, const ag_stage_stats *after)
{
    if (before && after)
        return ag_arena_printf(draft->arena, "between %s and %s", ag_stage_label(draft, before),
                               ag_stage_label(draft, after))
            .ptr;
    if (before || after)
        return ag_arena_printf(draft->arena, "%s %s", before ? "after" : "before",
                               ag_stage_label(draft, before ? before : after))
            .ptr;
    return "without any job";
}

static void describe_gaps(ag_draft *draft, const ag_run_stats *stats, const gaps *all)
{
    const ag_stage_stats *before = NULL, *after = NULL;
    AG_EACH (stage, stats->stages) {
        before = stage->span.to == all->longest.from ? stage : before;
        after = !after && stage->span.from == all->longest.to ? stage : after;
    }
    const char *place = place_of_gap(draft, before, after);
    const char *total = ag_add_figure(draft, "time without a stage", all->cost.wall, AG_UNIT_MILLIS);
    const char *share = ag_add_figure(draft, "of the duration", all->cost.wall / ag_length(stats->span), AG_UNIT_SHARE);
    const char *count = ag_add_count(draft, "gaps", (double)all->count, "gap");
    const char *longest = ag_add_figure(draft, "longest gap", all->longest_time, AG_UNIT_MILLIS);
    const char *aside = before ? "" : " (beyond a usual start-up)";
    if (all->count == 1)
        AG_DESCRIBE(draft, "No stage ran for %s %s%s, which is %s of the application.", total, place, aside, share);
    else
        AG_DESCRIBE(draft, "No stage ran for %s in %s, which is %s of the application; the longest is %s %s%s.", total,
                    count, share, longest, place, aside);
    const ag_query_stats *query = query_during(stats, all->longest, all->longest_time);
    if (query)
        AG_ADVISE(draft,
                  "The driver was inside query %" PRId64 ", so it was planning, listing files, building a broadcast or "
                  "committing output. Its log for that time says which; fewer files and partitions help with most.",
                  query->id);
    else
        AG_ADVISE(draft,
                  "Look at what the program does %s. Move work on collected rows to the executors; if it waits for "
                  "something, %sstop Spark sooner.",
                  place,
                  stats->is_local || ag_setting_is(stats, ALLOCATION "enabled", "true")
                      ? ""
                      : "release them with " ALLOCATION "enabled, or ");
    if (before)
        ag_link_stage(draft, before, AG_NONE);
    if (after)
        ag_link_stage(draft, after, AG_NONE);
    if (query)
        ag_link_query(draft, query->id);
}

static void check_gaps(ag_report *report)
{
    gaps all = find_gaps(report->stats);
    bool is_long = all.longest_time >= ag_threshold.long_gap || all.cost.wall >= ag_threshold.all_gaps;
    if (!is_long || all.cost.wall < ag_threshold.gap_share * ag_length(report->stats->span))
        return;
    ag_draft *draft = ag_report_add(report, AG_FINDING_DRIVER_GAPS, 0, all.cost);
    draft->finding.cost.occurrences = all.count;
    describe_gaps(draft, report->stats, &all);
}

/* Links the executor that held the most core time without using it. */
static void link_idlest(ag_draft *draft, const ag_run_stats *stats)
{
    double max_idle = 0;
    ag_str idlest = AG_NO_STR;
    ag_scan *scan = ag_scan_begin(stats->app->reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING);
    for (ag_executor one; ag_scan_next(scan, &one);) {
        double lifetime = ag_length((ag_range){one.add_time, ag_or(one.remove_time, stats->span.to)});
        double idle = lifetime * (double)one.max_tasks - (double)one.total_duration;
        if (idle > max_idle) {
            max_idle = idle;
            idlest = ag_arena_str(draft->arena, one.id);
        }
    }
    ag_scan_end(scan);
    if (idlest.ptr)
        ag_link_executor(draft, idlest);
}

static double executors_for(const ag_run_stats *stats, double cores)
{
    int64_t each = 1;
    AG_EACH (executor, stats->executors)
        each = AG_MAX(each, executor->cores);
    return ceil(cores / (double)each);
}

static void advise_releasing(ag_draft *draft, double enough)
{
    const ag_run_stats *stats = draft->stats;
    double wanted = executors_for(stats, enough);
    ag_str timeout = ag_setting_in(stats, AG_NONE, ALLOCATION "executorIdleTimeout").value;
    if ((double)ag_parse_id(ag_setting_in(stats, AG_NONE, ALLOCATION "minExecutors").value) > wanted)
        AG_ADVISE(draft, "Dynamic allocation may not go low enough. Set %s.",
                  ag_propose_setting(draft, AG_NONE, ALLOCATION "minExecutors", "%.0f", wanted));
    else
        AG_ADVISE(
            draft,
            "Dynamic allocation keeps an executor until it has been idle for %s%s, and one with cached or shuffle "
            "data for good unless "
            "its cachedExecutorIdleTimeout and shuffleTracking.timeout are set. Shorten these, or lower its "
            "maxExecutors.",
            ag_short_name(draft, timeout), ag_parse_id(timeout) == AG_NONE ? "" : "s");
}

/* A standalone master hands out cores, and the other cluster managers executors. Databricks sizes the cluster itself.
 */
static void advise_fewer_cores(ag_draft *draft, double enough)
{
    const ag_run_stats *stats = draft->stats;
    ag_str master = ag_map_value(stats->settings, "spark.master");
    const char *cores = ag_add_count(draft, "cores that would do", enough, "core");
    bool is_standalone = ag_str_starts(master, "spark:") || ag_str_starts(master, "local-cluster");
    double wanted = executors_for(stats, enough), each = enough / wanted;
    if (ag_is_databricks(stats->settings))
        AG_ADVISE(draft, "Give the cluster about %s, or let it scale by itself.", cores);
    else if (is_standalone && !ag_map_value(stats->settings, "spark.executor.cores").ptr)
        AG_ADVISE(draft, "Ask for about %s: set %s.", cores,
                  ag_propose_setting(draft, AG_NONE, "spark.cores.max", "%.0f", enough));
    else if (wanted >= executors_for(stats, stats->max_cores))
        AG_ADVISE(draft, "Ask for about %s: set %s.", cores,
                  ag_propose_setting(draft, AG_NONE, "spark.executor.cores", "%.0f", ceil(each)));
    else if (is_standalone)
        AG_ADVISE(draft, "Ask for about %s: set %s.", cores,
                  ag_propose_setting(draft, AG_NONE, "spark.cores.max", "%.0f",
                                     wanted * stats->max_cores / executors_for(stats, stats->max_cores)));
    else
        AG_ADVISE(draft, "Ask for about %s: set %s.", cores,
                  ag_propose_setting(draft, AG_NONE, "spark.executor.instances", "%.0f", wanted));
}

/* The curve's levels are 0 and 1. */
static double held_during(const ag_run_stats *stats, const ag_curve *times)
{
    double held = 0;
    for (size_t i = 1; i < times->count; i++) {
        const ag_curve_point *point = &times->items[i];
        held += point[-1].level * ag_curve_area(&stats->held, (ag_range){point[-1].time, point->time});
    }
    return held;
}

/* Cores are not known to have been idle where the log lacks stages, or tasks of a stage that succeeded. */
static double held_unseen(const ag_run_stats *stats)
{
    ag_curve lacking = {0};
    AG_EACH (stage, stats->stages)
        if (!stage->is_active && !stage->is_stopped && !stage->attempt &&
            (double)(stage->succeeded + stage->running) < ag_threshold.logged_tasks * (double)stage->tasks)
            ag_curve_add(&lacking, stage->span, 1);
    ag_curve_finish(&lacking, 1);
    double held = held_during(stats, &stats->unknown) + held_during(stats, &lacking);
    free(lacking.items);
    return held;
}

/* Whether tasks kept most cores busy while there were any. Fewer cores would then make every stage slower. A stream
 * has that time to spare before its next trigger. */
static bool works_in_bursts(const ag_run_stats *stats, double used)
{
    if (ag_read_contents(stats->app).has_streaming)
        return false;
    ag_curve working = {0};
    AG_EACH (stage, stats->stages)
        ag_curve_add(&working, ag_working_span(stage), 1);
    ag_curve_finish(&working, 1);
    double held = held_during(stats, &working);
    free(working.items);
    return used >= (1 - ag_threshold.idle_share) * held;
}

static void check_idle_executors(ag_report *report)
{
    static const ag_finding_kind explanations[] = {
        AG_FINDING_DATA_SKEW,       AG_FINDING_STRAGGLERS, AG_FINDING_DRIVER_GAPS,        AG_FINDING_TOO_FEW_PARTITIONS,
        AG_FINDING_LARGE_BROADCAST, AG_FINDING_HUNG_TASK,  AG_FINDING_NARROW_REPARTITION, AG_FINDING_GLOBAL_WINDOW};
    const ag_run_stats *stats = report->stats;
    double held = (double)report->cores.held, used = (double)report->cores.used, idle = held - used;
    for (size_t i = 0; i < AG_COUNT(explanations); i++)
        idle -= (double)ag_report_total(report, explanations[i]).core_time;
    idle -= held_unseen(stats);
    double duration = ag_length(stats->span);
    if (idle <= 0 || idle < ag_threshold.idle_share * held || idle / held * duration < ag_threshold.idle_time)
        return;
    ag_draft *draft = ag_report_add(report, AG_FINDING_IDLE_EXECUTORS, 0, (ag_cost){0, idle});
    const char *mean_held = ag_add_figure(draft, "mean cores held", held / duration, AG_UNIT_COUNT);
    const char *mean_used = ag_add_figure(draft, "mean cores in use", used / duration, AG_UNIT_COUNT);
    const char *share = ag_add_figure(draft, "of the core time idle", 1 - used / held, AG_UNIT_SHARE);
    AG_DESCRIBE(draft, "Executors held %s cores on average and tasks used %s, so %s of the core time was idle.",
                mean_held, mean_used, share);
    double enough = fmax(ceil(2 * used / duration), 1);
    if (ag_setting_is(stats, ALLOCATION "enabled", "true"))
        advise_releasing(draft, enough);
    else if (!ag_is_databricks(stats->settings) && (enough >= held / duration || works_in_bursts(stats, used)))
        AG_ADVISE(draft, "Stop Spark sooner, or set %s.",
                  ag_propose_setting(draft, AG_NONE, ALLOCATION "enabled", "true"));
    else
        advise_fewer_cores(draft, enough);
    link_idlest(draft, stats);
}

void ag_find_idleness(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    if (!stats->knows_core_time)
        return;
    check_gaps(report);
    if (!stats->is_local) /* Local mode has no executors to give back. */
        check_idle_executors(report);
}
