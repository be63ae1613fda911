/* An executor's first tasks of a stage also fetch its code and broadcasts, and run it before it is compiled. A larger
 * cluster has more such cold tasks, so their extra time is kept apart. */
#include "insight/findings/model_tasks.h"

#include "base/select.h"
#include "insight/core/walk.h"

typedef struct {
    int64_t index, launch, time, bytes;
    size_t executor;
    bool is_retry, is_cold;
} task;

typedef struct {
    const ag_stage_stats *stage; /* The rest is about this stage. */
    int64_t first_end, first_launch;
} executor_state;

typedef AG_VEC(int64_t) numbers;

typedef struct {
    const ag_run_stats *stats;
    ag_arena *arena;
    AG_VEC(task) tasks;
    executor_state *executors;
    numbers scratch, warm_ups; /* The second has one for each stage that shows it. */
    AG_VEC(ag_model_stage *) all_cold;
} task_reader;

/* A speculative copy only runs on cores that are free, and its original lasts until either has finished. */
static void read_tasks(task_reader *r, const ag_stage_stats *stage)
{
    const ag_executor_table *executors = &r->stats->executors;
    r->tasks.count = 0;
    ag_walk *walk = ag_walk_begin(r->stats->app, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            if (AG_CELL(walk, speculative, row))
                continue;
            void **known = ag_walk_cache(walk, AG_TEXT_COLUMN(executor), row);
            if (!*known) {
                const ag_executor_info *info =
                    ag_executor_by_id(*executors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
                *known = &r->executors[info ? (size_t)(info - executors->items) : executors->count];
            }
            executor_state *executor = *known;
            int64_t launch = AG_MIN(AG_MAX(AG_CELL(walk, launch_time, row), stage->span.from), stage->span.to);
            int64_t time = AG_MIN(AG_MAX(ag_walk_number(walk, AG_TIME_TAKEN, row), 0), stage->span.to - launch);
            if (executor->stage != stage)
                *executor = (executor_state){stage, INT64_MAX, INT64_MAX};
            executor->first_end = AG_MIN(executor->first_end, launch + time);
            executor->first_launch = AG_MIN(executor->first_launch, launch);
            int64_t bytes = AG_CELL(walk, metrics.input.bytes, row) + AG_CELL(walk, metrics.read.remote_bytes, row) +
                            AG_CELL(walk, metrics.read.local_bytes, row);
            AG_PUSH(r->tasks, (task){AG_CELL(walk, index, row), launch, time, bytes, (size_t)(executor - r->executors),
                                     AG_CELL(walk, attempt, row) > 0});
        }
    ag_walk_end(walk);
    /* The driver logs a task's end a little after it has launched the next, so the line is drawn well before that. */
    AG_EACH (one, r->tasks) {
        const executor_state *executor = &r->executors[one->executor];
        one->is_cold = one->launch - executor->first_launch <= (executor->first_end - executor->first_launch) / 2;
    }
}

static double median_of(numbers *values)
{
    int64_t middle[2];
    ag_select(values->items, values->count, (size_t[]){(values->count - 1) / 2, values->count / 2}, 2, middle);
    return ((double)middle[0] + (double)middle[1]) / 2;
}

typedef struct {
    double count, time, bytes, spread;
} typical_task;

/* The time is a mean in which no task counts for more than three medians, so that skew does not pass for warm-up. */
static typical_task typical_of(task_reader *r, bool is_cold)
{
    const double max_ratio = 3;
    r->scratch.count = 0;
    AG_EACH (one, r->tasks)
        if (one->is_cold == is_cold)
            AG_PUSH(r->scratch, one->time);
    typical_task sum = {(double)r->scratch.count};
    double limit = sum.count ? max_ratio * fmax(median_of(&r->scratch), 1) : 0;
    AG_EACH (one, r->tasks)
        if (one->is_cold == is_cold) {
            double time = fmin((double)one->time, limit);
            sum.time += time / sum.count;
            sum.spread += time * time / sum.count;
            sum.bytes += (double)one->bytes / sum.count;
        }
    sum.spread = sqrt(fmax(sum.spread - sum.time * sum.time, 0));
    return sum;
}

/* Spark reads the largest files first, so the warm tasks are scaled to the data of the cold ones. A difference that
 * chance would explain is none. */
static double warm_up_of(typical_task cold, typical_task warm)
{
    const double standard_errors = 2;
    double as_warm = warm.time * (warm.bytes > 0 && cold.bytes > warm.bytes ? cold.bytes / warm.bytes : 1);
    double chance = standard_errors * warm.spread * sqrt(1 / cold.count + 1 / warm.count);
    return cold.time - as_warm > chance ? cold.time - as_warm : 0;
}

static int compare_tasks(const void *left, const void *right)
{
    const task *a = left, *b = right;
    int order = AG_COMPARE(a->is_retry, b->is_retry);
    order = order ? order : AG_COMPARE(a->index, b->index);
    return order ? order : AG_COMPARE(a->launch, b->launch);
}

/* Tasks start in the order of their indexes, which is a permutation unless some were retried or are missing. */
static void put_in_order(task_reader *r)
{
    task *tasks = r->tasks.items;
    for (size_t i = 0; i < r->tasks.count; i++)
        while ((size_t)tasks[i].index != i) {
            size_t place = (size_t)tasks[i].index;
            if (place >= r->tasks.count || (size_t)tasks[place].index == place) {
                AG_SORT(r->tasks, compare_tasks);
                return;
            }
            task moved = tasks[place];
            tasks[place] = tasks[i];
            tasks[i] = moved;
        }
}

static void model_stage(task_reader *r, const ag_stage_stats *stage, ag_model_stage *modelled)
{
    read_tasks(r, stage);
    put_in_order(r);
    typical_task cold = typical_of(r, true), warm = typical_of(r, false);
    if (cold.count && warm.count) {
        modelled->warm_up = warm_up_of(cold, warm);
        AG_PUSH(r->warm_ups, llround(modelled->warm_up));
    } else {
        AG_PUSH(r->all_cold, modelled);
    }
    double *times = ag_alloc((r->tasks.count + 1) * sizeof *times), *next = times;
    AG_EACH (one, r->tasks)
        *next++ = fmax((double)one->time - (one->is_cold ? modelled->warm_up : 0), 0);
    ag_set_tasks(modelled, times, r->tasks.count, r->arena);
    free(times);
}

/* A stage of one wave does not show its warm-up, and is taken to have had that of the others. */
static void guess_warm_up(task_reader *r, ag_model_stage *stage, double usual)
{
    double *times = ag_alloc((stage->tasks + 1) * sizeof *times);
    stage->warm_up = usual;
    for (size_t i = 0; i < stage->tasks; i++)
        stage->warm_up = fmin(stage->warm_up, ag_task_time(stage, i) * 3 / 4);
    for (size_t i = 0; i < stage->tasks; i++)
        times[i] = ag_task_time(stage, i) - stage->warm_up;
    ag_set_tasks(stage, times, stage->tasks, r->arena);
    free(times);
}

/* Gives the least task time of a stage whose tasks are read. */
static int64_t least_time_read(task_reader *r, size_t stages_to_read)
{
    AG_EACH (stage, r->stats->stages)
        AG_PUSH(r->scratch, stage->task_time);
    int64_t least = 0;
    if (r->scratch.count > stages_to_read)
        ag_select(r->scratch.items, r->scratch.count, &(size_t){r->scratch.count - stages_to_read}, 1, &least);
    return least;
}

void ag_model_tasks(const ag_run_stats *stats, size_t stages_to_read, ag_workload *workload, ag_arena *arena)
{
    task_reader r = {stats, arena, .executors = ag_alloc((stats->executors.count + 1) * sizeof(executor_state))};
    int64_t least = least_time_read(&r, stages_to_read);
    size_t ties_left = stages_to_read;
    AG_EACH (stage, stats->stages) {
        ag_model_stage *modelled = &workload->stages.items[stage - stats->stages.items];
        modelled->factor = 1;
        int64_t attempts = stage->succeeded + stage->unsuccessful;
        bool has_several = attempts > 1 || stage->running;
        if (has_several && (stage->task_time > least || (stage->task_time == least && ties_left && ties_left--)))
            model_stage(&r, stage, modelled);
        else
            ag_set_equal_tasks(modelled, (double)stage->task_time, (size_t)AG_MAX(attempts, 0), arena);
    }
    double usual = r.warm_ups.count ? median_of(&r.warm_ups) : 0;
    AG_EACH (stage, r.all_cold)
        guess_warm_up(&r, *stage, usual);
    free(r.executors);
    free(r.tasks.items);
    free(r.scratch.items);
    free(r.warm_ups.items);
    free(r.all_cold.items);
}
