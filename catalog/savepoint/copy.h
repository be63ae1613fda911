/* A savepoint's copy of one log: the zip that the download route would send, which is served as it is.
 * Functions fail soon with AG_UNAVAILABLE once *is_cancelled is set, which may be NULL. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "replay/log.h"
#include "schemas/savepoint.h"

/* Writes and syncs the copy, reads its start back, and describes it in the arena. The file gets the log's time. */
bool ag_copy_log(const ag_log *log, ag_str app_id, const char *path, const atomic_bool *is_cancelled, ag_arena *arena,
                 ag_manifest_attempt *attempt, ag_error *err);

/* Reads all of a copy. AG_CORRUPT if it is not what the manifest says. */
bool ag_copy_verify(const char *path, const ag_manifest_attempt *attempt, const atomic_bool *is_cancelled,
                    ag_error *err);

/* The same, but it trusts what this process found within the hour, if the file has not changed since. */
bool ag_copy_verify_cached(const char *path, const ag_manifest_attempt *attempt, const atomic_bool *is_cancelled,
                           ag_error *err);

/* Gives the file the log's time, which becomes the attempt's lastUpdated. Not every backup keeps it. */
void ag_copy_set_time(const char *path, const ag_manifest_attempt *attempt);
