#include "insight/whatif/whatif.h"

#include "insight/findings/settings.h"
#include "insight/text/figures.h"
#include "insight/whatif/size_settings.h"

enum { CURVE_BELOW = 64, CURVE_ABOVE = 16 }; /* The curve reaches so many times below and above the run's size. */

static bool size_asked(const ag_predictor *p, const ag_whatif_question *q, ag_cluster_size *size, ag_error *err)
{
    const ag_model *model = &p->model;
    bool is_local = p->analysis.stats.is_local;
    *size = model->size;
    if (q->executors != AG_NONE) {
        size->executor_cores = ag_or(q->cores, size->executor_cores);
        size->cores = q->executors * size->executor_cores;
    } else if (q->cores != AG_NONE) {
        *size = (ag_cluster_size){q->cores, is_local ? q->cores : AG_MIN(q->cores, size->executor_cores)};
    }
    if (size->cores > AG_MAX_CORES || ag_executors_in(*size) > AG_MAX_EXECUTORS)
        return ag_fail(err, AG_BAD_REQUEST, "\"cores\" and \"executors\" may ask for at most %d cores in %d executors.",
                       AG_MAX_CORES, AG_MAX_EXECUTORS);
    if (size->executor_cores < model->min_executor_cores || size->cores < model->min_cores)
        return ag_fail(err, AG_BAD_REQUEST,
                       "\"cores\" is too small: this run needs %" PRId64 " in each executor, and %" PRId64 " in all.",
                       model->min_executor_cores, model->min_cores);
    return true;
}

static bool choose_mends(const ag_predictor *p, uint64_t kinds, ag_variation *variation, ag_error *err)
{
    const ag_report *report = &p->analysis.report;
    uint64_t missing = kinds;
    for (size_t i = 0; i < AG_MIN(report->drafts.count, (size_t)AG_MAX_MENDED); i++) {
        const ag_draft *draft = report->drafts.items[i];
        uint64_t kind = (uint64_t)1 << draft->finding.cost.kind;
        if (!(kinds & kind))
            continue;
        if (draft->finding.cost.kind == AG_FINDING_IDLE_EXECUTORS)
            return ag_fail(err, AG_BAD_REQUEST,
                           "\"mend\": idle executors are mended by a smaller size, so ask for one.");
        variation->mended |= (uint64_t)1 << i;
        variation->executor_bytes -= draft->freed_memory;
        missing &= ~kind;
    }
    return !missing || ag_fail(err, AG_BAD_REQUEST, "\"mend\": this run has no finding of the kind %s.",
                               ag_finding_kind_type.names[__builtin_ctzll(missing)]);
}

#define SAY(...) AG_APPEND(arena, basis, ag_arena_printf(arena, __VA_ARGS__))

static ag_str_list basis_of(const ag_predictor *p, ag_cluster_size size, bool has_mends, ag_arena *arena)
{
    const double far = 2, mostly_waiting = 0.2;
    const ag_workload *workload = &p->model.workload;
    ag_str_list basis = {0};
    double tasks = 0;
    AG_EACH (stage, workload->stages)
        tasks += (double)stage->tasks;
    SAY("This run's tasks (%s) and stages (%s) were scheduled again, with the driver's own time as it was.",
        ag_figure_text(arena, tasks, AG_UNIT_COUNT),
        ag_figure_text(arena, (double)workload->stages.count, AG_UNIT_COUNT));
    const char *sizes = "";
    for (size_t i = 0; i < p->scaling.size_count; i++)
        sizes = ag_arena_printf(arena, "%s%s%" PRId64, sizes,
                                !i                              ? ""
                                : i + 1 < p->scaling.size_count ? ", "
                                                                : " and ",
                                p->scaling.sizes[i].cores)
                    .ptr;
    if (p->scaling.size_count > 1)
        SAY("How task times change with the size was learnt from this job's runs on %s cores.", sizes);
    else if (p->scaling.busy_share < mostly_waiting)
        SAY("Its tasks mostly waited, so their times are taken to stay. What they wait for may not bear more of them.");
    else
        SAY("No earlier run of this job had another size, so its tasks are taken to slow down as is usual in a larger "
            "cluster.");
    if (workload->allocation.is_dynamic)
        SAY("The size is the upper bound of dynamic allocation. An executor is taken to start in %s.",
            ag_figure_text(arena, workload->allocation.start_up, AG_UNIT_MILLIS));
    else if (p->analysis.stats.is_local)
        SAY("It ran in local mode, and the log does not show how many cores the machine has.");
    if (ag_setting_is(&p->analysis.stats, "spark.scheduler.mode", "FAIR"))
        SAY("The log does not show the weights of FAIR pools, so they are taken to be equal.");
    if (has_mends)
        SAY("A mended finding is taken to go away wholly, which its change may not achieve.");
    if (ag_doublings_from_known(&p->scaling, size.cores) > far)
        SAY("This size is over four times away from any that the job has had, which the model was not tested on.");
    SAY("Memory is taken to suffice: spills, evicted caches and failures that another size might bring are not "
        "foreseen.");
    return basis;
}

