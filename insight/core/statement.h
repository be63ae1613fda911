/* Finds the statement or batch that a job or a query came from. */
#pragma once

#include "schemas/summary.h"
#include "store/reader.h"

ag_initiator ag_initiator_of(ag_reader *reader, const ag_origin *origin);

/* Extracts the SQL, if there is any, from a Connect request in protobuf's text format. */
ag_str ag_statement_sql(ag_str statement, ag_arena *arena);
