/* Recognises Spark's events in a file that another tool has reformatted or wrapped. */
#pragma once

#include "base/arena.h"

enum { AG_WRAPPING_SAMPLE = 64 << 10 }; /* This much of a file's start is enough to tell. */

/* Returns a message that names the form and the command that undoes it, or NULL if the text holds no such events. */
const char *ag_describe_wrapping(ag_str text, ag_arena *arena);
