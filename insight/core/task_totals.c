#include "insight/core/task_totals.h"

#include "base/clock.h"
#include "errors/digest.h"
#include "insight/core/walk.h"

enum { MAX_ERRORS_SHOWN = 10, MAX_ERRORS_COUNTED = 1000, RUN = 32 };

typedef struct {
    ag_walk *walk;
    ag_arena *arena;
    ag_task_adder adder;
    ag_map errors; /* This maps an error's key to its record. */
} summer;

ag_task_adder ag_read_successes(ag_reader *reader)
{
    ag_task_adder adder = {0};
    ag_scan *scan = ag_scan_begin(reader, AG_SUCCESS_SUMS, AG_NO_KEY, AG_ASCENDING);
    for (ag_task_sums sums; ag_scan_next(scan, &sums);)
        ag_adder_add_sums(&adder, &sums);
    ag_scan_end(scan);
    return adder;
}

static void count_error(summer *all, const ag_task_row *task)
{
    int64_t key = ag_error_key(&task->digest);
    ag_task_error *error = ag_map_get_id(&all->errors, key);
    if (!error && all->errors.count < MAX_ERRORS_COUNTED)
        error = ag_map_put_id(&all->errors, key)->value = AG_ARENA_NEW(all->arena, ag_task_error, 1);
    if (error && (!error->count++ || task->id < error->first.task))
        error->first = (ag_task_place){all->walk->block.stage, all->walk->block.attempt, task->id};
}

static void add_row(summer *all, size_t row, ag_task_row *task)
{
    ag_walk *walk = all->walk;
    if (walk->skips_successes && task->status == AG_TASK_SUCCESS)
        return;
    task->executor = ag_walk_text(walk, AG_TEXT_COLUMN(executor), row);
    task->host = ag_walk_text(walk, AG_TEXT_COLUMN(host), row);
    task->locality = ag_walk_text(walk, AG_TEXT_COLUMN(locality), row);
    ag_adder_add_row(&all->adder, task, ag_walk_number(walk, AG_TIME_TAKEN, row));
    if (task->status == AG_TASK_FAILED && task->digest.kind != AG_ERROR_NOT_NEEDED)
        count_error(all, task);
}

static void add_rows(summer *all)
{
    ag_task_block *block = &all->walk->block;
    ag_task_row tasks[RUN];
    while (ag_walk_next(all->walk))
        for (size_t first = 0; first < block->rows; first += RUN) {
            size_t count = AG_MIN(block->rows - first, (size_t)RUN);
            ag_task_block_numbers(block, first, count, tasks);
            for (size_t i = 0; i < count; i++)
                add_row(all, first + i, &tasks[i]);
        }
}

static int compare_errors(const void *left, const void *right)
{
    const ag_task_error *a = left, *b = right;
    return a->count != b->count ? AG_COMPARE(b->count, a->count) : AG_COMPARE(a->first.task, b->first.task);
}

ag_task_totals ag_sum_tasks(const ag_app_reader *app, ag_key stage)
{
    summer all = {.arena = app->reader->arena};
    if (!stage.count)
        all.adder = ag_read_successes(app->reader);
    all.walk = (stage.count ? ag_walk_begin : ag_walk_begin_unsuccessful)(app, stage);
    add_rows(&all);
    ag_walk_end(all.walk);

    const ag_task_sums *sums = &all.adder.sums;
    ag_task_totals totals = {
        .time = sums->time, .count = sums->count, .highest_id = sums->count ? sums->highest_id : -1};
    AG_EACH (executor, sums->executors) {
        ag_add_work(&totals.work, &executor->work);
        executor->work.cpu_time /= AG_NANOS_PER_MILLI;
        AG_APPEND(all.arena, totals.executors,
                  (ag_executor_work){ag_arena_str(all.arena, executor->id), ag_arena_str(all.arena, executor->host),
                                     executor->work});
    }
    totals.work.cpu_time /= AG_NANOS_PER_MILLI;
    AG_EACH (locality, sums->localities)
        AG_APPEND(all.arena, totals.localities,
                  (ag_i64_entry){ag_arena_str(all.arena, locality->name), locality->count});
    AG_MAP_EACH (entry, &all.errors)
        AG_APPEND(all.arena, totals.errors, *(const ag_task_error *)entry->value);
    AG_SORT(totals.executors, ag_compare_executor_ids);
    AG_SORT(totals.localities, ag_compare_strs);
    AG_SORT(totals.errors, compare_errors);
    totals.errors.count = AG_MIN(totals.errors.count, (size_t)MAX_ERRORS_SHOWN);
    AG_EACH (error, totals.errors)
        error->message =
            ag_error_line(ag_read_task_error(app, AG_KEY(error->first.stage, error->first.attempt), error->first.task));
    ag_adder_free(&all.adder);
    ag_map_free(&all.errors);
    return totals;
}
