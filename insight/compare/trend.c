#include "insight/compare/trend.h"

#include "base/select.h"
#include "insight/compare/noise.h"

/* A run is judged by its neighbours, so that a job which grows steadily has no outliers. */
enum { NEIGHBOURS = 14, MIN_NEIGHBOURS = 4 };
enum { MIN_FOR_DRIFT = 9 }; /* With fewer runs, one outlier could decide the median of a third. */

/* An outlier is this many median absolute deviations from the median, which is 3.5 standard deviations of a normal
 * distribution; and the larger of the two is at least this multiple of the smaller. */
static const double min_deviations = 5.2, min_ratio = 1.25;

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

static void mark_outliers(ag_trend_run *run, run_refs neighbours, ag_arena *arena)
{
    for (size_t i = 0; i < AG_COUNT(metrics) && neighbours.count >= MIN_NEIGHBOURS; i++) {
        int64_t value = value_of(run, metrics[i].offset), usual = median_distance(neighbours, metrics[i].offset, 0);
        if (value == AG_NONE || usual == AG_NONE)
            continue;
        double spread = (double)median_distance(neighbours, metrics[i].offset, usual);
        ag_change change = ag_judge_total(metrics[i].quantity, usual, value);
        if (change.is_above_noise && ag_change_size(&change) > min_deviations * spread &&
            (double)AG_MAX(value, usual) >= min_ratio * (double)AG_MIN(value, usual))
            AG_APPEND(arena, run->outliers, (ag_outlier){change.quantity, change.label, change.unit, value, usual});
    }
}

/* Returns the good runs around a run, which comes after `place` of them. */
static run_refs neighbours_of(const ag_trend_run *run, run_refs good, size_t place, const ag_trend_run **buffer)
{
    size_t first = place - AG_MIN(place, (size_t)NEIGHBOURS / 2);
    first = AG_MIN(first, good.count - AG_MIN(good.count, (size_t)NEIGHBOURS + 1));
    run_refs neighbours = {buffer, 0};
    for (size_t i = first; i < good.count && neighbours.count < NEIGHBOURS; i++)
        if (good.items[i] != run)
            neighbours.items[neighbours.count++] = good.items[i];
    return neighbours;
}

static ag_change_list measure_drift(run_refs good, ag_arena *arena)
{
    ag_change_list drift = {0};
    if (good.count < MIN_FOR_DRIFT)
        return drift;
    size_t third = good.count / 3;
    run_refs early = {good.items, third}, late = {good.items + good.count - third, third};
    for (size_t i = 0; i < AG_COUNT(metrics); i++) {
        int64_t was = median_distance(early, metrics[i].offset, 0), is = median_distance(late, metrics[i].offset, 0);
        if (was != AG_NONE && is != AG_NONE)
            AG_APPEND(arena, drift, ag_judge_total(metrics[i].quantity, was, is));
    }
    return drift;
}

static int compare_starts(const void *left, const void *right)
{
    const ag_trend_run *a = left, *b = right;
    int order = AG_COMPARE(a->start_time, b->start_time);
    return order ? order : ag_str_compare(a->app_id, b->app_id);
}

ag_trend ag_compute_trend(ag_trend_run_list runs, size_t count, ag_arena *arena)
{
    AG_SORT(runs, compare_starts);
    run_refs good = {AG_ARENA_NEW(arena, const ag_trend_run *, runs.count), 0};
    AG_EACH (run, runs)
        if (ag_outcome_is_good(run->outcome))
            good.items[good.count++] = run;
    ag_trend trend = {0};
    size_t place = 0, first_shown = 0;
    for (size_t i = 0; i < runs.count; i++) {
        ag_trend_run *run = &runs.items[i];
        if (runs.count - i <= count) {
            const ag_trend_run *buffer[NEIGHBOURS];
            mark_outliers(run, neighbours_of(run, good, place, buffer), arena);
            AG_APPEND(arena, trend.runs, *run);
        }
        place += ag_outcome_is_good(run->outcome);
        if (!trend.runs.count)
            first_shown = place;
    }
    trend.drift = measure_drift((run_refs){good.items + first_shown, good.count - first_shown}, arena);
    return trend;
}
