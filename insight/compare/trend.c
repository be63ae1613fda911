#include "insight/compare/trend.h"

#include "base/select.h"
#include "insight/compare/noise.h"

/* A run is judged by its neighbours, so that a job which grows steadily has no outliers. */
enum { MIN_NEIGHBOURS = 4 };
enum { MIN_FOR_MEDIAN = 3 }; /* With fewer runs, one outlier could decide their median. */

/* An outlier is this many median absolute deviations from the median, which is 3.5 standard deviations of a normal
 * distribution; and the larger of the two is at least this multiple of the smaller. */
static const double min_deviations = 5.2, min_ratio = 1.25;

enum { COSTS = 2 }; /* Only the first metrics can make a regression. The others may explain it. */

static const struct {
    ag_quantity quantity;
    size_t offset;
} metrics[] = {
    {AG_QUANTITY_DURATION, offsetof(ag_trend_run, duration)},
    {AG_QUANTITY_CORE_TIME, offsetof(ag_trend_run, core_time)},
    {AG_QUANTITY_INPUT, offsetof(ag_trend_run, input_bytes)},
    {AG_QUANTITY_SHUFFLE_WRITE, offsetof(ag_trend_run, shuffle_bytes)},
    {AG_QUANTITY_DISK_SPILL, offsetof(ag_trend_run, disk_spilled)},
};

typedef struct {
    const ag_trend_run **items;
    size_t count;
} run_refs;

static int64_t value_of(const ag_trend_run *run, size_t offset)
{
    int64_t value = *(const int64_t *)((const char *)run + offset);
    return value == AG_NONE ? value : AG_MAX(value, 0);
}

/* Returns the median distance of the values from `centre`. With a centre of 0, that is their median.
 * Returns AG_NONE if no run has the value. */
static int64_t median_distance(run_refs runs, size_t offset, int64_t centre)
{
    int64_t *distances = ag_alloc(runs.count * sizeof *distances), median = AG_NONE;
    size_t count = 0;
    for (size_t i = 0; i < runs.count; i++)
        if (value_of(runs.items[i], offset) != AG_NONE)
            distances[count++] = llabs(value_of(runs.items[i], offset) - centre);
    if (count)
        ag_select(distances, count, &(size_t){count / 2}, 1, &median);
    free(distances);
    return median;
}

/* Returns whether the run is an outlier by one of the metrics, and if so fills in its figures. */
static bool stands_out(const ag_trend_run *run, size_t metric, run_refs usual_runs, ag_outlier *outlier)
{
    size_t offset = metrics[metric].offset;
    int64_t value = value_of(run, offset), usual = median_distance(usual_runs, offset, 0);
    if (value == AG_NONE || usual == AG_NONE)
        return false;
    ag_change change = ag_judge_total(metrics[metric].quantity, usual, value);
    *outlier = (ag_outlier){change.quantity, change.label, change.unit, value, usual};
    return change.is_above_noise && (double)AG_MAX(value, usual) >= min_ratio * (double)AG_MIN(value, usual) &&
           ag_change_size(&change) > min_deviations * (double)median_distance(usual_runs, offset, usual);
}

static ag_outlier_list list_outliers(const ag_trend_run *run, run_refs usual_runs, ag_arena *arena)
{
    ag_outlier_list outliers = {0};
    ag_outlier outlier;
    for (size_t i = 0; i < AG_COUNT(metrics) && usual_runs.count >= MIN_NEIGHBOURS; i++)
        if (stands_out(run, i, usual_runs, &outlier))
            AG_APPEND(arena, outliers, outlier);
    return outliers;
}

/* Returns the good runs around a run, which comes after `place` of them. */
static run_refs neighbours_of(const ag_trend_run *run, run_refs good, size_t place, const ag_trend_run **buffer)
{
    size_t first = place - AG_MIN(place, (size_t)AG_NEIGHBOURS / 2);
    first = AG_MIN(first, good.count - AG_MIN(good.count, (size_t)AG_NEIGHBOURS + 1));
    run_refs neighbours = {buffer, 0};
    for (size_t i = first; i < good.count && neighbours.count < AG_NEIGHBOURS; i++)
        if (good.items[i] != run)
            neighbours.items[neighbours.count++] = good.items[i];
    return neighbours;
}

