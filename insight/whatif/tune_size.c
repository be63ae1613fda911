/* Chooses the cluster's size from the curve, for the goal. */
#include "insight/text/figures.h"
#include "insight/whatif/proposals.h"
#include "insight/whatif/size_settings.h"

#define ALLOCATION "spark.dynamicAllocation."

/* The fewest cores are nearly always the cheapest, so the goal of cost allows only so much more time. A change has to
 * gain a share and an amount, or it is lost in the noise between runs. */
static const double MAX_SLOWDOWN = 1.25, NEAR_FASTEST = 1.05;
static const double MIN_SAVED_SHARE = 0.25, MIN_SAVED_CORE_TIME = 60e3, MIN_GAINED_SHARE = 0.2, MIN_GAINED_TIME = 2e3;
static const double MOSTLY_WAITING = 0.5;

static bool saves_enough(const ag_prediction *now, const ag_prediction *then)
{
    return ag_prediction_weight(then) <= (1 - MIN_SAVED_SHARE) * ag_prediction_weight(now) &&
           (double)(now->core_time - then->core_time) >= MIN_SAVED_CORE_TIME;
}

static const ag_prediction *for_cost(ag_prediction_list curve, const ag_prediction *now)
{
    const ag_prediction *best = now;
    AG_EACH (point, curve)
        if ((double)point->duration <= MAX_SLOWDOWN * (double)now->duration &&
            ag_prediction_weight(point) < ag_prediction_weight(best))
            best = point;
    return saves_enough(now, best) ? best : NULL;
}

static const ag_prediction *for_time(ag_prediction_list curve, const ag_prediction *now)
{
    int64_t least = now->duration;
    AG_EACH (point, curve)
        least = AG_MIN(least, point->duration);
    AG_EACH (point, curve)
        if ((double)point->duration <= NEAR_FASTEST * (double)least)
            return (double)(now->duration - point->duration) >=
                           fmax(MIN_GAINED_SHARE * (double)now->duration, MIN_GAINED_TIME)
                       ? point
                       : NULL;
    return NULL;
}

static const ag_prediction *for_deadline(ag_tuner *t, ag_prediction_list curve, const ag_prediction *now)
{
    const ag_prediction *enough = ag_smallest_within(t->predictor, curve, t->tuning.deadline, true, &t->variation);
    if (enough && now->duration <= t->tuning.deadline)
        return enough->cores < now->cores && saves_enough(now, enough) ? enough : NULL;
    if (enough || now->duration <= t->tuning.deadline)
        return enough;
    AG_NOTE(t, "No size within %d times this run's is sure to meet the deadline.", AG_MAX_SIZE_STEP);
    return for_time(curve, now);
}

static void explain(ag_tuner *t, ag_proposal *proposal, const ag_prediction *now, const ag_prediction *then,
                    const char *change)
{
    const char *time = ag_add_evidence(t, proposal, "time then", (double)then->duration, AG_UNIT_MILLIS);
    const char *held = ag_add_evidence(t, proposal, "core time then", (double)then->core_time, AG_UNIT_MILLIS);
    const char *time_now = ag_add_evidence(t, proposal, "time now", (double)now->duration, AG_UNIT_MILLIS);
    proposal->reason =
        AG_TEXT(t, "%s, it would take %s in place of %s, and hold %s of core time in place of %s.", change, time,
                time_now, held, ag_add_evidence(t, proposal, "core time now", (double)now->core_time, AG_UNIT_MILLIS));
}

/* With dynamic allocation, a high lower bound is what holds idle executors. */
static void lower_the_minimum(ag_tuner *t, ag_prediction *now)
{
    static const char *const keys[] = {ALLOCATION "minExecutors", ALLOCATION "initialExecutors",
                                       "spark.executor.instances"};
    const ag_allocation *allocation = &t->predictor->model.workload.allocation;
    int64_t *fewer = AG_ARENA_NEW(t->arena, int64_t, 1);
    *fewer = (allocation->initial + AG_MAX_SIZE_STEP - 1) / AG_MAX_SIZE_STEP;
    double asked = 0;
    for (size_t i = 0; i < AG_COUNT(keys); i++)
        asked = fmax(asked, ag_parse_amount(ag_map_value(t->stats->settings, keys[i]), 0));
    bool is_unasked = asked < (double)allocation->initial; /* No setting governs what a platform starts by itself. */
    if (!allocation->is_dynamic || is_unasked || *fewer >= allocation->initial || t->tuning.goal == AG_GOAL_TIME)
        return;
    ag_variation variation = t->variation;
    variation.min_executors = fewer;
    ag_prediction then = ag_predict(t->predictor, t->size, &variation);
    bool is_in_time = t->tuning.goal == AG_GOAL_COST ? (double)then.duration <= MAX_SLOWDOWN * (double)now->duration
                                                     : then.high <= t->tuning.deadline;
    if (!is_in_time || !saves_enough(now, &then))
        return;
    for (size_t i = 0; i < AG_COUNT(keys); i++) {
        bool is_higher = ag_parse_amount(ag_map_value(t->stats->settings, keys[i]), 0) > (double)*fewer;
        ag_proposal *proposal = is_higher ? ag_propose(t, keys[i], AG_NO_STR, AG_TEXT(t, "%" PRId64, *fewer)) : NULL;
        if (proposal)
            explain(t, proposal, now, &then, "With fewer executors that are always kept");
    }
    t->variation = variation;
    *now = then;
}

