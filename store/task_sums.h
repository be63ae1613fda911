/* Sums task rows. A replay sums the successful ones as they end, so that a whole application's totals need only the
 * others to be read. */
#pragma once

#include "base/map.h"
#include "schemas/task.h"
#include "schemas/work.h"

/* A zeroed one is empty. */
typedef struct {
    ag_task_sums sums; /* It lasts until the adder is freed. */
    ag_map executors;  /* This maps an id to its place in the list, plus 1. */
    ag_arena arena;
} ag_task_adder;

/* `taken` is how long the attempt ran, which the row of an unfinished one does not say. */
void ag_adder_add_row(ag_task_adder *adder, const ag_task_row *row, int64_t taken);
void ag_adder_add_sums(ag_task_adder *adder, const ag_task_sums *more);
void ag_adder_free(ag_task_adder *adder);

void ag_add_work(ag_work *sum, const ag_work *more);
void ag_add_time(ag_time_split *split, const ag_task_row *row, int64_t taken);
