#include "insight/whatif/scaling.h"

#include "insight/findings/model_reader.h"
#include "insight/findings/stage_input.h"

/* Tasks that compete take longer as the cluster grows, by a small power of its size. The driver and the fetches add a
 * little to each task, which a short one feels more. A few cores hardly compete, so sizes count from some way below
 * zero. The numbers were fitted to TPC-H on 10 to 40 executors. */
static const double LONG_GROWTH = 0.12, SHORT_GROWTH = 0.65, SHORT_MILLIS = 100, UNCONTENDED_CORES = 8;

static double size_ratio(int64_t cores, int64_t known)
{
    return ((double)cores + UNCONTENDED_CORES) / ((double)known + UNCONTENDED_CORES);
}

static double usual_growth(double millis, double busy_share)
{
    return busy_share * (LONG_GROWTH + SHORT_GROWTH * SHORT_MILLIS / (SHORT_MILLIS + millis));
}

static double bytes_of(const ag_stage_stats *stage)
{
    return fmax((double)stage->input_bytes + (double)stage->shuffle_bytes, 0);
}

/* Spark splits files, and adaptive execution merges partitions, so that each core gets about one task. */
static size_t max_tasks_of(ag_report *report, const ag_stage_stats *stage, double slots)
{
    const double least_split = 4 * 0x1p20, least_partition = 0x1p20, tasks = (double)stage->tasks;
    if (stage->sql_id == AG_NONE || stage->attempt || tasks < slots * 3 / 4 || tasks > slots * 3 / 2 ||
        bytes_of(stage) < 2 * least_partition * tasks)
        return 0;
    ag_stage_input input = ag_input_of(report, stage);
    if (input.kind == AG_FROM_MERGED_SHUFFLE)
        return (size_t)fmin(fmin(bytes_of(stage) / least_partition, (double)input.op->facts.partitions), AG_MAX_CORES);
    return input.kind == AG_FROM_FILES ? (size_t)fmin(bytes_of(stage) / least_split, AG_MAX_CORES) : 0;
}

ag_scaling ag_scaling_of(ag_report *report, const ag_model *model, ag_arena *arena)
{
    const ag_run_stats *stats = report->stats;
    size_t count = stats->stages.count;
    ag_scaling scaling = {stats,
                          model,
                          {{model->size.cores, AG_ARENA_NEW(arena, ag_stage_sample, count)}},
                          1,
                          AG_ARENA_NEW(arena, size_t, count),
                          .input_growth = 1};
    double whole = 0;
    AG_EACH (stage, stats->stages)
        whole += (double)stage->task_time;
    for (size_t i = 0; i < count; i++) {
        const ag_stage_stats *stage = &stats->stages.items[i];
        const ag_model_stage *modelled = &model->workload.stages.items[i];
        scaling.sizes[0].stages[i] = (ag_stage_sample){true, 1, modelled->warm_up};
        scaling.busy_share += model->traits[i].busy_share * (double)stage->task_time / fmax(whole, 1);
        if ((double)stage->task_time >= whole / ag_threshold.max_inspected)
            scaling.max_tasks[i] = max_tasks_of(report, stage, (double)model->size.cores / modelled->task_cores);
    }
    return scaling;
}

/* The same code at the same turn is the same stage. */
static int64_t key_of(ag_map *turns, const ag_stage_stats *stage)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    return (int64_t)(stage->site + odd * (uint64_t)ag_map_put_id(turns, (int64_t)stage->site)->number++);
}

static ag_stage_sample sample_of(const ag_scaling *scaling, size_t index, const ag_stage_stats *other,
                                 const ag_model_stage *modelled)
{
    const double max_ratio = 8; /* Beyond this, the two runs did different work. */
    const ag_stage_stats *stage = &scaling->stats->stages.items[index];
    const ag_model_stage *own = &scaling->model->workload.stages.items[index];
    bool has_bytes = bytes_of(stage) > 0 && bytes_of(other) > 0;
    double data = has_bytes ? bytes_of(other) / bytes_of(stage) : 1;
    double factor = modelled->sums[modelled->tasks] / fmax(own->sums[own->tasks], 1) / pow(data, scaling->input_growth);
    bool is_alike = fabs(log(data)) <= log(max_ratio) && fabs(log(factor)) <= log(max_ratio);
    return (ag_stage_sample){is_alike && (has_bytes || other->tasks == stage->tasks), factor, modelled->warm_up};
}

