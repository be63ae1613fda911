/* Completes the options that a user has given. */
#pragma once

#include "catalog/core/options.h"

/* Copies the options into the arena, with their defaults filled in and their log paths made canonical and sorted.
 * A single log becomes the only one of log_directories. */
bool ag_catalog_options_resolve(const ag_catalog_options *given, ag_arena *arena, ag_catalog_options *options,
                                ag_error *err);

/* The same for a process that goes on to write there. It also records, for later processes, where the log directories
 * are and the quota that was given. */
bool ag_catalog_options_commit(const ag_catalog_options *given, ag_arena *arena, ag_catalog_options *options,
                               ag_error *err);
