/* The statement or batch that a job or a query came from. */
#pragma once

#include "schemas/summary.h"
#include "store/reader.h"

ag_initiator ag_initiator_of(ag_reader *reader, const ag_origin *origin);

/* The SQL inside a Connect statement, which is a request in protobuf's text format. Absent if it has none. */
ag_str ag_statement_sql(ag_str statement, ag_arena *arena);
