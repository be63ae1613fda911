/* The rows of an SQL statement, whose columns and types are known only when it has run. */
#pragma once

#include "schemas/schema.h"

/* A time is text, as SQLite's own functions write it: 2026-02-03 16:42:59.720. */
typedef enum { AG_CELL_NULL, AG_CELL_BOOL, AG_CELL_INTEGER, AG_CELL_REAL, AG_CELL_TIME, AG_CELL_TEXT } ag_cell_kind;

typedef struct {
    ag_cell_kind kind;
    union {
        bool flag;
        int64_t integer;
        double real;
        ag_str text;
    };
} ag_cell;

typedef struct {
    ag_str name;       /* No two columns have the same. */
    ag_cell_kind kind; /* Every cell of the column can be turned into this kind. */
} ag_result_column;

/* Zeroed is empty. */
typedef struct {
    struct {
        ag_result_column *items;
        size_t count;
    } columns;
    size_t rows;
    ag_buf cells;
    ag_arena arena;
} ag_result;

/* A name that is taken gets a number, as in name_2. */
void ag_result_add_column(ag_result *result, ag_str name);

/* Fills the rows from left to right. The caller counts them. */
void ag_result_add_cell(ag_result *result, size_t column, ag_cell cell);

/* Takes the next cell off `rest`, which starts as the result's cells. Its text points into them. */
ag_cell ag_result_next_cell(ag_str *rest);

/* Turns a cell into its column's kind. New text goes into the arena. */
ag_cell ag_cell_as(ag_cell cell, ag_cell_kind kind, ag_arena *arena);

void ag_result_free(ag_result *result);
