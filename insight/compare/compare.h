/* What changed from one run to another. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/comparison.h"

typedef struct {
    ag_app_reader app;
    ag_run run;
} ag_compared_side;

typedef struct {
    size_t limit; /* It applies to each list of queries or stages. */
    bool lists_unchanged;
} ag_compare_options;

/* The two readers share an arena, which holds the result. */
ag_comparison ag_compare_runs(const ag_compared_side *before, const ag_compared_side *after,
                              ag_compare_options options);
