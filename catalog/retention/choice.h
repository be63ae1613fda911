/* Chooses the logs that are too old or too many, as Spark's cleaner does, but never one that may still be written to.
 */
#pragma once

#include "catalog/listing/listing.h"

typedef struct {
    const ag_listed_log *log;
    bool is_spared;
    const char *reason;
} ag_expired_log;

typedef struct {
    ag_expired_log *items;
    size_t count;
} ag_expired_logs;

/* Lists the oldest first, in the arena. The logs last as long as the view. */
ag_expired_logs ag_expired_logs_in(ag_listing *listing, const ag_view *view, ag_arena *arena);
