/* Holds a run to its budgets, against a baseline from its job's history. */
#pragma once

#include "catalog/fleet/baseline.h"
#include "insight/compare/budget.h"

#define AG_DEFAULT_BASELINE_RUNS "7"
enum { AG_MAX_BASELINE_RUNS = 50 };

typedef struct {
    ag_budgets budgets;
    ag_baseline_kind kind;
    size_t runs;           /* A median is of at most so many. */
    bool allows_first_run; /* Without a baseline, relative budgets are skipped. */
    ag_compare_options comparison;
} ag_gate_options;

typedef struct {
    const ag_listed_log *log;
    ag_compared_side side;
} ag_opened_run;

/* The result is in the arena of the run's reader. It may borrow from the history's view. */
ag_gate ag_gate_against_history(const ag_history *history, ag_opened_run *run, const ag_gate_options *options);
ag_gate ag_gate_against_run(const ag_opened_run *pinned, const ag_opened_run *run, const ag_gate_options *options);

/* Whether the run succeeded, as a gate's first check has it. */
ag_gate_result ag_result_of_outcome(ag_outcome outcome);
