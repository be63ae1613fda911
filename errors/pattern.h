/* Finds what equal errors have in common, so that they can be grouped. */
#pragma once

#include "base/buf.h"
#include "errors/classify.h"

/* Appends the start of the line, with * for each id, size, address, path and quoted value. Exit and status codes stay.
 * A line with an error class begins there, because Spark logs it both with and without the exception's name. */
void ag_error_pattern(ag_str line, ag_buf *out);

/* Errors with equal keys are one group. The key replaces what `room` held, and begins with 'p'. */
ag_str ag_error_key(const ag_error_text *error, ag_error_kind kind, ag_buf *room);
