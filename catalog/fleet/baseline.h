/* Finds the run that another is best compared with: the last good one of the same name. */
#pragma once

#include "catalog/listing/listing.h"
#include "store/store.h"

typedef struct {
    const ag_listed_log **items;
    size_t count;
} ag_baselines;

/* The finished attempts of that name that began earlier and are not known to have failed, newest first. A log's tail
 * may not tell, so the caller takes the first whose store shows a good run. */
ag_baselines ag_find_baselines(const ag_view *view, const ag_log_head *later, ag_arena *arena);

/* As ag_run_of, by the store, which may know more than the listing yet does. */
ag_run ag_stored_run_of(const ag_listed_log *log, const ag_store *store, int64_t abandoned_before, ag_arena *arena);

bool ag_fail_for_no_baseline(const ag_log_head *later, ag_error *err);
