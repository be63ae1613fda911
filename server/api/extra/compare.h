/* The comparison of two stores, for the route and for the command. */
#pragma once

#include "insight/compare/compare.h"

typedef struct {
    ag_reader *reader;
    int64_t clock;
    ag_run run;
} ag_opened_run;

/* The readers share an arena, which gets the answer. */
ag_comparison ag_compare_opened(const ag_opened_run *before, const ag_opened_run *after, ag_compare_options options);
