/* A comparison as text for people. */
#pragma once

#include "schemas/comparison.h"

/* The limit applies to jars, and to settings other than Spark's. */
void ag_print_comparison(const ag_comparison *comparison, size_t limit, ag_arena *arena);

void ag_print_run(const char *label, const ag_compared_run *compared, ag_arena *arena);

/* Returns a text such as "+156 ms, +46%". */
const char *ag_change_text(const ag_change *change, ag_arena *arena);
