/* Summarises the logs that have stopped growing and that nobody has asked for, newest first. */
#pragma once

#include "catalog/cache/store_dir.h"
#include "catalog/listing/listing.h"

typedef struct ag_prewarmer ag_prewarmer;

/* Works in the background at the lowest priority, as the listing's options say. Returns NULL on failure. */
ag_prewarmer *ag_prewarmer_start(ag_listing *listing, ag_store_dir *dir, ag_error *err);

/* This waits for the replays, so call ag_store_dir_cancel first. Accepts NULL. */
void ag_prewarmer_free(ag_prewarmer *prewarmer);

/* It is called from any thread, but never twice at once. */
typedef void ag_summary_callback(void *context, size_t done, size_t total);

/* Summarises what the listing lacks now, at full speed, and keeps no store. A log that fails gets a warning. */
bool ag_summarise_all(ag_listing *listing, ag_summary_callback *on_progress, void *context, ag_error *err);

/* Counts the attempts of a view. It takes no lock and does no I/O. */
ag_summary_progress ag_summary_progress_of(const ag_listing *listing, const ag_view *view);
