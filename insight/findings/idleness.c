/* Cores that were held without work: while only the driver ran, or beside stages that did not need them. */
#include "insight/core/overview.h"
#include "insight/findings/rules.h"

typedef struct {
    ag_range longest;
    double longest_time;
    int64_t count;
    ag_cost cost;
} gaps;

/* `working` is 1 while the driver had something to do, or NULL if that was always. */
static void add_gap(gaps *all, const ag_outline *outline, const ag_curve *working, ag_range gap)
{
    double time = working ? ag_curve_area(working, gap) : ag_length(gap);
    if (time < ag_threshold.short_gap)
        return;
    all->count++;
    all->cost = ag_cost_sum(all->cost, (ag_cost){time, time * ag_curve_mean(&outline->held, gap)});
    if (time > all->longest_time) {
        all->longest = gap;
        all->longest_time = time;
    }
}

/* Between its queries a server waits for clients, and a stream for its trigger. */
static gaps find_gaps(const ag_outline *outline, bool is_waiting)
{
    ag_curve stages = {0}, queries = {0};
    AG_EACH (stage, outline->stages)
        ag_curve_add(&stages, stage->span, 1);
    ag_curve_seal(&stages, 1);
    for (size_t i = 0; is_waiting && i < outline->queries.count; i++)
        ag_curve_add(&queries, outline->queries.items[i].span, 1);
    ag_curve_seal(&queries, 1);

    gaps all = {0};
    const ag_curve *working = is_waiting ? &queries : NULL;
    int64_t since = outline->span.from + (int64_t)ag_threshold.start_up;
    bool is_in_gap = true;
    AG_EACH (point, stages) {
        if (is_in_gap && point->time > since)
            add_gap(&all, outline, working, (ag_range){since, point->time});
        since = point->time;
        is_in_gap = !point->level;
    }
    if (outline->span.to > since)
        add_gap(&all, outline, working, (ag_range){since, outline->span.to});
    free(stages.items);
    free(queries.items);
    return all;
}

/* The query that was open for most of the gap, or NULL. */
static const ag_query_outline *query_during(const ag_outline *outline, ag_range gap, double time)
{
    AG_EACH (query, outline->queries)
        if (ag_length((ag_range){AG_MAX(query->span.from, gap.from), AG_MIN(query->span.to, gap.to)}) > time / 2)
            return query;
    return NULL;
}

static const char *place_of_gap(ag_fault *fault, const ag_stage_outline *before, const ag_stage_outline *after)
{
    if (before && after)
        return ag_arena_printf(fault->arena, "between %s and %s", ag_stage_label(fault, before),
                               ag_stage_label(fault, after))
            .ptr;
    if (before || after)
        return ag_arena_printf(fault->arena, "%s %s", before ? "after" : "before",
                               ag_stage_label(fault, before ? before : after))
            .ptr;
    return "without any job";
}

static void word_gaps(ag_fault *fault, const ag_outline *outline, const gaps *all)
{
    const ag_stage_outline *before = NULL, *after = NULL;
    AG_EACH (stage, outline->stages) {
        before = stage->span.to == all->longest.from ? stage : before;
        after = !after && stage->span.from == all->longest.to ? stage : after;
    }
    const char *place = place_of_gap(fault, before, after);
    const char *total = ag_figure_of(fault, "time without a stage", all->cost.wall, AG_UNIT_MILLIS);
    const char *share =
        ag_figure_of(fault, "of the duration", all->cost.wall / ag_length(outline->span), AG_UNIT_SHARE);
    const char *count = ag_count_of(fault, "gaps", (double)all->count, "gap");
    const char *longest = ag_figure_of(fault, "longest gap", all->longest_time, AG_UNIT_MILLIS);
    const char *aside = before ? "" : " (beyond a usual start-up)";
    if (all->count == 1)
        AG_STATE(fault, "No stage ran for %s %s%s, which is %s of the application.", total, place, aside, share);
    else
        AG_STATE(fault, "No stage ran for %s in %s, which is %s of the application; the longest is %s %s%s.", total,
                 count, share, longest, place, aside);
    const ag_query_outline *query = query_during(outline, all->longest, all->longest_time);
    if (query)
        AG_ADVISE(fault,
                  "The driver was inside query %" PRId64 ", so it was planning, listing files, building a broadcast or "
                  "committing output. Its log for that time says which; fewer files and partitions help with most.",
                  query->id);
    else
        AG_ADVISE(fault,
                  "Look at what the program does %s. Move work on collected rows to the executors; if it "
                  "waits for something, release them with spark.dynamicAllocation.enabled, or stop Spark sooner.",
                  place);
    if (before)
        ag_link_stage(fault, before, AG_NONE);
    if (after)
        ag_link_stage(fault, after, AG_NONE);
    if (query)
        ag_link_query(fault, query->id);
}

