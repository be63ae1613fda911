/* A file that a command writes its answer to. */
#pragma once

#include "base/error.h"

/* Empties or makes the file, and returns its descriptor, or -1. It refuses any event log, and a place inside `log`,
 * which is the command's own. `option` is for the message. */
int ag_output_file_open(const char *path, const char *option, const char *log, ag_error *err);
