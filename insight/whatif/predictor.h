/* Predicts a run at other sizes, with its range and its cost. */
#pragma once

#include "insight/findings/findings.h"
#include "insight/whatif/scaling.h"
#include "schemas/whatif.h"

/* It must stay in place. What it gives is in the arena of the run's reader. */
typedef struct {
    ag_analysis analysis;
    ag_model model; /* If it has a refusal, nothing can be predicted. */
    ag_scaling scaling;
    ag_prices prices;
    double noise; /* Runs of the job at one size differ by this share. */
    ag_arena arena;
} ag_predictor;

void ag_predictor_open(ag_predictor *predictor, const ag_app_reader *app, ag_prices prices);
void ag_predictor_close(ag_predictor *predictor);

/* What would be different, besides the size. Zeroed is nothing. */
typedef struct {
    uint64_t mended;              /* This has a bit for each of the analysis's first findings. */
    double executor_bytes;        /* Each executor has this much more memory, */
    double driver_bytes;          /* and the driver this much. Either may be negative. */
    const int64_t *min_executors; /* If it is set, dynamic allocation starts with so many and keeps them. */
} ag_variation;

enum { AG_MAX_MENDED = 64 };

ag_prediction ag_predict(const ag_predictor *predictor, ag_cluster_size size, const ag_variation *variation);

/* A size on the curve is a number of steps: of executors, or in local mode of tasks that run at once. */
ag_cluster_size ag_size_of_steps(const ag_predictor *predictor, int64_t steps);
int64_t ag_steps_in(const ag_predictor *predictor, int64_t cores);

/* Predicts about three sizes in each doubling between the bounds, and the run's own. It ends where more cores stay
 * idle. */
ag_prediction_list ag_predict_curve(const ag_predictor *predictor, int64_t min_steps, int64_t max_steps,
                                    const ag_variation *variation);

/* Finds the smallest size within the curve's bounds that meets the deadline, or gives NULL. A careful one meets it even
 * at the upper end of its range. */
ag_prediction *ag_smallest_within(const ag_predictor *predictor, ag_prediction_list curve, int64_t deadline,
                                  bool is_careful, const ag_variation *variation);

static inline double ag_prediction_weight(const ag_prediction *prediction)
{
    return prediction->cost ? *prediction->cost : prediction->resources->core_hours;
}
