/* Quantiles of a stage attempt's task metrics, by Spark's rules. */
#pragma once

#include "schemas/distribution.h"
#include "store/reader.h"

/* The place of a quantile among `count` sorted values: no interpolation. */
static inline size_t ag_quantile_rank(double quantile, size_t count)
{
    double rank = quantile * (double)count;
    return rank < (double)count ? (size_t)rank : count - 1;
}

/* The quantiles ascend, and none is negative. The lists go into the reader's arena. False if no task succeeded. */
bool ag_task_quantiles(ag_reader *reader, int64_t stage, int64_t attempt, int64_t clock, ag_f64_list quantiles,
                       ag_task_spread *spread);

/* The same, but no other task has a part in any of them. */
bool ag_success_quantiles(ag_reader *reader, int64_t stage, int64_t attempt, ag_f64_list quantiles,
                          ag_task_spread *spread);
