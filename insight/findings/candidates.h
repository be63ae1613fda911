/* Bounds the number of stages or queries that get a closer look. */
#pragma once

#include "base/alloc.h"

typedef struct {
    int64_t duration;
    const void *item; /* in one array */
} ag_candidate;

typedef AG_VEC(ag_candidate) ag_candidates;

void ag_keep_longest(ag_candidates *candidates); /* the longest first */
