/* How the scans of each log directory have gone. Any thread may call these, and none does I/O but for logging. */
#pragma once

#include "catalog/core/options.h"

typedef struct {
    const char *path;
    int64_t scans, failed_scans;
    int64_t last_good_scan; /* when it ended, in milliseconds since 1970; 0: there has been none */
    int64_t scan_millis;    /* how long the last one took */
    const char *problem;    /* why the last one failed, with no secret in it; NULL if it did not */
    int64_t problem_since;
} ag_root_state;

typedef struct {
    ag_root_state *items;
    size_t count;
} ag_root_states;

static inline bool ag_root_is_up(const ag_root_state *root)
{
    return root->scans && !root->problem;
}

typedef struct ag_roots ag_roots;

ag_roots *ag_roots_new(ag_paths paths); /* the paths outlive it */
void ag_roots_free(ag_roots *roots);

/* Logs the beginning and the end of a problem. `outcome` is AG_OK after a good scan. */
void ag_roots_note_scan(ag_roots *roots, size_t index, int64_t millis, const ag_error *outcome);

ag_root_states ag_roots_read(ag_roots *roots, ag_arena *arena);
