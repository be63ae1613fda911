#include "insight/views/timeline.h"

#include "base/map.h"
#include "insight/core/bins.h"
#include "insight/core/executors.h"
#include "insight/core/walk.h"
#include "store/task_measure.h"
#include "store/task_sums.h"

typedef struct {
    ag_str id, host;
    int64_t busy_time;
    ag_load load; /* Only a lane that is shown has bins. */
} lane;

typedef struct {
    const ag_app_reader *app;
    ag_key stage;
    const ag_timeline_query *query;
    ag_map lanes; /* This maps an executor's id to its lane. */
    ag_task_timeline timeline;
} builder;

static lane *lane_of(builder *d, ag_walk *walk, size_t row)
{
    void **cached = ag_walk_cache(walk, AG_TEXT_COLUMN(executor), row);
    if (*cached)
        return *cached;
    ag_arena *arena = d->app->reader->arena;
    ag_str id = ag_str_or(ag_walk_text(walk, AG_TEXT_COLUMN(executor), row), AG_STR(""));
    lane *found = ag_map_get(&d->lanes, id);
    if (!found) {
        found = AG_ARENA_NEW(arena, lane, 1);
        *found = (lane){ag_arena_str(arena, id), ag_arena_str(arena, ag_walk_text(walk, AG_TEXT_COLUMN(host), row))};
        ag_map_put(&d->lanes, found->id)->value = found;
    }
    return *cached = found;
}

/* Counts the window's tasks and finds their lanes. Returns the range in which they ran. */
static ag_range measure(builder *d)
{
    ag_range whole = {INT64_MAX, 0};
    ag_walk *walk = ag_walk_begin(d->app, d->stage);
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++)
            if (ag_walk_is_within(walk, row, d->query->window)) {
                d->timeline.task_count++;
                lane_of(d, walk, row)->busy_time += ag_walk_number(walk, AG_TIME_TAKEN, row);
                whole.from = AG_MIN(whole.from, AG_CELL(walk, launch_time, row));
                whole.to = AG_MAX(whole.to, ag_walk_number(walk, AG_END_TIME, row));
            }
    ag_walk_end(walk);
    return d->timeline.task_count ? whole : (ag_range){ag_or(d->query->window.to, 0), 0};
}

static int compare_busyness(const void *left, const void *right)
{
    const lane *a = *(lane *const *)left, *b = *(lane *const *)right;
    return a->busy_time != b->busy_time ? AG_COMPARE(b->busy_time, a->busy_time) : ag_compare_executor_ids(a, b);
}

static void select_busiest_lanes(builder *d, const ag_bins *bins)
{
    AG_VEC(lane *) lanes = {0};
    AG_MAP_EACH (entry, &d->lanes)
        AG_PUSH(lanes, entry->value);
    AG_SORT(lanes, compare_busyness);
    for (size_t i = 0; i < AG_MIN(lanes.count, (size_t)d->query->lanes); i++)
        lanes.items[i]->load = ag_load_new(bins, d->app->reader->arena);
    free(lanes.items);
}

static ag_task_bar bar_of(ag_walk *walk, size_t row, const lane *own)
{
    ag_task_bar bar = {AG_CELL(walk, id, row),
                       AG_CELL(walk, index, row),
                       AG_CELL(walk, attempt, row),
                       own->id,
                       (ag_task_status)AG_CELL(walk, status, row),
                       AG_CELL(walk, launch_time, row),
                       ag_walk_number(walk, AG_TIME_TAKEN, row)};
    ag_task_row task;
    ag_task_block_numbers(&walk->block, row, 1, &task);
    ag_add_time(&bar.time, &task, bar.duration);
    return bar;
}

static void fill_timeline(builder *d, const ag_bins *bins)
{
    ag_arena *arena = d->app->reader->arena;
    ag_task_bar_list *bars = &d->timeline.tasks;
    if (d->timeline.task_count <= d->query->bars)
        bars->items = AG_ARENA_NEW(arena, ag_task_bar, (size_t)d->timeline.task_count);
    ag_load running = ag_load_new(bins, arena), unsuccessful = ag_load_new(bins, arena);
    ag_walk *walk = ag_walk_begin(d->app, d->stage);
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            if (!ag_walk_is_within(walk, row, d->query->window))
                continue;
            int64_t start = AG_CELL(walk, launch_time, row), end = ag_walk_number(walk, AG_END_TIME, row),
                    status = AG_CELL(walk, status, row);
            lane *own = lane_of(d, walk, row);
            ag_load_add(&running, start, end, 1);
            if (status == AG_TASK_FAILED || status == AG_TASK_KILLED)
                ag_load_add(&unsuccessful, start, end, 1);
            if (own->load.bins)
                ag_load_add(&own->load, start, end, 1);
            if (bars->items && (int64_t)bars->count < d->timeline.task_count)
                bars->items[bars->count++] = bar_of(walk, row, own);
        }
    ag_walk_end(walk);
    AG_SORT(*bars, ag_compare_i64s);
    d->timeline.running = ag_load_means(&running);
    d->timeline.unsuccessful = ag_load_means(&unsuccessful);
}

