#include "insight/findings/task_sample.h"

#include "base/map.h"
#include "base/select.h"
#include "insight/core/walk.h"
#include "store/task_measure.h"

typedef struct {
    int32_t index;
    int64_t cold_tasks_left;
} worker;

static worker *worker_of(ag_walk *walk, size_t row, const ag_run_stats *stats, ag_map *workers, ag_arena *arena)
{
    void **cached = ag_walk_cache(walk, AG_TEXT_COLUMN(executor), row);
    if (*cached)
        return *cached;
    const ag_executor_info *executor =
        ag_executor_by_id(stats->executors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
    int32_t index = (int32_t)(executor ? (size_t)(executor - stats->executors.items) : stats->executors.count);
    ag_map_entry *entry = ag_map_put_id(workers, index);
    if (!entry->value) {
        entry->value = AG_ARENA_NEW(arena, worker, 1);
        *(worker *)entry->value = (worker){index, executor && executor->cores > 0
                                                      ? (int64_t)((double)executor->cores / stats->task_cores + 1e-6)
                                                      : INT64_MAX};
    }
    return *cached = entry->value;
}

static int64_t run_time_of(ag_walk *walk, size_t row)
{
    return AG_MAX(AG_CELL(walk, metrics.run_time, row), 0);
}

static int64_t load_of(ag_walk *walk, size_t row, ag_load_kind load)
{
    if (load == AG_BYTES_READ)
        return AG_CELL(walk, metrics.input.bytes, row) + AG_CELL(walk, metrics.read.local_bytes, row) +
               AG_CELL(walk, metrics.read.remote_bytes, row);
    if (load == AG_RECORDS_READ)
        return AG_CELL(walk, metrics.input.records, row) + AG_CELL(walk, metrics.read.records, row);
    return AG_CELL(walk, metrics.output.records, row) + AG_CELL(walk, metrics.write.records, row);
}

static ag_sampled_task task_in(ag_walk *walk, size_t row, worker *own)
{
    bool is_running = !ag_task_is_finished(AG_CELL(walk, status, row));
    ag_sampled_task task = {
        .id = AG_CELL(walk, id, row),
        .end = ag_walk_number(walk, AG_END_TIME, row),
        .time = is_running ? ag_walk_number(walk, AG_TIME_TAKEN, row) : run_time_of(walk, row),
        .executor = own->index,
        .is_running = is_running,
        .is_cold = own->cold_tasks_left-- > 0,
    };
    for (ag_load_kind load = 0; load < AG_LOADS; load++)
        task.loads[load] = load_of(walk, row, load);
    return task;
}

/* Finds the medians of some of the loads, of which AG_LOADS stands for the time. Each is the lower median, so that the
 * slower of two tasks can stand out. */
static bool find_medians(const ag_run_stats *stats, const ag_stage_stats *stage, ag_load_kind first, ag_load_kind last,
                         ag_sampled_task *median)
{
    AG_VEC(int64_t) values[AG_LOADS + 1] = {0};
    ag_walk *walk = ag_walk_begin(stats->app, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++)
            for (ag_load_kind load = first; load <= last && AG_CELL(walk, status, row) == AG_TASK_SUCCESS; load++)
                AG_PUSH(values[load], load < AG_LOADS ? load_of(walk, row, load) : run_time_of(walk, row));
    ag_walk_end(walk);
    size_t count = values[first].count;
    for (ag_load_kind load = first; load <= last && count; load++) {
        ag_select(values[load].items, count, &(size_t){(count - 1) / 2}, 1,
                  load < AG_LOADS ? &median->loads[load] : &median->time);
        free(values[load].items);
    }
    return count;
}

/* A large stage is read once for each median, so that only one number of each task is held. */
bool ag_median_task(const ag_run_stats *stats, const ag_stage_stats *stage, ag_sampled_task *median)
{
    enum { MAX_TASKS_IN_ONE_PASS = 100000 };
    if (stage->succeeded <= MAX_TASKS_IN_ONE_PASS)
        return find_medians(stats, stage, 0, AG_LOADS, median);
    bool is_found = true;
    for (ag_load_kind load = 0; is_found && load <= AG_LOADS; load++)
        is_found = find_medians(stats, stage, load, load, median);
    return is_found;
}

void ag_sample_tasks(const ag_run_stats *stats, const ag_stage_stats *stage, ag_task_visit *visit, void *context)
{
    ag_map workers = {0};
    ag_arena arena = {0};
    ag_walk *walk = ag_walk_begin(stats->app, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            int64_t status = AG_CELL(walk, status, row);
            if (status != AG_TASK_SUCCESS && (!stage->is_active || ag_task_is_finished(status)))
                continue;
            ag_sampled_task task = task_in(walk, row, worker_of(walk, row, stats, &workers, &arena));
            visit(context, &task);
        }
    ag_walk_end(walk);
    ag_map_free(&workers);
    ag_arena_free(&arena);
}
