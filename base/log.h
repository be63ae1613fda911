/* The program's own log: one line a message, on standard error, from any thread. */
#pragma once

#include "base/alloc.h"

typedef enum { AG_INFO, AG_WARNING, AG_ERROR } ag_level;

void ag_log_threshold(ag_level lowest); /* call before any thread starts */

/* Control characters are escaped, so text from a log or request cannot forge a line or steer a terminal. */
void ag_say(ag_level level, const char *format, ...) AG_PRINTF(2);
