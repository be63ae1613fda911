/* Averages how much ran at a time over bins of equal width. */
#pragma once

#include "insight/core/app_reader.h"

typedef struct {
    int64_t start, end, width;
    size_t count;
} ag_bins;

/* An open end of the window is taken from `whole`. */
ag_bins ag_bins_over(ag_range window, ag_range whole, int64_t max_bins);

/* Adding an interval takes constant time, however many bins it covers. */
typedef struct {
    const ag_bins *bins;
    double *areas; /* These correct the bins that an interval covers only in part. */
    double *steps; /* The level changes by this much at each bin. */
} ag_load;

ag_load ag_load_new(const ag_bins *bins, ag_arena *arena);
void ag_load_add(ag_load *load, int64_t start, int64_t end, double weight);
ag_f64_list ag_load_means(ag_load *load); /* Rounds to three decimals. Call it only once. */
