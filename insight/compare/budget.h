/* Limits on what a run may take, such as duration>30% or spill>1G, and how a run's figures stand against them. */
#pragma once

#include "base/error.h"
#include "schemas/gate.h"

typedef enum {
    AG_MEASURE_DURATION,
    AG_MEASURE_CORE_TIME,
    AG_MEASURE_TASK_TIME,
    AG_MEASURE_COST,
    AG_MEASURE_INPUT,
    AG_MEASURE_SHUFFLE,
    AG_MEASURE_SPILL,
    AG_MEASURE_FINDINGS, /* From here on there is one for each kind of finding: the core time that it lost. */
    AG_MEASURES = AG_MEASURE_FINDINGS + AG_FINDING_KINDS,
} ag_measure;

/* A value is NaN if the log does not show it. That of a finding is 0 only if the run does not have it. */
typedef struct {
    double values[AG_MEASURES];
} ag_run_figures;

typedef struct {
    const ag_run_figures *items;
    size_t count;
} ag_run_figures_list;

typedef struct {
    ag_str text;
    enum {
        AG_BUDGET_CEILING,     /* spill>1G */
        AG_BUDGET_FINDING,     /* finding:dataSkew */
        AG_BUDGET_GROWTH,      /* duration>+5m */
        AG_BUDGET_PERCENT,     /* duration>30% */
        AG_BUDGET_NEW_FINDING, /* new:dataSkew */
    } form;
    int first, end; /* It is about these measures. Only `any` kind of finding makes that more than one. */
    double amount;
} ag_budget;

typedef struct {
    ag_budget *items;
    size_t count;
} ag_budgets;

/* Appends the budgets in a text, which has commas between them. */
bool ag_budgets_parse(ag_str text, ag_budgets *budgets, ag_arena *arena, ag_error *err);

static inline bool ag_budget_is_relative(const ag_budget *budget)
{
    return budget->form >= AG_BUDGET_GROWTH;
}

/* Of two middle values it takes the lower, so that one slow run beside one good one does not raise a limit. */
double ag_median_figure(ag_run_figures_list runs, int measure);

/* A relative budget needs at least one run in the baseline. `currency` may be absent. */
ag_gate_check ag_budget_check(const ag_budget *budget, const ag_run_figures *run, ag_run_figures_list baseline,
                              ag_str currency, ag_arena *arena);
