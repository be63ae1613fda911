#include "insight/whatif/predictor.h"

#include "insight/findings/model_reader.h"
#include "insight/findings/savings.h"

enum { MAX_STAGES_READ = 20000 };

/* The range is made of these shares: for any run, for each doubling of tasks that only wait, and of busy ones. Too much
 * is predicted for a much smaller cluster more often than too little, as more of the large one's time was contention.
 */
static const double MIN_NOISE = 0.03, IDLE_DOUBT = 0.02, BUSY_DOUBT = 0.055, SHRINK_DOUBT = 0.02, MAX_DOUBT = 0.6;

void ag_predictor_open(ag_predictor *predictor, const ag_app_reader *app, ag_prices prices)
{
    *predictor = (ag_predictor){.prices = prices};
    ag_analyse(app, &predictor->analysis);
    predictor->model = ag_read_model(&predictor->analysis.stats, MAX_STAGES_READ, &predictor->arena);
    if (!predictor->model.refusal)
        predictor->scaling = ag_scaling_of(&predictor->analysis.report, &predictor->model, &predictor->arena);
}

void ag_predictor_close(ag_predictor *predictor)
{
    ag_analysis_free(&predictor->analysis);
    ag_arena_free(&predictor->arena);
}

static int64_t whole(double value)
{
    return llround(fmin(fmax(value, 0), 0x1p62));
}

/* `mended_time` rests on the findings' estimates, of which half is in doubt. */
static void set_range(const ag_predictor *p, ag_prediction *prediction, double duration, double mended_time)
{
    const ag_scaling *scaling = &p->scaling;
    int64_t cores = prediction->cores;
    double doublings = ag_doublings_from_known(scaling, cores);
    bool is_below = cores<scaling->sizes[0].cores, is_above = cores> scaling->sizes[scaling->size_count - 1].cores;
    double busy = scaling->busy_share * (is_below || is_above ? 1 : 0.5);
    double doubt = fmax(p->noise, MIN_NOISE) + fabs(ag_model_error(&p->model)) * fmin(doublings, 1) +
                   doublings * (IDLE_DOUBT + (BUSY_DOUBT - IDLE_DOUBT) * busy) + mended_time / 2 / fmax(duration, 1);
    prediction->low =
        whole(duration * (1 - fmin(doubt + is_below * busy * SHRINK_DOUBT * doublings * doublings, MAX_DOUBT)));
    prediction->high = whole(duration * (1 + doubt));
}

/* Memory and GPUs come with each executor, however many cores it has. */
static ag_charge resources_of(const ag_predictor *p, ag_simulated run, const ag_variation *variation)
{
    const ag_holdings *held = p->analysis.findings.holdings;
    const ag_model *model = &p->model;
    double executors = model->replayed.executor_time > 0 ? run.executor_time / model->replayed.executor_time : 0;
    double added = (variation->executor_bytes * run.executor_time + variation->driver_bytes * run.duration) / 0x1p30;
    ag_charge charge = {run.core_time / AG_MILLIS_PER_HOUR,
                        fmax(held->executors.memory_hours * executors + added / AG_MILLIS_PER_HOUR, 0),
                        held->executors.gpu_hours * executors};
    ag_charge_add(&charge, &held->driver, run.duration / model->duration, NULL);
    return charge;
}

ag_prediction ag_predict(const ag_predictor *predictor, ag_cluster_size size, const ag_variation *variation)
{
    ag_arena scratch = {0}, *arena = predictor->analysis.stats.app->reader->arena;
    ag_workload workload = ag_copy_workload(&predictor->model.workload, &scratch);
    ag_scale_workload(&predictor->scaling, &workload, size.cores, &scratch);
    double mended_share = 0;
    const ag_report *report = &predictor->analysis.report;
    for (size_t i = 0; i < AG_MIN(report->drafts.count, (size_t)AG_MAX_MENDED); i++)
        if (variation->mended >> i & 1) {
            ag_apply_mends(report->drafts.items[i], &predictor->model, &workload, size.cores, &scratch);
            mended_share += report->drafts.items[i]->sum.wall / predictor->model.duration;
        }
    if (variation->min_executors)
        workload.allocation.min = workload.allocation.initial = *variation->min_executors;
    ag_simulated run = ag_run_model(&predictor->model, &workload, size);
    ag_arena_free(&scratch);
    ag_prediction prediction = {size.cores,
                                ag_executors_in(size),
                                size.executor_cores,
                                whole(run.duration),
                                .core_time = whole(run.core_time),
                                .resources = AG_ARENA_NEW(arena, ag_charge, 1)};
    double unmended = run.duration / fmax(1 - mended_share, 1 - MAX_DOUBT);
    set_range(predictor, &prediction, run.duration, unmended - run.duration);
    *prediction.resources = resources_of(predictor, run, variation);
    prediction.cost = ag_priced(*prediction.resources, &predictor->prices, arena).cost;
    return prediction;
}

