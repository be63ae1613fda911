/* A draft is a replay into the store directory, which nobody sees until it is published. One thread at a time may use
 * a draft. Functions that return a pointer return NULL on failure. */
#pragma once

#include "catalog/cache/store_dir.h"

/* Replays the log as far as it goes. */
ag_draft *ag_draft_start(ag_store_dir *dir, const ag_listed_log *listed, const ag_log *log, int threads, ag_error *err);
void ag_draft_free(ag_draft *draft); /* accepts NULL */

/* Reads what is new. After AG_UNAVAILABLE it may be called again. After any other failure, start over. */
bool ag_draft_follow(ag_draft *draft, const ag_log *log, ag_error *err);

ag_held_store *ag_draft_snapshot(ag_draft *draft, ag_error *err);

/* Finishes the store and puts it in the place of any other of its name. After this the draft can only be freed. */
ag_held_store *ag_draft_publish(ag_draft *draft, const ag_listed_log *listed, ag_error *err);

/* Takes the store from the shared store, unless the one here is marked as damaged. Its label has no time of building.
 * A failure goes to the program's log. */
ag_held_store *ag_store_dir_fetch(ag_store_dir *dir, const ag_listed_log *listed, const ag_log *log);

/* Any thread may call these two. The first returns false if this process has no draft of that name. The second makes
 * every present and later replay fail soon. */
bool ag_store_dir_progress(ag_store_dir *dir, const char *name, ag_replay_report *report);
void ag_store_dir_cancel(ag_store_dir *dir);
