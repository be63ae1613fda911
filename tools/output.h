/* Lines on standard output, flushed one by one for whoever follows them. */
#pragma once

#include "base/json_writer.h"

/* Control characters are escaped, so text from a log cannot steer a terminal. */
void ag_print_line(const char *format, ...) AG_PRINTF(1);

void ag_print_json_line(ag_json *json); /* frees its buffer */
