/* How the scans of each log directory have gone. Any thread may call these, and none does I/O but for logging. */
#pragma once

#include "catalog/core/options.h"

typedef struct {
    const char *path;
    int64_t scans, failed_scans;
    int64_t last_good_scan; /* This is when it ended, in milliseconds since 1970, or 0. */
    int64_t scan_millis;    /* This is how long the last scan took. */
    const char *problem;    /* This is why the last scan failed, without secrets, or NULL. */
    int64_t problem_since;
    bool is_in_outage; /* The problem is probably temporary, and may hide logs that exist. */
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

ag_roots *ag_roots_new(ag_paths paths); /* The paths must outlive it. */
void ag_roots_free(ag_roots *roots);

/* Logs the beginning and the end of a problem. `outcome` is AG_OK after a good scan. */
void ag_roots_note_scan(ag_roots *roots, size_t index, int64_t millis, const ag_error *outcome);

ag_root_states ag_roots_read(ag_roots *roots, ag_arena *arena);
