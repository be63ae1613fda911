#include "insight/core/task_totals.h"

#include "base/clock.h"
#include "base/map.h"
#include "errors/pattern.h"
#include "insight/core/walk.h"

enum { MAX_ERRORS_SHOWN = 10, MAX_ERRORS_COUNTED = 1000 };

typedef struct {
    ag_walk *walk;
    ag_arena *arena;
    ag_map executors, localities, errors; /* Each maps a text to its record. */
    ag_buf key;
} groups;

void ag_add_work(ag_work *sum, const ag_work *more)
{
    for (size_t i = 0; i < sizeof *sum / sizeof(int64_t); i++)
        ((int64_t *)sum)[i] += ((const int64_t *)more)[i];
}

/* Finds or adds the record for the row's text. The record's first member is that text. */
static void *group_of(groups *all, ag_map *map, int column, size_t row, size_t size)
{
    void **cached = ag_walk_cache(all->walk, column, row);
    if (*cached)
        return *cached;
    ag_map_entry *entry = ag_map_put(map, ag_str_or(ag_walk_text(all->walk, column, row), AG_STR("")));
    if (!entry->value) {
        entry->value = ag_arena_alloc(all->arena, size);
        *(ag_str *)entry->value = entry->text = ag_arena_str(all->arena, entry->text);
    }
    return *cached = entry->value;
}

/* Returns NULL for a new error once MAX_ERRORS_COUNTED are known. */
static ag_task_error *error_of(groups *all, size_t row)
{
    void **cached = ag_walk_cache(all->walk, AG_TEXT_COLUMN(error), row);
    if (*cached)
        return *cached;
    ag_error_text error = ag_read_error(ag_walk_text(all->walk, AG_TEXT_COLUMN(error), row));
    ag_str key = ag_error_key(&error, ag_kind_of(&error), &all->key);
    *cached = ag_map_get(&all->errors, key);
    if (!*cached && all->errors.count < MAX_ERRORS_COUNTED)
        *cached = ag_map_put(&all->errors, ag_arena_str(all->arena, key))->value =
            AG_ARENA_NEW(all->arena, ag_task_error, 1);
    return *cached;
}

static void count_error(groups *all, size_t row)
{
    ag_walk *walk = all->walk;
    ag_task_error *error = error_of(all, row);
    int64_t id = AG_CELL(walk, id, row);
    if (error && (!error->count++ || id < error->first.task))
        error->first = (ag_task_place){walk->block.stage, walk->block.attempt, id};
}

/* Leaves CPU time in nanoseconds. */
static void add_row(ag_walk *walk, size_t row, ag_work *work)
{
    int64_t status = AG_CELL(walk, status, row);
    work->tasks.running += status == AG_TASK_RUNNING || status == AG_TASK_GET_RESULT;
    work->tasks.succeeded += status == AG_TASK_SUCCESS;
    work->tasks.failed += status == AG_TASK_FAILED;
    work->tasks.killed += status == AG_TASK_KILLED;
    work->task_time += ag_walk_number(walk, AG_TIME_TAKEN, row);
    work->cpu_time += AG_CELL(walk, metrics.cpu_time, row);
    work->gc_time += AG_CELL(walk, metrics.gc_time, row);
    work->input_bytes += AG_CELL(walk, metrics.input.bytes, row);
    work->input_records += AG_CELL(walk, metrics.input.records, row);
    work->output_bytes += AG_CELL(walk, metrics.output.bytes, row);
    work->output_records += AG_CELL(walk, metrics.output.records, row);
    work->read_bytes += AG_CELL(walk, metrics.read.local_bytes, row) + AG_CELL(walk, metrics.read.remote_bytes, row);
    work->read_records += AG_CELL(walk, metrics.read.records, row);
    work->write_bytes += AG_CELL(walk, metrics.write.bytes, row);
    work->write_records += AG_CELL(walk, metrics.write.records, row);
    work->memory_spilled += AG_CELL(walk, metrics.memory_spilled, row);
    work->disk_spilled += AG_CELL(walk, metrics.disk_spilled, row);
}

static void add_block(groups *all, ag_task_totals *totals)
{
    ag_walk *walk = all->walk;
    for (size_t row = 0; row < walk->block.rows; row++) {
        ag_executor_work *executor = group_of(all, &all->executors, AG_TEXT_COLUMN(executor), row, sizeof *executor);
        if (!executor->host.ptr)
            executor->host = ag_arena_str(all->arena, ag_walk_text(walk, AG_TEXT_COLUMN(host), row));
        add_row(walk, row, &executor->work);
        ag_i64_entry *locality = group_of(all, &all->localities, AG_TEXT_COLUMN(locality), row, sizeof *locality);
        locality->value++;
        ag_walk_add_time(walk, row, &totals->time);
        if (AG_CELL(walk, status, row) == AG_TASK_FAILED &&
            !ag_is_superseded(ag_walk_text(walk, AG_TEXT_COLUMN(error), row)))
            count_error(all, row);
    }
    totals->count += (int64_t)walk->block.rows;
    totals->highest_id = AG_MAX(totals->highest_id, walk->directory.items[walk->block.number].last_id);
}

static int compare_errors(const void *left, const void *right)
{
    const ag_task_error *a = left, *b = right;
    return a->count != b->count ? AG_COMPARE(b->count, a->count) : AG_COMPARE(a->first.task, b->first.task);
}

ag_task_totals ag_sum_tasks(const ag_app_reader *app, ag_key stage)
{
    ag_task_totals totals = {.highest_id = -1};
    groups all = {ag_walk_begin(app, stage), app->reader->arena};
    while (ag_walk_next(all.walk))
        add_block(&all, &totals);
    ag_walk_end(all.walk);

    AG_MAP_EACH (entry, &all.executors) {
        ag_executor_work *executor = entry->value;
        ag_add_work(&totals.work, &executor->work);
        executor->work.cpu_time /= AG_NANOS_PER_MILLI;
        AG_APPEND(all.arena, totals.executors, *executor);
    }
    totals.work.cpu_time /= AG_NANOS_PER_MILLI;
    AG_MAP_EACH (entry, &all.localities)
        AG_APPEND(all.arena, totals.localities, *(const ag_i64_entry *)entry->value);
    AG_MAP_EACH (entry, &all.errors)
        AG_APPEND(all.arena, totals.errors, *(const ag_task_error *)entry->value);
    AG_SORT(totals.executors, ag_compare_executor_ids);
    AG_SORT(totals.localities, ag_compare_strs);
    AG_SORT(totals.errors, compare_errors);
    totals.errors.count = AG_MIN(totals.errors.count, (size_t)MAX_ERRORS_SHOWN);
    AG_EACH (error, totals.errors)
        error->message =
            ag_error_line(ag_read_task_error(app, AG_KEY(error->first.stage, error->first.attempt), error->first.task));
    ag_map_free(&all.executors);
    ag_map_free(&all.localities);
    ag_map_free(&all.errors);
    ag_buf_free(&all.key);
    return totals;
}
