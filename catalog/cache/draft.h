/* A replay into the store directory: out of sight until it is published. One thread at a time may use a draft. */
#pragma once

#include "catalog/cache/store_dir.h"

/* Replays the log as far as it goes. If the disk is full, it evicts stores and tries once more. NULL on failure. */
ag_draft *ag_draft_start(ag_store_dir *shelf, const char *name, const ag_log *log, int threads, ag_error *err);

/* Reads what is new. After AG_UNAVAILABLE it may be called again. After any other failure, start over. */
bool ag_draft_follow(ag_draft *draft, const ag_log *log, ag_error *err);

bool ag_draft_snapshot(ag_draft *draft, ag_held_store *held, ag_error *err);

/* Finishes the store and puts it in the place of any other of its name. Frees the draft in either case. */
bool ag_draft_publish(ag_draft *draft, const ag_listed_log *listed, ag_held_store *held, ag_error *err);
void ag_draft_discard(ag_draft *draft); /* accepts NULL */

/* Starts and publishes, with the same second try. */
bool ag_store_dir_build(ag_store_dir *shelf, const ag_listed_log *listed, const ag_log *log, int threads,
                        ag_held_store *held, ag_error *err);

/* Takes the store from the shared store instead, if that has a sound one and the one here is not marked as damaged.
 * Its label has no time of building. Says in the program's log what went wrong. */
bool ag_store_dir_fetch(ag_store_dir *shelf, const ag_listed_log *listed, const ag_log *log, ag_held_store *held);

/* Any thread may call these two. The first is false if this process has no draft of that name. */
bool ag_store_dir_progress(ag_store_dir *shelf, const char *name, ag_replay_report *report);
void ag_store_dir_cancel(ag_store_dir *shelf); /* every replay fails soon, and so does every later one */
