/* The two halves of a scan, for a re-index that is split among processes: one finds the paths, and each of the others
 * examines its share. As text, a path is a line, with '%', spaces, control characters and all past ASCII as %XX. */
#pragma once

#include "catalog/listing/listing.h"

/* Appends a line for each path in the log directories that may hold a log written since then. It opens no file. */
bool ag_paths_list(const ag_catalog_options *where, int64_t since, ag_buf *lines, ag_error *err);

/* Reads such lines, into the arena. It does no I/O; `name` is for messages. */
bool ag_paths_parse(ag_str lines, const char *name, ag_arena *arena, ag_paths *paths, ag_error *err);

/* Fills a new listing with the logs at these paths, as a first scan would. It ends early once *is_stopping is set. */
bool ag_paths_examine(ag_listing *listing, ag_paths paths, const _Atomic bool *is_stopping, ag_error *err);
