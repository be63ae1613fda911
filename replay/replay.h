/* Replays one log into one store. One thread at a time may use a replay, except where a function says otherwise.
 *
 *   finished log:  start, advance, finish, free
 *   running log:   start, then advance and snapshot whenever it has grown, and at last finish or just free
 *
 * What is wrong with the log goes into the store's report and the program's log. A call fails only if a file cannot
 * be read or the store cannot be written (AG_NO_SPACE for a full disk); after that, only ag_replay_free is of use,
 * unless ag_replay_can_retry says otherwise. */
#pragma once

#include "replay/log.h"
#include "store/store.h"

typedef struct ag_replay ag_replay;

/* The store is made in `directory`, which exists and is empty. It reads on up to `threads` threads of its own. */
ag_replay *ag_replay_start(const char *directory, int threads);

/* The store stays in memory, within the limit of store/writer.h, and ends with one snapshot. The directory only gets
 * nameless files, if SQL metrics must be spilled. */
ag_replay *ag_replay_start_in_memory(const char *directory);

/* Reads what is new in the log. The store gets this log's identity. It fails if the log does not continue what has
 * been read so far, because it was replaced, shortened or compacted. */
bool ag_replay_advance(ag_replay *replay, const ag_log *log, ag_error *err);

/* Whether the last advance failed only because a file could not be read. The next one then goes on from there. */
bool ag_replay_can_retry(const ag_replay *replay);

/* Estimates the bytes that it holds between advances. It must have advanced once. */
size_t ag_replay_memory(const ag_replay *replay);

/* What finishing now would store, except that a half-written last line is never a problem.
 * The replay is unchanged. The handle stays good whatever becomes of the replay and
 * its directory. */
ag_store *ag_replay_snapshot(ag_replay *replay, ag_error *err);

/* Completes and syncs the store. The directory may then be renamed, and opened with ag_store_open. */
bool ag_replay_finish(ag_replay *replay, ag_error *err);
void ag_replay_free(ag_replay *replay); /* accepts NULL; leaves the directory to the caller */

/* Any thread may call these two. Progress has the counts, but not the lists. Cancelling makes advance fail soon. */
void ag_replay_progress(ag_replay *replay, ag_replay_report *report);
void ag_replay_cancel(ag_replay *replay);