/* The caller frees the items. */
static run_refs good_runs(ag_trend_run_list runs)
{
    run_refs good = {ag_alloc((runs.count + 1) * sizeof(void *)), 0};
    AG_EACH (run, runs)
        if (run->is_good)
            good.items[good.count++] = run;
    return good;
}

static size_t count_before(run_refs good, int64_t time)
{
    size_t count = 0;
    while (count < good.count && good.items[count]->start_time < time)
        count++;
    return count;
}

/* Returns the runs just before a place. */
static run_refs runs_before(run_refs good, size_t place, size_t count)
{
    count = AG_MIN(count, place);
    return (run_refs){good.items + place - count, count};
}

/* A change at the start of the period shows only against the runs before it. */
static ag_change_list measure_drift(run_refs good, size_t before_period, size_t unshown, ag_arena *arena)
{
    ag_change_list drift = {0};
    size_t shown = good.count - unshown, third = shown / 3;
    run_refs early = {good.items + unshown, third};
    if (before_period >= MIN_NEIGHBOURS && shown >= MIN_FOR_MEDIAN)
        early = runs_before(good, before_period, AG_NEIGHBOURS);
    run_refs late = runs_before(good, good.count, AG_MAX(third, (size_t)MIN_FOR_MEDIAN));
    for (size_t i = 0; i < AG_COUNT(metrics) && early.count >= MIN_FOR_MEDIAN; i++) {
        int64_t was = median_distance(early, metrics[i].offset, 0), is = median_distance(late, metrics[i].offset, 0);
        if (was != AG_NONE && is != AG_NONE)
            AG_APPEND(arena, drift, ag_judge_total(metrics[i].quantity, was, is));
    }
    return drift;
}

ag_trend ag_compute_trend(ag_trend_run_list runs, int64_t from, size_t count, ag_arena *arena)
{
    run_refs good = good_runs(runs);
    ag_trend trend = {0};
    size_t place = 0, unshown = 0;
    for (size_t i = 0; i < runs.count; i++) {
        ag_trend_run *run = &runs.items[i];
        if (runs.count - i <= count && run->start_time >= from) {
            const ag_trend_run *buffer[AG_NEIGHBOURS];
            run->outliers = list_outliers(run, neighbours_of(run, good, place, buffer), arena);
            AG_APPEND(arena, trend.runs, *run);
        }
        place += run->is_good;
        if (!trend.runs.count)
            unshown = place;
    }
    trend.drift = measure_drift(good, count_before(good, from), unshown, arena);
    free(good.items);
    return trend;
}

static bool costs_more(const ag_trend_run *run, run_refs usual_runs)
{
    ag_outlier outlier;
    for (size_t i = 0; i < COSTS && usual_runs.count >= MIN_NEIGHBOURS; i++)
        if (stands_out(run, i, usual_runs, &outlier) && outlier.value > outlier.usual)
            return true;
    return false;
}

/* What is usual is taken from before the period, or else from before the recent runs, or else from just before the
 * latest. So a period can only add regressions. */
bool ag_find_regression(ag_trend_run_list runs, int64_t from, ag_regression *regression, ag_arena *arena)
{
    run_refs good = good_runs(runs);
    size_t before_period = count_before(good, from), count = 0;
    size_t before_recent = AG_MAX(good.count, (size_t)(AG_RECENT_RUNS + MIN_NEIGHBOURS)) - AG_RECENT_RUNS;
    size_t places[] = {before_period, before_recent, good.count - 1};
    for (size_t i = 0; i < AG_COUNT(places) && before_period < good.count && !count; i++) {
        run_refs usual_runs = runs_before(good, AG_MIN(places[i], good.count - 1), AG_NEIGHBOURS);
        while (count < good.count && costs_more(good.items[good.count - 1 - count], usual_runs))
            count++;
        const ag_trend_run *latest = good.items[good.count - 1];
        if (count)
            *regression = (ag_regression){.app_id = latest->app_id,
                                          .attempt_id = latest->attempt_id,
                                          .runs = (int64_t)count,
                                          .since = good.items[good.count - count]->start_time,
                                          .outliers = list_outliers(latest, usual_runs, arena)};
    }
    free(good.items);
    return count;
}
