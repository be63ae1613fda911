/* The noise floor: which changes of a quantity mean something. */
#pragma once

#include "schemas/comparison.h"

ag_change ag_judge_total(ag_quantity quantity, int64_t before, int64_t after);

/* Judges a query or stage. `total` is the whole run's amount. */
ag_change ag_judge_part(ag_quantity quantity, int64_t before, int64_t after, int64_t total);

/* Judges the numbers of partitions of a stage, which follow the size of its data. */
bool ag_partitions_differ(int64_t before, int64_t after);

/* Returns the smallest change that counts, however small the two sides are. */
int64_t ag_min_change(ag_quantity quantity);

/* Returns the absolute difference. */
double ag_change_size(const ag_change *change);
