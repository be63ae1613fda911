/* Finds what equal errors have in common, so that they can be grouped. */
#pragma once

#include "base/buf.h"
#include "errors/trace.h"

/* Appends the start of the line, with * for each id, size, address, path and quoted value. Exit and status codes stay.
 * A line with an error class begins there, because Spark logs it both with and without the exception's name. */
void ag_error_pattern(ag_str line, ag_buf *out);
