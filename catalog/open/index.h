/* Makes a store ahead of any request. */
#pragma once

#include "catalog/cache/store_dir.h"
#include "catalog/listing/listing.h"

typedef struct {
    int threads;
    int64_t built_after;  /* a store that was not built after this time counts as out of date; 0: any will do */
    int64_t last_used;    /* what a new store is given, for the order of eviction; in nanoseconds */
    ag_held_store *keeps; /* if set, it gets a new store, for the caller to close */
} ag_index_options;

typedef struct {
    bool is_built; /* rather than found current */
    int64_t events, problems;
    bool is_fetched; /* from the shared store, rather than built */
} ag_index_result;

/* Whether the log has a current store. If so, the listing gets its summary. */
bool ag_is_indexed(ag_listing *listing, ag_store_dir *shelf, const ag_listed_log *listed, int64_t built_after);

/* Fetches or builds the store unless it is current, and gives the listing its summary. */
bool ag_index(ag_listing *listing, ag_store_dir *shelf, const ag_listed_log *listed, ag_index_options options,
              ag_index_result *result, ag_error *err);
