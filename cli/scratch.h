/* A temporary directory that is removed however the program ends: by a signal, a closed pipe or a crash too. */
#pragma once

#include "base/error.h"

/* Returns its path, which the caller frees, or NULL. Call it before any thread starts: the program goes on in a child
 * process, while the parent waits, removes the directory, and ends as the child did. */
char *ag_scratch_directory(ag_error *err);
