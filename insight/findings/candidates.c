#include "insight/findings/candidates.h"

#include "insight/findings/thresholds.h"

static int compare_candidates(const void *left, const void *right)
{
    const ag_candidate *a = left, *b = right;
    return a->duration != b->duration ? AG_COMPARE(b->duration, a->duration) : AG_COMPARE(a->item, b->item);
}

void ag_keep_longest(ag_candidates *candidates)
{
    AG_SORT(*candidates, compare_candidates);
    candidates->count = AG_MIN(candidates->count, (size_t)ag_threshold.inspected);
}
