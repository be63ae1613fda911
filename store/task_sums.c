#include "store/task_sums.h"

#include "base/clock.h"
#include "store/task_measure.h"

static void add_numbers(void *sums, const void *more, size_t size)
{
    for (size_t i = 0; i < size / sizeof(int64_t); i++)
        ((int64_t *)sums)[i] += ((const int64_t *)more)[i];
}

void ag_add_work(ag_work *sum, const ag_work *more)
{
    add_numbers(sum, more, sizeof *sum);
}

/* The driver times a task and the executor its phases, so the phases may add up to more than the task. */
static int64_t take(int64_t *left, int64_t wanted)
{
    int64_t taken = AG_MAX(AG_MIN(wanted, *left), 0);
    *left -= taken;
    return taken;
}

void ag_add_time(ag_time_split *split, const ag_task_row *row, int64_t taken)
{
    if (row->status != AG_TASK_SUCCESS) {
        *(ag_task_is_finished(row->status) ? &split->unsuccessful : &split->unfinished) += taken;
        return;
    }
    const ag_task_metrics *metrics = &row->metrics;
    int64_t left = taken, run = take(&left, metrics->run_time);
    split->deserialize += take(&left, metrics->deserialize_time);
    split->serialize += take(&left, metrics->serialize_time);
    if (row->fetch_start > 0)
        split->getting_result += take(&left, row->launch_time + taken - row->fetch_start);
    split->scheduler_delay += left;
    split->shuffle_read += take(&run, metrics->read.wait_time);
    split->shuffle_write += take(&run, metrics->write.time / AG_NANOS_PER_MILLI);
    split->compute += run;
}

static ag_work *work_of(ag_task_adder *adder, ag_str executor, ag_str host)
{
    ag_map_entry *entry = ag_map_put(&adder->executors, ag_str_or(executor, AG_STR("")));
    ag_executor_sums_list *all = &adder->sums.executors;
    if (!entry->number) {
        entry->text = ag_arena_str(&adder->arena, entry->text);
        AG_APPEND(&adder->arena, *all, (ag_executor_sums){entry->text, ag_arena_str(&adder->arena, host)});
        entry->number = (int64_t)all->count;
    }
    return &all->items[entry->number - 1].work;
}

/* Spark has five localities. Those of a damaged log past the limit are counted with the last. */
static void add_locality(ag_task_adder *adder, ag_str name, int64_t count)
{
    enum { MAX_LOCALITIES = 32 };
    ag_locality_sum_list *all = &adder->sums.localities;
    name = ag_str_or(name, AG_STR(""));
    AG_EACH (known, *all)
        if (ag_str_eq(known->name, name) || known == &all->items[MAX_LOCALITIES - 1]) {
            known->count += count;
            return;
        }
    AG_APPEND(&adder->arena, *all, (ag_locality_sum){ag_arena_str(&adder->arena, name), count});
}

static void add_count(ag_task_sums *sums, int64_t count, int64_t highest_id, int64_t last_launch)
{
    sums->highest_id = sums->count ? AG_MAX(sums->highest_id, highest_id) : highest_id;
    sums->last_launch = sums->count ? AG_MAX(sums->last_launch, last_launch) : last_launch;
    sums->count += count;
}

void ag_adder_add_row(ag_task_adder *adder, const ag_task_row *row, int64_t taken)
{
    const ag_task_metrics *metrics = &row->metrics;
    ag_work work = {
        .tasks = {!ag_task_is_finished(row->status), row->status == AG_TASK_SUCCESS, row->status == AG_TASK_FAILED,
                  row->status == AG_TASK_KILLED},
        .task_time = taken,
        .cpu_time = metrics->cpu_time,
        .gc_time = metrics->gc_time,
        .input_bytes = metrics->input.bytes,
        .input_records = metrics->input.records,
        .output_bytes = metrics->output.bytes,
        .output_records = metrics->output.records,
        .read_bytes = metrics->read.local_bytes + metrics->read.remote_bytes,
        .read_records = metrics->read.records,
        .write_bytes = metrics->write.bytes,
        .write_records = metrics->write.records,
        .memory_spilled = metrics->memory_spilled,
        .disk_spilled = metrics->disk_spilled,
    };
    ag_add_work(work_of(adder, row->executor, row->host), &work);
    add_locality(adder, row->locality, 1);
    ag_add_time(&adder->sums.time, row, taken);
    add_count(&adder->sums, 1, row->id, row->launch_time);
}

void ag_adder_add_sums(ag_task_adder *adder, const ag_task_sums *more)
{
    AG_EACH (executor, more->executors)
        ag_add_work(work_of(adder, executor->id, executor->host), &executor->work);
    AG_EACH (locality, more->localities)
        add_locality(adder, locality->name, locality->count);
    add_numbers(&adder->sums.time, &more->time, sizeof more->time);
    if (more->count)
        add_count(&adder->sums, more->count, more->highest_id, more->last_launch);
}

void ag_adder_free(ag_task_adder *adder)
{
    ag_map_free(&adder->executors);
    ag_arena_free(&adder->arena);
}