static int64_t cores_in_step(const ag_predictor *p)
{
    return p->analysis.stats.is_local ? AG_MAX(p->model.min_executor_cores, 1) : p->model.size.executor_cores;
}

ag_cluster_size ag_size_of_steps(const ag_predictor *predictor, int64_t steps)
{
    bool is_own = steps == ag_steps_in(predictor, predictor->model.size.cores);
    int64_t cores = is_own ? predictor->model.size.cores : steps * cores_in_step(predictor);
    return (ag_cluster_size){cores, predictor->analysis.stats.is_local ? cores : cores_in_step(predictor)};
}

int64_t ag_steps_in(const ag_predictor *predictor, int64_t cores)
{
    return (cores + cores_in_step(predictor) - 1) / cores_in_step(predictor);
}

/* Stages that ran side by side might do so on any cluster. No more cores than all of theirs can be used. */
static int64_t most_cores_used(const ag_predictor *p)
{
    ag_curve wanted = {0};
    for (size_t i = 0; i < p->model.workload.stages.count; i++) {
        const ag_model_stage *stage = &p->model.workload.stages.items[i];
        ag_range span = p->analysis.stats.stages.items[i].span;
        ag_curve_add(&wanted, (ag_range){span.from, AG_MAX(span.to, span.from + 1)},
                     (double)AG_MAX(stage->tasks, p->scaling.max_tasks[i]) * stage->task_cores);
    }
    double most = ag_curve_finish(&wanted, AG_MAX_CORES);
    free(wanted.items);
    return (int64_t)most;
}

ag_prediction_list ag_predict_curve(const ag_predictor *predictor, int64_t min_steps, int64_t max_steps,
                                    const ag_variation *variation)
{
    const double growth = cbrt(2);
    ag_arena *arena = predictor->analysis.stats.app->reader->arena;
    int64_t own = ag_steps_in(predictor, predictor->model.size.cores);
    int64_t useful =
        variation->mended ? max_steps : AG_MAX(ag_steps_in(predictor, most_cores_used(predictor)), 2 * own);
    max_steps = AG_MIN(AG_MIN(max_steps, useful), AG_MIN(AG_MAX_CORES / cores_in_step(predictor), AG_MAX_EXECUTORS));
    min_steps = AG_MAX(AG_MAX(min_steps, ag_steps_in(predictor, predictor->model.min_cores)), 1);
    ag_i64_list steps = {0};
    AG_APPEND(arena, steps, own);
    for (int i = 1; steps.items[steps.count - 1] > min_steps; i++)
        AG_APPEND(arena, steps, AG_MAX(llround((double)own / pow(growth, i)), min_steps));
    for (int i = 1; max_steps > own && steps.items[steps.count - 1] < max_steps; i++)
        AG_APPEND(arena, steps, AG_MIN(llround((double)own * pow(growth, i)), max_steps));
    ag_sort_distinct(&steps);
    ag_prediction_list curve = {0};
    AG_EACH (step, steps)
        if (ag_reader_may_go_on(predictor->analysis.stats.app->reader) || !curve.count)
            AG_APPEND(arena, curve, ag_predict(predictor, ag_size_of_steps(predictor, *step), variation));
    return curve;
}

ag_prediction *ag_smallest_within(const ag_predictor *predictor, ag_prediction_list curve, int64_t deadline,
                                  bool is_careful, const ag_variation *variation)
{
    AG_EACH (point, curve) {
        if ((is_careful ? point->high : point->duration) > deadline)
            continue;
        ag_prediction *best = AG_ARENA_NEW(predictor->analysis.stats.app->reader->arena, ag_prediction, 1);
        *best = *point;
        int64_t enough = ag_steps_in(predictor, point->cores);
        for (int64_t too_few = point > curve.items ? ag_steps_in(predictor, point[-1].cores) : enough;
             too_few + 1 < enough;) {
            int64_t middle = (too_few + enough) / 2;
            ag_prediction tried = ag_predict(predictor, ag_size_of_steps(predictor, middle), variation);
            bool meets = (is_careful ? tried.high : tried.duration) <= deadline;
            *(meets ? &enough : &too_few) = middle;
            *best = meets ? tried : *best;
        }
        return best;
    }
    return NULL;
}
