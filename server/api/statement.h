#pragma once

#include "base/arena.h"

/* The SQL inside a Connect statement, which is a request in protobuf's text format. Absent if it has none. */
ag_str ag_statement_sql(ag_str statement, ag_arena *arena);
