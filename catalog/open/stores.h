/* The stores that this process has open, and the replays that make or follow them. Any thread may call these. */
#pragma once

#include "catalog/cache/store_dir.h"
#include "catalog/core/lease.h"
#include "catalog/listing/listing.h"

typedef struct ag_stores ag_stores;

ag_stores *ag_stores_new(ag_listing *listing, ag_store_dir *store_dir, ag_lease_retry *retry, void *retry_context,
                         ag_error *err);
void ag_stores_stop(ag_stores *stores); /* This waits for the jobs, so call ag_store_dir_cancel first. */
void ag_stores_free(ag_stores *stores);

/* As ag_catalog_acquire. Without a lease, it only starts what there is to do. */
bool ag_stores_acquire(ag_stores *stores, const ag_listed_log *log, ag_lease *lease);
void ag_stores_release(ag_lease *lease, bool is_damaged);

/* May open a store, but starts no replay. */
ag_replay_status ag_stores_status(ag_stores *stores, const ag_listed_log *log, ag_arena *arena);
