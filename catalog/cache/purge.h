/* Removes what the store directory holds of logs that are surely gone: their stores, and their records in every
 * listing. Both hold the log's secrets. It touches only what came from this process's own log directories. */
#pragma once

#include "catalog/cache/store_dir.h"
#include "catalog/listing/listing.h"
#include "catalog/listing/roots.h"

typedef struct ag_purger ag_purger;

ag_purger *ag_purger_new(ag_listing *listing, ag_store_dir *dir, ag_error *err); /* NULL on failure */
void ag_purger_free(ag_purger *purger);                                          /* breaks off its work; accepts NULL */

/* Purges in the background if it is time to. One thread calls it, whenever the listing has caught up with a walk. */
void ag_purger_schedule(ag_purger *purger, ag_roots *roots);
