/* Deletes a log's files, all or none. Those of one log are first written to the durable journal `summaries/deletions`,
 * so that the next cleaner finishes what a killed one began. Its lock lets one cleaner work at a time. */
#pragma once

#include "catalog/core/options.h"
#include "replay/log.h"

typedef struct ag_deletions ag_deletions;

/* Takes the lock of each home, and finishes what was begun there. NULL on failure: AG_CONFLICT if another has a lock.
 */
ag_deletions *ag_deletions_open(const ag_catalog_options *options, ag_error *err);
void ag_deletions_close(ag_deletions *deletions); /* It accepts NULL. */

/* Deletes only the log's own files, and then its directory if that is empty. */
bool ag_delete_log(ag_deletions *deletions, const ag_log *log, ag_error *err);
