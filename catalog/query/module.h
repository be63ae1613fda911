/* Gives SQLite the tables, as virtual ones. */
#pragma once

#include "catalog/query/statement.h"

#define AG_TIME_COLLATION "TIME"

int ag_add_tables_to(sqlite3 *db, ag_statement *statement);
