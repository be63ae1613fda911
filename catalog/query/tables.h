/* The tables that a statement can read, and their columns. */
#pragma once

#include "catalog/query/run_rows.h"
#include "catalog/query/store_rows.h"

typedef enum { AG_FROM_APPLICATIONS, AG_FROM_ATTEMPTS, AG_FROM_DETAILS, AG_FROM_STORES } ag_table_origin;

enum { AG_MAX_ROW_PARTS = 8 };

/* The first column of each is the run's id. Where a run has many rows, one part is their encoded form. */
typedef struct {
    const char *name, *description;
    ag_table_origin origin;
    const ag_row_part *parts[AG_MAX_ROW_PARTS];
    double rows_per_run; /* This is a guess, for SQLite's planner. */
    ag_detail_table details;
    ag_store_lister *list;
} ag_sql_table;

extern const ag_sql_table ag_sql_tables[];
extern const size_t ag_sql_table_count;

typedef struct {
    ag_str name;
    const char *note;
    const ag_type *type;
    size_t part, offset;
    size_t number; /* This is its place in the table, which is below 64. */
} ag_sql_column;

typedef struct {
    ag_sql_column *items;
    size_t count;
} ag_sql_columns;

ag_sql_columns ag_columns_of(const ag_sql_table *table, ag_arena *arena);
const char *ag_sql_type_name(const ag_type *type);
