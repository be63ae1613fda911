/* Judges from its listed log how an attempt stands. */
#pragma once

#include "catalog/listing/liveness.h"

ag_outcome ag_outcome_of(const ag_listed_log *log, int64_t abandoned_before);

/* Texts are the log's own, or in the arena. */
ag_run ag_run_of(const ag_listed_log *log, int64_t abandoned_before, ag_arena *arena);
