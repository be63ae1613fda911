/* What a re-index does for one log: it sees to the store, here and in the shared store. Any thread may call these. */
#pragma once

#include "catalog/open/index.h"
#include "schemas/reindex.h"

typedef struct {
    ag_listing *listing;
    ag_store_dir *shelf;
    bool publishes_only; /* the store is wanted in the shared store, and not here */
} ag_supplier;

/* True without a shared store, and false if that cannot tell. */
bool ag_is_published(const ag_supplier *supplier, const ag_listed_log *log);

/* Whether there is nothing to do. */
bool ag_is_supplied(const ag_supplier *supplier, const ag_listed_log *log);

/* Fills in the result and the counts. If it has failed or is skipped, *err has the cause. */
void ag_supply(const ag_supplier *supplier, const ag_listed_log *log, ag_index_options options, ag_reindexed_log *done,
               ag_error *err);
