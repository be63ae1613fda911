/* What a re-index does for one log, here and in the shared store. Any thread may call these. */
#pragma once

#include "catalog/open/store_job.h"
#include "schemas/reindex.h"

/* Returns true without a shared store, and false if the shared store cannot be asked. */
bool ag_is_published(ag_store_dir *dir, const ag_listed_log *log);

/* Runs the job and publishes its store. With `publishes_only`, it fetches nothing and keeps no store that it builds.
 * If the log has failed or is skipped, *err has the cause. */
void ag_reindex_log(ag_listing *listing, ag_store_job job, bool publishes_only, ag_reindexed_log *done, ag_error *err);
