#include "catalog/fleet/gate.h"

#include <math.h>

#include "catalog/fleet/cost.h"
#include "schemas/fleet.h"

enum { MAX_PASSED_OVER = 7 }; /* After so many slow runs in a row, they begin to count as usual. */

/* The log has a summary. One that lacks events shows only its duration, and the findings that it has. */
static ag_run_figures figures_of(const ag_listed_log *log, ag_arena *arena)
{
    ag_run_figures figures;
    ag_usage usage;
    double *values = figures.values;
    if (!ag_value_decode(&ag_usage_type, &usage, log->usage, arena))
        usage = (ag_usage){0};
    for (int i = 0; i < AG_MEASURES; i++)
        values[i] = usage.cores ? 0 : NAN;
    values[AG_MEASURE_DURATION] = (double)(ag_run_last_time(log) - log->head.start_time);
    if (usage.cores) {
        values[AG_MEASURE_CORE_TIME] = (double)usage.cores->held;
        values[AG_MEASURE_TASK_TIME] = (double)usage.cores->used;
        values[AG_MEASURE_INPUT] = (double)usage.input_bytes;
        values[AG_MEASURE_SHUFFLE] = (double)usage.shuffle_bytes;
        values[AG_MEASURE_SPILL] = (double)usage.disk_spilled;
    }
    const ag_charge *charge = ag_charge_of(log, arena);
    values[AG_MEASURE_COST] = charge && charge->cost ? *charge->cost : NAN;
    AG_EACH (fault, usage.faults)
        values[AG_MEASURE_FINDINGS + fault->kind] = (double)AG_MAX(fault->core_time, 1);
    return figures;
}

static ag_run_figures figures_of_opened(const ag_opened_run *run)
{
    return figures_of(ag_with_summary(run->log, &run->side.app), run->side.app.reader->arena);
}

ag_gate_result ag_result_of_outcome(ag_outcome outcome)
{
    if (outcome == AG_OUTCOME_FAILED || outcome == AG_OUTCOME_ABANDONED)
        return AG_GATE_BROKEN;
    return ag_outcome_is_good(outcome) ? AG_GATE_PASSED : AG_GATE_UNDECIDED;
}

/* A run that fails early would keep within any budget. */
static ag_gate_check check_outcome(const ag_standing *standing, ag_arena *arena)
{
    ag_gate_check check = {AG_STR("outcome"), ag_result_of_outcome(standing->outcome)};
    const char *words = check.result == AG_GATE_PASSED              ? "succeeded"
                        : standing->outcome == AG_OUTCOME_FAILED    ? "failed"
                        : standing->outcome == AG_OUTCOME_ABANDONED ? "was abandoned"
                                                                    : "has not ended, as far as its log shows";
    check.statement = ag_arena_printf(arena, "The run %s (%s).", words, ag_confidence_type.names[standing->confidence]);
    return check;
}

static ag_gate_check check_without_baseline(const ag_budget *budget, const ag_run *run, const ag_gate_options *options)
{
    return (ag_gate_check){budget->text, options->allows_first_run ? AG_GATE_SKIPPED : AG_GATE_UNDECIDED,
                           run->job.ptr ? AG_STR("There is no baseline: no earlier run of the job succeeded.")
                                        : AG_STR("There is no baseline: the run belongs to no job.")};
}

static ag_gate judge(const ag_opened_run *run, ag_run_figures_list baseline, const ag_gate_options *options)
{
    ag_arena *arena = run->side.app.reader->arena;
    ag_run_figures figures = figures_of_opened(run);
    ag_gate gate = {AG_GATE_PASSED, run->side.run, .baseline.kind = options->kind};
    AG_APPEND(arena, gate.checks, check_outcome(&gate.run.standing, arena));
    AG_EACH (budget, options->budgets)
        AG_APPEND(arena, gate.checks,
                  ag_budget_is_relative(budget) && !baseline.count
                      ? check_without_baseline(budget, &gate.run, options)
                      : ag_budget_check(budget, &figures, baseline, ag_currency(), arena));
    AG_EACH (check, gate.checks)
        gate.result = AG_MAX(gate.result, check->result);
    return gate;
}

