/* Words what is wrong with a statement, and where. */
#pragma once

#include "base/error.h"
#include "base/str.h"

/* Fails with AG_BAD_REQUEST. `offset` is a byte of the statement, or negative if SQLite has not said which. */
bool ag_refuse_statement(ag_str sql, int64_t offset, const char *message, ag_error *err);

/* Gives the offset of the first word from here on, after blanks, semicolons and comments. */
size_t ag_skip_blanks(ag_str sql, size_t offset);

/* Gives the offset at which a name first stands as a word of its own, or else that of the first word. */
size_t ag_offset_of_name(ag_str sql, ag_str name);
