/* Walks over the rows of a table that pass some tests of equality. It knows nothing of SQLite. */
#pragma once

#include "base/clock.h"
#include "catalog/query/tables.h"

enum { AG_MAX_TERMS = 6 };

/* A column that must have a value. An absent value tests nothing. */
typedef struct {
    const ag_sql_column *column;
    ag_cell value;
} ag_term;

typedef struct {
    ag_str run_id; /* It is absent for all runs. */
    ag_term terms[AG_MAX_TERMS];
    size_t term_count;
} ag_row_filter;

/* `bytes` is an encoded row, and absent in a table that has one row for each owner. */
typedef struct {
    ag_owner owner;
    ag_str bytes;
} ag_row_place;

typedef struct {
    ag_statement *statement;
    const ag_sql_table *table;
    ag_row_place row;

    /* The rest is private. */
    ag_row_filter filter;
    ag_found_owners found;
    ag_owners owners;
    ag_owner walked; /* The rows that are left of it are `rest`, and then those of `walk`. */
    ag_str rest, needle;
    const char *hit; /* The needle is next found here. */
    ag_walk *walk;
    ag_buf chunk;
    int64_t chunk_spent;
    void *parts[AG_MAX_ROW_PARTS];
    unsigned filled, of_row; /* These have a bit for each part that is up to date, and that each row has anew. */
    uint64_t masked;         /* It has a bit for each column of the owner that has been masked. */
    size_t row_part;
    ag_arena arena, for_filter, for_owner;
    char date[AG_DATE_SIZE];
    unsigned steps;
} ag_cursor;

void ag_cursor_init(ag_cursor *cursor, ag_statement *statement, const ag_sql_table *table);
void ag_cursor_free(ag_cursor *cursor);

/* The filter is copied. */
void ag_cursor_start(ag_cursor *cursor, const ag_row_filter *filter);
bool ag_cursor_next(ag_cursor *cursor); /* False at the end, or if the statement must stop. */
void ag_cursor_move_to(ag_cursor *cursor, ag_row_place row);

/* Its text is masked, and lasts until the next call. */
ag_cell ag_cursor_cell(ag_cursor *cursor, const ag_sql_column *column);
