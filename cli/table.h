/* Aligned columns on standard output. */
#pragma once

#include "schemas/finding.h"

/* The caller sets the first two or three, and zeroes the rest. */
typedef struct {
    ag_arena *arena;
    const char *columns; /* a letter for each: l for one that is aligned left, r for right */
    int max_width;       /* A longer cell pushes only its own row to the right. 0 means 60. */
    ag_str_list cells;
} ag_text_table;

/* These fill the rows from left to right. Control characters are escaped. */
void ag_table_cell(ag_text_table *table, const char *format, ...) AG_PRINTF(2);
void ag_table_figure(ag_text_table *table, double value, ag_figure_unit unit);
void ag_table_headings(ag_text_table *table, const char *headings); /* with commas between them */

void ag_table_print(const ag_text_table *table); /* indented */

/* Says how many rows --limit has left out, if any. */
void ag_print_omission(int64_t total, size_t shown);
