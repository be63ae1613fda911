/* How a run would go on another cluster, and which settings to use. Times are milliseconds. */
#pragma once

#include "schemas/finding.h"

/* A run at one size. With dynamic allocation the size is the upper bound. The truth lies between `durationLow` and
 * `durationHigh` about nine times in ten. `coreTime` is what the executors hold, and `resources` count the driver too.
 * `cost` is absent without prices. */
#define AG_PREDICTION_FIELDS(X)                          \
    X(cores, "cores", i64, AG_OPTIONAL)                  \
    X(executors, "executors", i64, AG_OPTIONAL)          \
    X(executor_cores, "executorCores", i64, AG_OPTIONAL) \
    X(duration, "duration", i64, AG_OPTIONAL)            \
    X(low, "durationLow", i64, AG_OPTIONAL)              \
    X(high, "durationHigh", i64, AG_OPTIONAL)            \
    X(core_time, "coreTime", i64, AG_OPTIONAL)           \
    X(resources, "resources", charge_ref, AG_OPTIONAL)   \
    X(cost, "cost", f64_ref, AG_OPTIONAL)
AG_DECLARE(prediction, AG_PREDICTION_FIELDS);

/* `simulated` is the model's duration for the run's own cluster, and `error` how far that is off, as a share. Every
 * prediction is corrected by it. */
#define AG_MODEL_FIT_FIELDS(X)        \
    X(measured, "measured", i64, 0)   \
    X(simulated, "simulated", i64, 0) \
    X(error, "error", number, 0)
AG_DECLARE(model_fit, AG_MODEL_FIT_FIELDS);

/* A run that did happen. `cores` is the most that it held. `isLearntFrom`: its task times went into the prediction. */
#define AG_MEASURED_RUN_FIELDS(X)                                \
    X(app_id, "id", str, AG_IDENTIFIER)                          \
    X(attempt_id, "attemptId", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(start_time, "startTime", date, 0)                          \
    X(cores, "cores", i64, 0)                                    \
    X(duration, "duration", i64, 0)                              \
    X(input_bytes, "inputBytes", i64, 0)                         \
    X(resources, "resources", charge_ref, AG_OPTIONAL)           \
    X(cost, "cost", f64_ref, AG_OPTIONAL)                        \
    X(is_learnt_from, "isLearntFrom", flag, 0)
AG_DECLARE(measured_run, AG_MEASURED_RUN_FIELDS);

/* Unless it is `predictable`, there is a `reason` and no number. The prediction is for the size that was asked, or else
 * the run's own. `basis` says what it rests on.
 *
 * Without a size there is also the `curve`. Its `knee` has the least product of time and cost, so beyond it cost rises
 * faster than time falls. `forDeadline` is the smallest size that meets the deadline; if none does, `reason` says so.
 * `sizeSettings` ask for the size of the prediction. `runs` are the latest good runs of the same job, this one among
 * them. */
#define AG_WHATIF_FIELDS(X)                                     \
    X(is_predictable, "predictable", flag, 0)                   \
    X(reason, "reason", str, AG_OPTIONAL)                       \
    X(prediction, "prediction", prediction, AG_FLAT)            \
    X(currency, "currency", str, AG_OPTIONAL)                   \
    X(basis, "basis", str_list, 0)                              \
    X(fit, "fit", model_fit_ref, AG_OPTIONAL)                   \
    X(knee, "knee", prediction_ref, AG_OPTIONAL)                \
    X(cheapest, "cheapest", prediction_ref, AG_OPTIONAL)        \
    X(for_deadline, "forDeadline", prediction_ref, AG_OPTIONAL) \
    X(curve, "curve", prediction_list, 0)                       \
    X(size_settings, "sizeSettings", text_map, 0)               \
    X(runs, "runs", measured_run_list, 0)
AG_DECLARE(whatif, AG_WHATIF_FIELDS);

#define AG_GOAL_VALUES(X)   \
    X(AG_GOAL_COST, "cost") \
    X(AG_GOAL_TIME, "time") \
    X(AG_GOAL_DEADLINE, "deadline")
AG_DECLARE_ENUM(goal, AG_GOAL_VALUES);

/* `current` is what the run had, by its settings or else by default. It is empty if the log does not show it. */
#define AG_PROPOSAL_FIELDS(X)       \
    X(key, "key", str, 0)           \
    X(current, "current", str, 0)   \
    X(proposed, "proposed", str, 0) \
    X(reason, "reason", str, 0)     \
    X(evidence, "evidence", figure_list, 0)
AG_DECLARE(proposal, AG_PROPOSAL_FIELDS);

/* The run `measured` had the `keys` as they were proposed for the run before it, `advisedId`. */
#define AG_FOLLOW_UP_FIELDS(X)                             \
    X(advised_id, "advisedId", str, AG_IDENTIFIER)         \
    X(goal, "goal", goal, 0)                               \
    X(keys, "keys", str_list, 0)                           \
    X(predicted, "predicted", prediction_ref, AG_OPTIONAL) \
    X(measured, "measured", measured_run, 0)               \
    X(has_succeeded, "succeeded", flag, 0)
AG_DECLARE(follow_up, AG_FOLLOW_UP_FIELDS);

/* `settings` is empty if there is nothing worth changing. `predicted` is for all of them together, and absent if the
 * run cannot be simulated. `notes` say what was left alone, and why. */
#define AG_TUNING_FIELDS(X)                                \
    X(goal, "goal", goal, 0)                               \
    X(deadline, "deadline", i64, AG_OPTIONAL)              \
    X(summary, "summary", str, 0)                          \
    X(settings, "settings", proposal_list, 0)              \
    X(notes, "notes", str_list, 0)                         \
    X(currency, "currency", str, AG_OPTIONAL)              \
    X(measured, "measured", measured_run, 0)               \
    X(predicted, "predicted", prediction_ref, AG_OPTIONAL) \
    X(follow_ups, "followUps", follow_up_list, 0)
AG_DECLARE(tuning, AG_TUNING_FIELDS);

#define AG_TUNING_STYLE_VALUES(X) \
    X(AG_TUNING_AS_TEXT, "text")  \
    X(AG_TUNING_AS_CONF, "conf")  \
    X(AG_TUNING_AS_PROPERTIES, "properties")
AG_DECLARE_ENUM(tuning_style, AG_TUNING_STYLE_VALUES);
