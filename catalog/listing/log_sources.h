/* What Spark's settings say about each log directory. It is set once, before any thread starts. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *location; /* as it was given */
    const char *path;     /* canonical */
    const char *name;
    bool may_be_absent; /* It is one of a list, as of months, and may be made later. */
    bool is_on_demand;  /* It is not scanned: a log there is found when its application is asked for. */
} ag_log_source;

/* Adds a directory, which is on demand if one of the regular expressions matches all of its path. */
bool ag_log_source_add(ag_log_source source, const char *const *patterns, size_t pattern_count, ag_arena *arena,
                       ag_error *err);

/* Both return NULL if there is none. The first gives the innermost that holds a canonical path. */
const ag_log_source *ag_log_source_of(const char *path);
const ag_log_source *ag_log_source_given_as(const char *location);

bool ag_is_on_demand(const char *path);
