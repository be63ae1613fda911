/* The store of a command's local log, and the earlier runs of its job that lie beside it. */
#pragma once

#include "catalog/fleet/gate.h"
#include "cli/options/option.h"
#include "cli/single_log.h"

typedef struct {
    ag_words directories;
    bool recursive;
} ag_history_options;

extern const ag_option ag_history_option_rows[]; /* --in and --recursive */

/* It stays in place while it is open. Zeroed is closed. */
typedef struct {
    ag_opened_run opened;
    ag_reader reader; /* Check its `err` after reading. */
    ag_catalog *catalog;
    bool owns_catalog;
    ag_lease lease;
    const ag_view *view;
} ag_local_run;

/* The reader uses the arena. Close the run whether or not this succeeds. */
bool ag_local_run_open(ag_local_run *run, const ag_single_log *log, ag_arena *arena, ag_error *err);
void ag_local_run_close(ag_local_run *run);

/* It stays in place while it is open. Zeroed is closed. */
typedef struct {
    ag_history history;
    ag_local_run earlier; /* Each run that is opened takes the place of the one before it, in a temporary store. */
    const char *store_directory;
    ag_error err;
} ag_local_history;

bool ag_local_history_open(ag_local_history *self, const ag_local_run *run, const ag_history_options *options,
                           ag_error *err);

/* False if a run could not be read. One that cannot be replayed is passed over, which is no failure. */
bool ag_local_history_check(const ag_local_history *self, ag_error *err);
void ag_local_history_close(ag_local_history *self);
