/* The one place that says whether a log is still being written. */
#pragma once

#include "catalog/listing/listing.h"

typedef enum {
    AG_LOG_COMPLETE,
    AG_LOG_GROWING,   /* Spark may still be writing it. */
    AG_LOG_SILENT,    /* It shows no sign of life, but it is too early to call it abandoned. */
    AG_LOG_ABANDONED, /* It has been silent for too long, or a later attempt has started. */
} ag_liveness;

/* Returns the present time less --abandon-after. */
int64_t ag_abandoned_before(const ag_listing *listing);

ag_liveness ag_liveness_of(const ag_listed_log *log, int64_t abandoned_before);

static inline bool ag_log_is_growing(const ag_listed_log *log, int64_t abandoned_before)
{
    return ag_liveness_of(log, abandoned_before) == AG_LOG_GROWING;
}

/* Whether the durations of unfinished work run up to now. A log whose events are old may be a fresh copy, so its
 * clocks stay stopped until it grows. */
bool ag_clocks_run(const ag_listed_log *log, int64_t abandoned_before);

/* Returns the time of the run's end, or else of its last event. */
int64_t ag_run_last_time(const ag_listed_log *log);
