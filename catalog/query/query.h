/* Runs one SQL statement over the listed runs.
 *
 * Each statement gets an SQLite connection of its own to an empty database in memory. Its tables are virtual, and give
 * only masked rows of the view that the caller passes in. So there is nothing else that a statement could read, and
 * nothing that it could change. */
#pragma once

#include "catalog/query/input.h"

/* A wrong statement, or one that goes past a limit, fails with AG_BAD_REQUEST. Free the result in any case. */
bool ag_run_query(const ag_query *query, ag_result *result, ag_error *err);

/* Only compiles a statement, so that a command need not read any log to find a mistake in it. */
bool ag_check_query(ag_str sql, ag_error *err);

/* Says how many of the runs lack their figures and details, in a sentence. It is absent if none does. */
ag_str ag_query_notice(const ag_view *view, ag_arena *arena);

/* The tables and the standard questions, in the arena. */
ag_query_schema ag_describe_tables(ag_arena *arena);
