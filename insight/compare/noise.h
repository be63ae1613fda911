/* The noise floor: which changes of a quantity mean something. */
#pragma once

#include "schemas/comparison.h"

ag_change ag_judge_total(ag_quantity quantity, int64_t before, int64_t after);

/* Of a query or stage. `total` is that of the whole run. */
ag_change ag_judge_part(ag_quantity quantity, int64_t before, int64_t after, int64_t total);

double ag_change_size(const ag_change *change); /* in its unit, whichever way it went */
