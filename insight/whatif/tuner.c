#include "insight/whatif/tuner.h"

#include "insight/text/figures.h"
#include "insight/whatif/proposals.h"

bool ag_choose_goal(int64_t goal, ag_tuning_question *question, ag_error *err)
{
    bool has_deadline = question->deadline != AG_NONE;
    question->goal = (ag_goal)ag_or(goal, has_deadline ? AG_GOAL_DEADLINE : AG_GOAL_COST);
    return has_deadline == (question->goal == AG_GOAL_DEADLINE) ||
           ag_fail(err, AG_BAD_REQUEST, "the goal \"%s\" %s deadline", ag_goal_type.names[question->goal],
                   has_deadline ? "takes no" : "needs a");
}

static ag_measured_run measured_of(const ag_tuner *t)
{
    const ag_findings *findings = &t->predictor->analysis.findings;
    ag_measured_run run = {
        .start_time = t->errors->start_time, .cores = findings->footprint.cores, .duration = t->errors->duration};
    AG_EACH (stage, t->stats->stages)
        run.input_bytes += stage->input_bytes;
    if (findings->holdings) {
        run.resources = AG_ARENA_NEW(t->arena, ag_charge, 1);
        *run.resources = ag_total_held(findings->holdings);
        run.cost = ag_priced(*run.resources, &t->predictor->prices, t->arena).cost;
    }
    return run;
}

static const char *change_text(ag_tuner *t, double then, double now)
{
    double percent = now > 0 ? round(100 * (then / now - 1)) : 0;
    return percent ? AG_TEXT(t, "%.0f%% %s", fabs(percent), percent < 0 ? "less" : "more").ptr : "the same";
}

static ag_str summary_of(ag_tuner *t, bool has_failed)
{
    const ag_tuning *tuning = &t->tuning;
    size_t count = tuning->settings.count;
    if (has_failed)
        return count ? AG_STR("The run failed for lack of memory. These are the settings for its retry.")
                     : AG_STR("The run failed, and its log shows no setting that would mend that. See its diagnosis.");
    if (!count)
        return AG_TEXT(t, "No setting is worth changing for %s.",
                       tuning->goal == AG_GOAL_DEADLINE ? "the deadline" : ag_goal_type.names[tuning->goal]);
    if (!tuning->predicted)
        return AG_TEXT(t, "Change %zu setting%s. What that would gain cannot be predicted.", count,
                       count == 1 ? "" : "s");
    const ag_prediction *then = tuning->predicted;
    const ag_measured_run *now = &tuning->measured;
    ag_str spent = then->cost && now->cost
                       ? AG_TEXT(t, "cost %s", change_text(t, *then->cost, *now->cost))
                       : AG_TEXT(t, "hold %s in cores and %s in memory",
                                 change_text(t, then->resources->core_hours, now->resources->core_hours),
                                 change_text(t, then->resources->memory_hours, now->resources->memory_hours));
    return AG_TEXT(t, "With %zu setting%s changed, the run would take about %s (now %s), and %s.", count,
                   count == 1 ? "" : "s", ag_figure_text(t->arena, (double)then->duration, AG_UNIT_MILLIS),
                   ag_figure_text(t->arena, (double)now->duration, AG_UNIT_MILLIS), spent.ptr);
}

ag_tuning ag_tune(const ag_predictor *predictor, const ag_diagnosis *errors, ag_footprint_list recent,
                  ag_tuning_question question)
{
    const ag_run_stats *stats = &predictor->analysis.stats;
    ag_tuner t = {predictor,
                  stats,
                  stats->app->reader->arena,
                  errors,
                  recent,
                  {question.goal, question.goal == AG_GOAL_DEADLINE ? question.deadline : AG_NONE,
                   .currency = predictor->prices.currency},
                  .size = predictor->model.size};
    t.tuning.measured = measured_of(&t);
    ag_outcome outcome = errors->standing.outcome;
    bool has_failed = outcome == AG_OUTCOME_FAILED || outcome == AG_OUTCOME_ABANDONED;
    bool lacked_memory = ag_tune_for_retry(&t), can_predict = !predictor->model.refusal && !has_failed;
    /* A retry should differ only in what the failure calls for. */
    if (!has_failed)
        ag_tune_by_findings(&t);
    if (!has_failed && !lacked_memory)
        ag_tune_memory(&t);
    if (can_predict && !lacked_memory)
        ag_tune_size(&t);
    else if (!has_failed && !can_predict)
        AG_NOTE(&t, "The size stays, as the run cannot be simulated. %s", predictor->model.refusal);
    if (can_predict && t.size.cores >= predictor->model.min_cores) {
        t.tuning.predicted = AG_ARENA_NEW(t.arena, ag_prediction, 1);
        *t.tuning.predicted = ag_predict(predictor, t.size, &t.variation);
    }
    t.tuning.summary = summary_of(&t, has_failed);
    ag_value_own(&ag_tuning_type, &t.tuning, t.arena);
    return t.tuning;
}
