/* Whether a run kept within its budgets. */
#pragma once

#include "schemas/comparison.h"

/* The later a result is here, the more it weighs: a gate has the heaviest of its checks' results, and at least
 * `passed`. `skipped`: there is no baseline, and the caller allows that. `undecided`: the logs cannot tell. */
#define AG_GATE_RESULT_VALUES(X)      \
    X(AG_GATE_SKIPPED, "skipped")     \
    X(AG_GATE_PASSED, "passed")       \
    X(AG_GATE_UNDECIDED, "undecided") \
    X(AG_GATE_BROKEN, "broken")
AG_DECLARE_ENUM(gate_result, AG_GATE_RESULT_VALUES);

/* The numbers are milliseconds, bytes or money. `limit` is the highest `value` that passes. No text is a log's. */
#define AG_GATE_CHECK_FIELDS(X)                   \
    X(budget, "budget", str, 0)                   \
    X(result, "result", gate_result, 0)           \
    X(statement, "statement", str, 0)             \
    X(value, "value", f64_ref, AG_OPTIONAL)       \
    X(baseline, "baseline", f64_ref, AG_OPTIONAL) \
    X(limit, "limit", f64_ref, AG_OPTIONAL)
AG_DECLARE(gate_check, AG_GATE_CHECK_FIELDS);

#define AG_BASELINE_KIND_VALUES(X)  \
    X(AG_BASELINE_MEDIAN, "median") \
    X(AG_BASELINE_LAST, "last")     \
    X(AG_BASELINE_PINNED, "pinned")
AG_DECLARE_ENUM(baseline_kind, AG_BASELINE_KIND_VALUES);

#define AG_ATTEMPT_NAME_FIELDS(X)       \
    X(app_id, "id", str, AG_IDENTIFIER) \
    X(attempt_id, "attemptId", str, AG_OPTIONAL | AG_IDENTIFIER)
AG_DECLARE(attempt_name, AG_ATTEMPT_NAME_FIELDS);

/* Both lists have the newest first. `passedOver` are later than `runs`, and broke one of the budgets themselves. */
#define AG_GATE_BASELINE_FIELDS(X)        \
    X(kind, "kind", baseline_kind, 0)     \
    X(runs, "runs", attempt_name_list, 0) \
    X(passed_over, "passedOver", attempt_name_list, 0)
AG_DECLARE(gate_baseline, AG_GATE_BASELINE_FIELDS);

/* The first check is that the run succeeded. `comparison` is with the baseline's run of median duration. */
#define AG_GATE_FIELDS(X)                     \
    X(result, "result", gate_result, 0)       \
    X(run, "run", run, 0)                     \
    X(checks, "checks", gate_check_list, 0)   \
    X(baseline, "baseline", gate_baseline, 0) \
    X(comparison, "comparison", comparison_ref, AG_OPTIONAL)
AG_DECLARE(gate, AG_GATE_FIELDS);