static void check_gaps(ag_report *report, bool is_waiting)
{
    gaps all = find_gaps(report->outline, is_waiting);
    bool is_long = all.longest_time >= ag_threshold.long_gap || all.cost.wall >= ag_threshold.all_gaps;
    if (!is_long || all.cost.wall < ag_threshold.gap_share * ag_length(report->outline->span))
        return;
    ag_fault *fault = ag_report_add(report, AG_FINDING_DRIVER_GAPS, 0, all.cost);
    fault->finding.cost.occurrences = all.count;
    word_gaps(fault, report->outline, &all);
}

/* The executor that held the most core time without using it. */
static void link_idlest(ag_fault *fault, const ag_outline *outline)
{
    double most = 0;
    ag_str idlest = AG_NO_STR;
    ag_scan *scan = ag_scan_begin(outline->app->reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING);
    for (ag_executor one; ag_scan_next(scan, &one);) {
        double life = ag_length((ag_range){one.add_time, ag_or(one.remove_time, outline->span.to)});
        double idle = life * (double)one.max_tasks - (double)one.total_duration;
        if (idle > most) {
            most = idle;
            idlest = ag_arena_str(fault->arena, one.id);
        }
    }
    ag_scan_end(scan);
    if (idlest.ptr)
        ag_link_executor(fault, idlest);
}

static void check_idle_executors(ag_report *report)
{
    static const ag_finding_kind explanations[] = {AG_FINDING_DATA_SKEW, AG_FINDING_STRAGGLERS, AG_FINDING_DRIVER_GAPS,
                                                   AG_FINDING_TOO_FEW_PARTITIONS, AG_FINDING_LARGE_BROADCAST};
    const ag_outline *outline = report->outline;
    double held = (double)report->cores.held, used = (double)report->cores.used, idle = held - used;
    for (size_t i = 0; i < AG_COUNT(explanations); i++)
        idle -= (double)ag_report_total(report, explanations[i]).core_time;
    double duration = ag_length(outline->span);
    if (idle <= 0 || idle < ag_threshold.idle_share * held || idle / held * duration < ag_threshold.idle_time)
        return;
    ag_fault *fault = ag_report_add(report, AG_FINDING_IDLE_EXECUTORS, 0, (ag_cost){0, idle});
    const char *mean_held = ag_figure_of(fault, "mean cores held", held / duration, AG_UNIT_COUNT);
    const char *mean_used = ag_figure_of(fault, "mean cores in use", used / duration, AG_UNIT_COUNT);
    const char *share = ag_figure_of(fault, "of the core time idle", 1 - used / held, AG_UNIT_SHARE);
    AG_STATE(fault, "Executors held %s cores on average and tasks used %s, so %s of the core time was idle.", mean_held,
             mean_used, share);
    double enough = fmax(ceil(2 * used / duration), 1);
    if (ag_setting_is(outline, "spark.dynamicAllocation.enabled", "true"))
        AG_ADVISE(fault,
                  "Let executors go sooner: lower spark.dynamicAllocation.minExecutors and its executorIdleTimeout, "
                  "and set its cachedExecutorIdleTimeout and shuffleTracking.timeout, which are endless by default.");
    else
        AG_ADVISE(fault,
                  "Set spark.dynamicAllocation.enabled, or ask for about %s through spark.executor.instances or "
                  "spark.cores.max.",
                  ag_count_of(fault, "cores that would do", enough, "core"));
    link_idlest(fault, outline);
}

void ag_find_idleness(ag_report *report)
{
    const ag_outline *outline = report->outline;
    if (outline->missing_stages > ag_threshold.missing_stages)
        return;
    ag_contents contents = ag_read_contents(outline->app);
    check_gaps(report, contents.has_connect || contents.has_thrift || contents.has_streaming);
    if (!outline->is_local) /* which has no executors to give back */
        check_idle_executors(report);
}
