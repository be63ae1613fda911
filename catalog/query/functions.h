/* The functions and the collation that we add to SQLite, or put in the place of its own. */
#pragma once

#include "catalog/query/statement.h"

/* median(x), percentile(x, 0 to 100), percentile_cont(x, 0 to 1) and percentile_disc, which also work over windows. */
int ag_add_percentiles(sqlite3 *db);

/* SQLite cannot be stopped within a function, and its own searches of text take quadratic time. */
int ag_add_text_functions(sqlite3 *db, ag_statement *statement);