/* One executor can only shrink by having fewer cores. */
static ag_prediction_list sizes_in_reach(ag_tuner *t)
{
    const ag_predictor *p = t->predictor;
    int64_t own = ag_steps_in(p, t->size.cores), max = own * AG_MAX_SIZE_STEP;
    if (p->model.workload.allocation.is_dynamic) /* It did not want more, unless it reached its bound. */
        max = ag_parse_amount(ag_map_value(t->stats->settings, ALLOCATION "maxExecutors"), INFINITY) > (double)own
                  ? own
                  : max;
    if (t->stats->is_local && p->scaling.busy_share >= MOSTLY_WAITING && t->tuning.goal != AG_GOAL_COST) {
        AG_NOTE(
            t,
            "More cores are not proposed: it ran in local mode, and the log does not show how many the machine has.");
        max = own;
    }
    ag_prediction_list curve = ag_predict_curve(p, (own + AG_MAX_SIZE_STEP - 1) / AG_MAX_SIZE_STEP, max, &t->variation),
                       all = {0};
    for (int64_t part = AG_MAX_SIZE_STEP; own == 1 && !t->stats->is_local && part > 1; part /= 2) {
        int64_t cores = t->size.cores / part;
        if (cores >= AG_MAX(p->model.min_cores, 1))
            AG_APPEND(t->arena, all, ag_predict(p, (ag_cluster_size){cores, cores}, &t->variation));
    }
    AG_EACH (point, curve)
        AG_APPEND(t->arena, all, *point);
    return all;
}

/* Fewer executors have less memory between them, for caches and for each one's share of the shuffles. */
static bool may_shrink(ag_tuner *t)
{
    bool has_failed_for_memory = false;
    AG_EACH (cost, t->predictor->analysis.findings.totals)
        has_failed_for_memory |= cost->kind == AG_FINDING_EVICTED_CACHE || cost->kind == AG_FINDING_OUT_OF_MEMORY;
    return !has_failed_for_memory && !t->stats->is_local; /* Local mode has no executors to give back. */
}

void ag_tune_size(ag_tuner *tuner)
{
    ag_prediction now = ag_predict(tuner->predictor, tuner->size, &tuner->variation);
    ag_prediction before = now;
    lower_the_minimum(tuner, &now);
    if (tuner->tuning.goal == AG_GOAL_COST && now.core_time < before.core_time)
        return; /* That step has used up the time that the goal allows. */
    ag_prediction_list curve = sizes_in_reach(tuner);
    const ag_prediction *then = tuner->tuning.goal == AG_GOAL_COST   ? for_cost(curve, &now)
                                : tuner->tuning.goal == AG_GOAL_TIME ? for_time(curve, &now)
                                                                     : for_deadline(tuner, curve, &now);
    if (!then || then->cores == now.cores || (then->cores < now.cores && !may_shrink(tuner)))
        return;
    ag_cluster_size size = {then->cores, then->executor_cores};
    ag_text_map settings = ag_size_settings(tuner->predictor, size),
                current = ag_size_settings(tuner->predictor, tuner->size);
    const char *change = AG_TEXT(tuner, "On %" PRId64 " cores in place of %" PRId64, then->cores, now.cores).ptr;
    AG_EACH (setting, settings) {
        ag_str had =
            ag_str_or(ag_map_value(tuner->stats->settings, setting->key.ptr), ag_map_value(current, setting->key.ptr));
        ag_proposal *proposal = ag_propose(tuner, setting->key.ptr, had, setting->value);
        if (proposal)
            explain(tuner, proposal, &now, then, change);
    }
    if (settings.count)
        tuner->size = size;
    else
        AG_NOTE(tuner, "%s, it would take %s. No Spark setting sizes this cluster, so change its number of workers.",
                change, ag_figure_text(tuner->arena, (double)then->duration, AG_UNIT_MILLIS));
}
