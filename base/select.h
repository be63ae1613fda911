/* Order statistics without sorting. */
#pragma once

#include "base/alloc.h"

/* Sets found[i] to the value that a sort would put at ranks[i]. Ranks ascend and are below `count`.
 * Takes linear time whatever the input, and leaves the values in no useful state. */
void ag_select(int64_t *values, size_t count, const size_t *ranks, size_t rank_count, int64_t *found);
