/* Learns what a listing needs from the two ends of a log, without replaying it. Texts go into the arena. */
#pragma once

#include "replay/log.h"
#include "schemas/replay.h"

/* Fails with AG_NOT_FOUND if the file is something else altogether, with AG_CORRUPT if it is a log or a compressed
 * file that yields no application id, with AG_CONFLICT if a file has gone or been replaced since it was
 * listed, with AG_IO if it cannot be read, and with AG_UNAVAILABLE if it needs a thread and gets none. */
bool ag_probe_head(const ag_log *log, ag_arena *arena, ag_log_head *head, ag_error *err);

/* Summarises the last events. *is_whole tells whether those were all of them. It needs a deep stack. */
bool ag_probe_tail(const ag_log *log, ag_arena *arena, ag_run_summary *summary, bool *is_whole, ag_error *err);