/* Returns the share of the run's task time whose stages the other run has too. */
static double match_stages(const ag_scaling *scaling, const ag_run_stats *other, const ag_model *model,
                           ag_stage_sample *samples)
{
    ag_map theirs = {0}, turns = {0};
    AG_EACH (stage, other->stages)
        if (!stage->attempt)
            ag_map_put_id(&theirs, key_of(&turns, stage))->number = stage - other->stages.items;
    ag_map_clear(&turns);
    double whole = 0, matched = 0;
    AG_EACH (stage, scaling->stats->stages) {
        size_t index = (size_t)(stage - scaling->stats->stages.items);
        const ag_map_entry *same = stage->attempt ? NULL : ag_map_find_id(&theirs, key_of(&turns, stage));
        if (same)
            samples[index] = sample_of(scaling, index, &other->stages.items[same->number],
                                       &model->workload.stages.items[same->number]);
        whole += (double)stage->task_time;
        matched += samples[index].is_known ? (double)stage->task_time : 0;
    }
    ag_map_free(&theirs);
    ag_map_free(&turns);
    return matched / fmax(whole, 1);
}

bool ag_learn_scaling(ag_scaling *scaling, const ag_app_reader *other, ag_arena *arena)
{
    const double min_matched = 0.5;
    ag_arena scratch = {0};
    ag_run_stats stats = ag_run_stats_read(other);
    ag_model model = ag_read_model(&stats, (size_t)ag_threshold.max_inspected, &scratch);
    ag_known_size size = {model.size.cores, AG_ARENA_NEW(arena, ag_stage_sample, scaling->stats->stages.count)};
    bool is_learnt = !model.refusal && scaling->size_count < AG_MAX_KNOWN_SIZES &&
                     ag_doublings_from_known(scaling, size.cores) > 0 &&
                     match_stages(scaling, &stats, &model, size.stages) >= min_matched;
    if (is_learnt) {
        scaling->sizes[scaling->size_count++] = size;
        qsort(scaling->sizes, scaling->size_count, sizeof size, ag_compare_i64s);
    }
    ag_run_stats_free(&stats);
    ag_arena_free(&scratch);
    return is_learnt;
}

/* Beyond the known sizes, half of the growth is what the outermost two show, if they are far enough apart to show any.
 */
static double outer_growth(double usual, const ag_known_size *near, const ag_known_size *next, size_t index)
{
    double distance = next ? log(size_ratio(next->cores, near->cores)) : 0;
    if (!next || fabs(distance) < log(2) / 4)
        return usual;
    double seen = log(next->stages[index].factor / near->stages[index].factor) / distance;
    return (usual + fmin(fmax(seen, 0), LONG_GROWTH + SHORT_GROWTH)) / 2;
}

static ag_stage_sample sample_at(const ag_scaling *scaling, size_t index, int64_t cores)
{
    const ag_known_size *below[2] = {0}, *above[2] = {0}; /* Each has the nearest first. */
    for (const ag_known_size *size = scaling->sizes; size < scaling->sizes + scaling->size_count; size++)
        if (size->stages[index].is_known && size->cores <= cores) {
            below[1] = below[0];
            below[0] = size;
        } else if (size->stages[index].is_known && !above[1]) {
            above[above[0] != NULL] = size;
        }
    if (below[0] && above[0]) {
        ag_stage_sample a = below[0]->stages[index], b = above[0]->stages[index];
        double part = (double)(cores - below[0]->cores) / (double)(above[0]->cores - below[0]->cores);
        return (ag_stage_sample){true, a.factor + part * (b.factor - a.factor),
                                 a.warm_up + part * (b.warm_up - a.warm_up)};
    }
    const ag_known_size *const *near = below[0] ? below : above;
    AG_ASSERT(near[0]); /* The run's own size is always known. */
    ag_stage_sample known = near[0]->stages[index];
    double busy = scaling->model->traits[index].busy_share, ratio = size_ratio(cores, near[0]->cores);
    double mean = ag_mean_task_time(&scaling->model->workload.stages.items[index]) * known.factor;
    return (ag_stage_sample){true,
                             known.factor * pow(ratio, outer_growth(usual_growth(mean, busy), near[0], near[1], index)),
                             known.warm_up ? known.warm_up * pow(ratio, usual_growth(known.warm_up, busy)) : 0};
}

void ag_scale_workload(const ag_scaling *scaling, ag_workload *workload, int64_t cores, ag_arena *arena)
{
    double ratio = (double)cores / (double)scaling->model->size.cores;
    for (size_t i = 0; i < workload->stages.count; i++) {
        ag_model_stage *stage = &workload->stages.items[i];
        ag_stage_sample sample = sample_at(scaling, i, cores);
        stage->factor *= sample.factor;
        stage->warm_up = sample.warm_up;
        size_t tasks = (size_t)fmin(round((double)stage->tasks * ratio), (double)scaling->max_tasks[i]);
        if (tasks > stage->tasks)
            ag_share_evenly(stage, tasks, arena);
    }
}

double ag_doublings_from_known(const ag_scaling *scaling, int64_t cores)
{
    double least = INFINITY;
    for (size_t i = 0; i < scaling->size_count; i++)
        least = fmin(least, fabs(log2((double)cores / (double)scaling->sizes[i].cores)));
    return least;
}
