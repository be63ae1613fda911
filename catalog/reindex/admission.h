/* Decides where the next batch of a re-index ends. */
#pragma once

#include "catalog/listing/listing.h"
#include "catalog/reindex/queue.h"

/* Zero is no limit. They combine: a batch ends at the first that the next log would exceed. */
typedef struct {
    int64_t max_files, max_bytes, max_events;
    int64_t min_files, max_delay; /* A batch waits for min_files logs, but at most max_delay milliseconds. */
} ag_read_limit;

/* The end of a batch of at least one log, or the committed offset if there is none or it is to wait for more. */
int64_t ag_admit(const ag_read_limit *limit, const ag_reindex_queue *queue, ag_listing *listing, bool may_wait);