static void add_comparison(ag_gate *gate, const ag_compared_side *before, const ag_compared_side *after,
                           const ag_gate_options *options)
{
    gate->comparison = AG_ARENA_NEW(after->app.reader->arena, ag_comparison, 1);
    *gate->comparison = ag_compare_runs(before, after, options->comparison);
}

ag_gate ag_gate_against_run(const ag_opened_run *pinned, const ag_opened_run *run, const ag_gate_options *options)
{
    ag_run_figures figures = figures_of_opened(pinned);
    ag_gate gate = judge(run, (ag_run_figures_list){&figures, 1}, options);
    gate.baseline.kind = AG_BASELINE_PINNED;
    AG_APPEND(run->side.app.reader->arena, gate.baseline.runs,
              (ag_attempt_name){pinned->side.run.app_id, pinned->side.run.attempt_id});
    add_comparison(&gate, &pinned->side, &run->side, options);
    return gate;
}

static ag_run_figures_list slice(ag_run_figures_list runs, size_t first, size_t count)
{
    return (ag_run_figures_list){runs.items + first, AG_MIN(count, runs.count - first)};
}

/* It takes more than half of them, so that one odd fast run does not make the usual ones look slow. */
static bool is_slow_beside(const ag_run_figures *run, ag_run_figures_list others, ag_budgets budgets)
{
    ag_arena scratch = {0};
    bool is_slow = false;
    AG_EACH (budget, budgets) {
        size_t broken = 0;
        for (size_t i = 0; i < others.count && ag_budget_is_relative(budget); i++) {
            broken += ag_budget_check(budget, run, slice(others, i, 1), AG_NO_STR, &scratch).result == AG_GATE_BROKEN;
            ag_arena_reset(&scratch);
        }
        is_slow |= 2 * broken > others.count;
    }
    ag_arena_free(&scratch);
    return is_slow;
}

/* Counts the latest runs that all break a budget against those before them. They are this run's earlier tries, which
 * would otherwise lift the median until one passes. */
static size_t count_slow_tries(ag_run_figures_list runs, const ag_gate_options *options)
{
    for (size_t tries = runs.count ? AG_MIN(runs.count - 1, (size_t)MAX_PASSED_OVER) : 0; tries; tries--) {
        size_t slow = 0;
        while (slow < tries && is_slow_beside(&runs.items[slow], slice(runs, tries, options->runs), options->budgets))
            slow++;
        if (slow == tries)
            return tries;
    }
    return 0;
}

ag_gate ag_gate_against_history(const ag_history *history, ag_opened_run *run, const ag_gate_options *options)
{
    ag_arena *arena = run->side.app.reader->arena;
    size_t wanted = options->kind == AG_BASELINE_MEDIAN ? options->runs + MAX_PASSED_OVER : 1;
    ag_log_list good = ag_find_good_runs(history, run->log, &run->side, wanted);
    ag_run_figures *figures = AG_ARENA_NEW(arena, ag_run_figures, good.count);
    for (size_t i = 0; i < good.count; i++)
        figures[i] = figures_of(good.items[i], arena);
    ag_run_figures_list all = {figures, good.count};
    size_t tries = count_slow_tries(all, options);
    ag_run_figures_list baseline = slice(all, tries, options->runs);

    ag_gate gate = judge(run, baseline, options);
    double median = ag_median_figure(baseline, AG_MEASURE_DURATION);
    const ag_listed_log *typical = NULL;
    for (size_t i = 0; i < tries + baseline.count; i++) {
        ag_attempt_name_list *names = i < tries ? &gate.baseline.passed_over : &gate.baseline.runs;
        AG_APPEND(arena, *names, (ag_attempt_name){good.items[i]->head.app_id, good.items[i]->head.attempt_id});
        if (!typical && i >= tries && figures[i].values[AG_MEASURE_DURATION] == median)
            typical = good.items[i];
    }
    ag_compared_side before = {typical ? history->open(history->caller, typical) : (ag_app_reader){0}};
    if (before.app.reader) {
        before.run = ag_stored_run_of(history->outcomes, typical, before.app.reader);
        add_comparison(&gate, &before, &run->side, options);
    }
    return gate;
}
