/* Builds stores ahead of time. Logs that have no current store join a durable queue, oldest first, and leave it in
 * batches: a batch's end is stored before its work, and committed after it. */
#pragma once

#include "catalog/reindex/admission.h"
#include "schemas/reindex.h"

typedef struct {
    ag_paths app_ids; /* An empty list selects all. */
    int64_t since;    /* Only logs written from then on are selected. */
    bool force, follow;
    bool publishes_only;   /* Stores go to the shared store: none is fetched, and none that is built is kept. */
    const ag_paths *paths; /* If set, the logs are at these paths, and no directory is scanned. */
    ag_read_limit limit;
} ag_reindex_options;

/* One is called at a time, from any thread. Each also gets the totals so far. */
typedef struct {
    void (*on_log)(void *context, const ag_reindexed_log *log, const ag_reindex_totals *totals);
    void (*on_batch)(void *context, const ag_reindex_batch *batch, const ag_reindex_totals *totals);
    void *context;
} ag_reindex_hooks;

typedef struct ag_reindex ag_reindex;

/* Whatever `options` points to must outlive the result. NULL on failure. */
ag_reindex *ag_reindex_new(const ag_catalog_options *where, const ag_reindex_options *options, ag_reindex_hooks hooks,
                           ag_error *err);
void ag_reindex_free(ag_reindex *reindex); /* accepts NULL */

/* A log that fails counts in the totals. The run itself fails only if its offsets cannot be kept. */
bool ag_reindex_run(ag_reindex *reindex, ag_reindex_totals *totals, ag_error *err);

/* Any thread may call it. The run returns soon, and leaves its batch uncommitted. */
void ag_reindex_stop(ag_reindex *reindex);