ag_task_timeline ag_stage_timeline(const ag_app_reader *app, ag_key stage, const ag_timeline_query *query)
{
    builder d = {app, stage, query};
    ag_task_timeline *timeline = &d.timeline;
    ag_bins bins = ag_bins_over(query->window, measure(&d), query->bins);
    select_busiest_lanes(&d, &bins);
    fill_timeline(&d, &bins);
    AG_MAP_EACH (entry, &d.lanes) {
        lane *one = entry->value;
        if (one->load.bins)
            AG_APPEND(app->reader->arena, timeline->lanes,
                      (ag_task_lane){one->id, one->host, ag_load_means(&one->load)});
    }
    AG_SORT(timeline->lanes, ag_compare_executor_ids);
    timeline->start = bins.start;
    timeline->width = bins.width;
    timeline->executor_count = (int64_t)d.lanes.count;
    ag_map_free(&d.lanes);
    return *timeline;
}

static ag_range range_of_times(const ag_app_reader *app, ag_key stage)
{
    ag_range range = {INT64_MAX, -1};
    ag_walk *walk = ag_walk_begin(app, stage);
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            int64_t taken = ag_walk_number(walk, AG_TIME_TAKEN, row);
            range = (ag_range){AG_MIN(range.from, taken), AG_MAX(range.to, taken)};
        }
    ag_walk_end(walk);
    return range;
}

/* Picks the smallest width of 1, 2, 5, 10, 20... that fits the range into `bins` bins aligned to that width. */
static int64_t round_width(ag_range range, int64_t bins)
{
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10)
        for (int64_t factor = 1; factor <= 5; factor = factor * 5 / 2)
            if (range.to / (power * factor) - range.from / (power * factor) < bins)
                return power * factor;
    return INT64_MAX;
}

ag_histogram ag_stage_histogram(const ag_app_reader *app, ag_key stage, int64_t bins)
{
    ag_range range = range_of_times(app, stage);
    if (range.to < 0)
        return (ag_histogram){.width = 1};
    int64_t width = round_width(range, bins), first = range.from / width;
    size_t count = (size_t)(range.to / width - first + 1);
    int64_t *counts = AG_ARENA_NEW(app->reader->arena, int64_t, 3 * count);
    ag_histogram histogram = {
        first * width, width, {counts, count}, {counts + count, count}, {counts + 2 * count, count}};
    ag_walk *walk = ag_walk_begin(app, stage);
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            int64_t status = AG_CELL(walk, status, row);
            ag_i64_list list = status == AG_TASK_SUCCESS     ? histogram.succeeded
                               : ag_task_is_finished(status) ? histogram.unsuccessful
                                                             : histogram.unfinished;
            size_t bin = (size_t)(ag_walk_number(walk, AG_TIME_TAKEN, row) / width - first);
            list.items[AG_MIN(bin, count - 1)]++; /* After a failed read, the bin may be out of range. */
        }
    ag_walk_end(walk);
    return histogram;
}

ag_core_use ag_cores_over_time(const ag_app_reader *app, ag_range window, int64_t max_bins)
{
    ag_range whole = ag_application_range(app);
    ag_bins bins = ag_bins_over(window, whole, max_bins);
    ag_load held = ag_load_new(&bins, app->reader->arena), used = ag_load_new(&bins, app->reader->arena);
    ag_executor_table executors = ag_read_executors(app->reader);
    AG_EACH (executor, executors)
        ag_load_add(&held, executor->added, ag_or(executor->removed, whole.to), (double)executor->cores);
    ag_walk *walk = ag_walk_begin(app, AG_NO_KEY);
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            void **executor = ag_walk_cache(walk, AG_TEXT_COLUMN(executor), row);
            if (!*executor)
                *executor = (void *)ag_executor_by_id(executors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
            ag_load_add(&used, AG_CELL(walk, launch_time, row), ag_walk_number(walk, AG_END_TIME, row),
                        ag_task_cores(*executor));
        }
    ag_walk_end(walk);
    ag_core_use use = {bins.start, bins.width, ag_load_means(&held), ag_load_means(&used)};
    for (size_t bin = 0; bin < bins.count; bin++)
        AG_RECONCILE_CORES(executors, use.held.items[bin], use.used.items[bin]);
    return use;
}
