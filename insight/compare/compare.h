/* What changed from one run to another. */
#pragma once

#include "insight/lens.h"
#include "schemas/comparison.h"

typedef struct {
    ag_lens lens;
    ag_run run;
} ag_comparand;

typedef struct {
    size_t limit; /* of each list of queries or stages */
    bool lists_unchanged;
} ag_compare_options;

/* The two readers share an arena, which gets the answer. */
ag_comparison ag_compare_runs(const ag_comparand *before, const ag_comparand *after, ag_compare_options options);
