/* Ranks are counted among the successful tasks, but each metric is ranked over all its values from 0 up. Those of
 * `duration` and the two delays include failed tasks: Spark's numbers depend on that. */
#include "store/task_quantiles.h"

#include <math.h>

#include "base/select.h"
#include "store/task_measure.h"

#define PLAIN(member)                                       \
    {                                                       \
        offsetof(ag_task_spread, member), AG_METRIC(member) \
    }

static const struct {
    size_t offset;
    ag_measure measure;
} metrics[] = {
    {offsetof(ag_task_spread, duration), {AG_BY_DURATION}},
    {offsetof(ag_task_spread, getting_result_time), {AG_BY_GETTING_RESULT_TIME}},
    {offsetof(ag_task_spread, scheduler_delay), {AG_BY_SCHEDULER_DELAY}},
    {offsetof(ag_task_spread, read.bytes), AG_METRIC_SUM(read.local_bytes, read.remote_bytes)},
    {offsetof(ag_task_spread, read.blocks), AG_METRIC_SUM(read.local_blocks, read.remote_blocks)},
    PLAIN(deserialize_time),
    PLAIN(deserialize_cpu_time),
    PLAIN(run_time),
    PLAIN(cpu_time),
    PLAIN(result_size),
    PLAIN(gc_time),
    PLAIN(serialize_time),
    PLAIN(peak_memory),
    PLAIN(memory_spilled),
    PLAIN(disk_spilled),
    PLAIN(input.bytes),
    PLAIN(input.records),
    PLAIN(output.bytes),
    PLAIN(output.records),
    PLAIN(read.records),
    PLAIN(read.remote_blocks),
    PLAIN(read.local_blocks),
    PLAIN(read.wait_time),
    PLAIN(read.remote_bytes),
    PLAIN(read.remote_bytes_to_disk),
    PLAIN(read.request_time),
    PLAIN(read.push.corrupt_chunks),
    PLAIN(read.push.fallbacks),
    PLAIN(read.push.remote_blocks),
    PLAIN(read.push.local_blocks),
    PLAIN(read.push.remote_chunks),
    PLAIN(read.push.local_chunks),
    PLAIN(read.push.remote_bytes),
    PLAIN(read.push.local_bytes),
    PLAIN(read.push.request_time),
    PLAIN(write.bytes),
    PLAIN(write.records),
    PLAIN(write.time),
};

/* Lifts an unfinished task's duration above every finished one's, where Spark's running clock would put it. */
static const int64_t UNFINISHED = 1LL << 52; /* The sum is still exact as a double. */

typedef struct {
    ag_task_block block;
    size_t blocks;
    int64_t clock;
    bool only_successes;
    int64_t *values; /* those above zero; most metrics of most stages have none */
    size_t count, capacity, zeros;
} metric_values;

static void gather(metric_values *all, ag_measure measure)
{
    int64_t values[AG_BLOCK_ROWS], statuses[AG_BLOCK_ROWS];
    size_t count = 0, zeros = 0;
    for (size_t number = 0; number < all->blocks && ag_task_block_load(&all->block, (int64_t)number); number++) {
        size_t rows = all->block.rows;
        if (count + rows > all->capacity) {
            ag_reader_damaged(all->block.reader, AG_TASK_DIRECTORIES);
            break;
        }
        ag_measure_block(&all->block, measure, all->clock, values);
        if (all->only_successes && measure.kind != AG_BY_METRIC && measure.kind != AG_BY_METRIC_SUM) {
            ag_task_block_column(&all->block, AG_NUMBER_COLUMN(status), statuses);
            for (size_t row = 0; row < rows; row++)
                values[row] = statuses[row] == AG_TASK_SUCCESS ? AG_MAX(values[row], 0) : -1;
        } else if (measure.kind == AG_BY_DURATION) {
            ag_task_block_column(&all->block, AG_NUMBER_COLUMN(status), statuses);
            for (size_t row = 0; row < rows; row++)
                values[row] += ag_task_is_finished(statuses[row]) ? 0 : UNFINISHED;
        }
        for (size_t row = 0; row < rows; row++) {
            all->values[count] = values[row];
            count += values[row] > 0;
            zeros += values[row] == 0;
        }
    }
    all->count = count;
    all->zeros = zeros;
}

static void pick(metric_values *all, ag_f64_list quantiles, size_t successes, double *picked)
{
    size_t *ranks = ag_alloc(quantiles.count * sizeof *ranks), first = 0, count = 0;
    int64_t *found = ag_alloc(quantiles.count * sizeof *found);
    for (size_t i = 0; i < quantiles.count; i++) {
        size_t rank = ag_quantile_rank(quantiles.items[i], successes);
        picked[i] = rank < all->zeros ? 0 : NAN;
        if (rank < all->zeros)
            first++;
        else if (rank - all->zeros < all->count)
            ranks[count++] = rank - all->zeros;
    }
    ag_select(all->values, all->count, ranks, count, found);
    for (size_t i = 0; i < count; i++)
        picked[first + i] = (double)found[i];
    free(ranks);
    free(found);
}

static bool compute_quantiles(metric_values all, ag_f64_list quantiles, ag_task_spread *spread)
{
    ag_reader *reader = all.block.reader;
    ag_task_block_info_list directory;
    if (!ag_read(reader, AG_TASK_DIRECTORIES, AG_KEY(all.block.stage, all.block.attempt), &directory))
        return false;
    all.blocks = directory.count;
    AG_EACH (block, directory)
        all.capacity += AG_MIN((size_t)block->rows, (size_t)AG_BLOCK_ROWS);
    all.values = ag_realloc(NULL, all.capacity * sizeof *all.values);

    gather(&all, (ag_measure)AG_METRIC(run_time));
    size_t successes = all.count + all.zeros;
    *spread = (ag_task_spread){quantiles};
    for (size_t i = 0; successes && i < AG_COUNT(metrics); i++) {
        ag_f64_list *list = (ag_f64_list *)((char *)spread + metrics[i].offset);
        *list = (ag_f64_list){AG_ARENA_NEW(reader->arena, double, quantiles.count), quantiles.count};
        gather(&all, metrics[i].measure);
        pick(&all, quantiles, successes, list->items);
    }
    AG_EACH (duration, spread->duration)
        if (*duration >= (double)UNFINISHED)
            *duration = AG_MAX(*duration - (double)UNFINISHED, duration > spread->duration.items ? duration[-1] : 0);
    ag_task_block_release(&all.block);
    free(all.values);
    return successes && !reader->err.code;
}

bool ag_task_quantiles(ag_reader *reader, int64_t stage, int64_t attempt, int64_t clock, ag_f64_list quantiles,
                       ag_task_spread *spread)
{
    return compute_quantiles((metric_values){{reader, stage, attempt}, .clock = clock}, quantiles, spread);
}

bool ag_success_quantiles(ag_reader *reader, int64_t stage, int64_t attempt, ag_f64_list quantiles,
                          ag_task_spread *spread)
{
    return compute_quantiles((metric_values){{reader, stage, attempt}, .only_successes = true}, quantiles, spread);
}
