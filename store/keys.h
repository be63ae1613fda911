/* A key is its table's byte, then each number as 8 big-endian bytes with the sign bit flipped, then its text.
 * The table's byte alone is the table's marker: a store without it lacks the table. */
#pragma once

#include "store/reader.h"

void ag_key_encode(ag_table table, ag_key key, ag_buf *out); /* replaces what `out` held */
int64_t ag_key_number(ag_str encoded, size_t place);         /* AG_NONE if it is too short */
