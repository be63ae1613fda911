#pragma once

#include "server/api/redaction.h"

/* The SQL inside a Connect statement, which is a request in protobuf's text format. Absent if it has none. */
ag_str ag_statement_sql(ag_str statement, ag_arena *arena);

/* If so, whatever came of the statement is hidden too: a plan or an error may quote the secret without the word that
 * gives it away. */
bool ag_statement_is_sensitive(const ag_redactor *redactor, ag_str statement, ag_arena *arena);
