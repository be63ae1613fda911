/* The summaries that outlive their logs. They are user data: a file for each attempt, in `summaries/` beside each
 * directory of savepoints. A file is the line "afterglow summary 1", and then a zstd frame of an ag_kept_run as JSON.
 * The listing caches them as logs whose path is that file's. */
#pragma once

#include "base/error.h"
#include "catalog/core/options.h"
#include "schemas/kept.h"
#include "schemas/listing.h"

bool ag_log_is_kept(const ag_listed_log *log);

/* Gives the directory for the summaries of a home's logs. */
const char *ag_kept_directory(const char *savepoint_home, ag_arena *arena);

/* Lists the files of all homes. False if that fails, or if `stamp` shows that none has come or gone since. */
bool ag_kept_list(const ag_catalog_options *options, uint64_t *stamp, ag_arena *arena, ag_str_list *paths);

/* Gives the rows that are kept of the details. Those of stages, queries and operators go with the log. */
ag_raw_list_map ag_kept_rows(const ag_details *details, ag_arena *arena);

/* Returns once the file is on disk, and has been read back. */
bool ag_kept_write(const ag_catalog_options *options, const char *log_path, const ag_kept_run *run, ag_error *err);

/* The run is masked by today's patterns too. */
bool ag_kept_read(const char *path, ag_arena *arena, ag_kept_run *run, ag_error *err);

/* Gives the run as the listing holds it, and its details, of which the listing has yet to take note. */
ag_listed_log ag_kept_as_log(const ag_kept_run *run, ag_str path, ag_details *details, ag_arena *arena);