static void describe_curve(const ag_predictor *p, int64_t deadline, const ag_variation *variation, ag_whatif *answer)
{
    const double same_cost = 1e-3;
    ag_arena *arena = p->analysis.stats.app->reader->arena;
    int64_t own = ag_steps_in(p, p->model.size.cores);
    answer->curve = ag_predict_curve(p, own / CURVE_BELOW, own * CURVE_ABOVE, variation);
    const ag_prediction *fastest = answer->knee = answer->cheapest = answer->curve.items;
    AG_EACH (point, answer->curve) {
        double weight = ag_prediction_weight(point);
        if (weight * (double)point->duration < ag_prediction_weight(answer->knee) * (double)answer->knee->duration)
            answer->knee = point;
        if (weight <
            ag_prediction_weight(answer->cheapest) * (point->duration < answer->cheapest->duration ? 1 + same_cost : 1))
            answer->cheapest = point;
        fastest = point->duration < fastest->duration ? point : fastest;
    }
    if (deadline != AG_NONE &&
        !(answer->for_deadline = ag_smallest_within(p, answer->curve, deadline, false, variation)))
        answer->reason = ag_arena_printf(
            arena, "No size on the curve meets the deadline. The fastest takes %s, on %" PRId64 " cores.",
            ag_figure_text(arena, (double)fastest->duration, AG_UNIT_MILLIS), fastest->cores);
}

bool ag_answer_whatif(const ag_predictor *predictor, const ag_whatif_question *question, ag_whatif *answer,
                      ag_error *err)
{
    const ag_model *model = &predictor->model;
    ag_arena *arena = predictor->analysis.stats.app->reader->arena;
    *answer = (ag_whatif){!model->refusal, ag_arena_str(arena, ag_str_of(model->refusal))};
    ag_record_init(&ag_prediction_type, &answer->prediction);
    if (model->refusal)
        return true;
    ag_cluster_size size;
    ag_variation variation = {0};
    if (!size_asked(predictor, question, &size, err) ||
        !choose_mends(predictor, question->mended_kinds, &variation, err))
        return false;
    answer->prediction = ag_predict(predictor, size, &variation);
    answer->currency = predictor->prices.currency;
    answer->basis = basis_of(predictor, size, variation.mended, arena);
    answer->size_settings = ag_size_settings(predictor, size);
    answer->fit = AG_ARENA_NEW(arena, ag_model_fit, 1);
    *answer->fit = (ag_model_fit){llround(model->duration), llround(model->replayed.duration),
                                  round(ag_model_error(model) * 1e4) / 1e4};
    if ((question->cores == AG_NONE && question->executors == AG_NONE) || question->deadline != AG_NONE)
        describe_curve(predictor, question->deadline, &variation, answer);
    return true;
}
