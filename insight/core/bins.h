/* How much ran at a time, as a mean over each of a row of equal bins. */
#pragma once

#include "insight/core/app_reader.h"

typedef struct {
    int64_t start, end, width;
    size_t count;
} ag_bins;

/* At most `most` bins over the window, whose open ends come from `whole`. */
ag_bins ag_bins_over(ag_range window, ag_range whole, int64_t most);

/* A stretch takes constant time, however many bins it covers. */
typedef struct {
    const ag_bins *bins;
    double *areas, *steps; /* of bins that are partly covered; how the level of whole ones changes */
} ag_load;

ag_load ag_load_new(const ag_bins *bins, ag_arena *arena);
void ag_load_add(ag_load *load, int64_t start, int64_t end, int64_t weight);
ag_f64_list ag_load_means(ag_load *load); /* to three decimals; uses the load up */
