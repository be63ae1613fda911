/* Judges from its listed log how an attempt stands. */
#pragma once

#include "catalog/listing/listing.h"

/* A log that was last written before this time has been abandoned. */
int64_t ag_abandoned_before(const ag_listing *listing);

/* Whether Spark may still be writing the log. */
bool ag_log_is_growing(const ag_listed_log *log, int64_t abandoned_before);

/* Not in what may be a fresh copy of an old log: one whose events are old, and that has not been seen to grow. */
bool ag_clocks_run(const ag_listed_log *log, int64_t abandoned_before);

ag_outcome ag_outcome_of(const ag_listed_log *log, int64_t abandoned_before);

/* Its end, or else the last sign of life. */
int64_t ag_run_last_time(const ag_listed_log *log);

/* Texts are the log's own, or in the arena. */
ag_run ag_run_of(const ag_listed_log *log, int64_t abandoned_before, ag_arena *arena);
