/* A draft is a replay into the store directory, which nobody sees until it is published. One thread at a time may use
 * a draft. Functions that return a pointer return NULL on failure. */
#pragma once

#include "catalog/cache/store_dir.h"

typedef struct {
    int threads;
    bool yields;       /* The replay fails with AG_CONFLICT as soon as one that does not yield wants the same log. */
    bool is_temporary; /* The store will only be read once, and is never published. */
    bool is_in_memory; /* A temporary store gets no directory. It fails with AG_NO_SPACE if it grows large. */
} ag_draft_options;

/* Replays the log as far as it goes. */
ag_draft *ag_draft_start(ag_store_dir *dir, const ag_listed_log *listed, const ag_log *log, ag_draft_options how,
                         ag_error *err);
void ag_draft_free(ag_draft *draft); /* accepts NULL */

size_t ag_draft_memory(const ag_draft *draft); /* It is an estimate. */

/* Reads what is new. After AG_UNAVAILABLE it may be called again. After any other failure, start over. */
bool ag_draft_follow(ag_draft *draft, const ag_log *log, ag_error *err);

ag_held_store *ag_draft_snapshot(ag_draft *draft, ag_error *err);

/* Finishes the store and puts it in the place of any other of its name. After this the draft can only be freed. */
ag_held_store *ag_draft_publish(ag_draft *draft, const ag_listed_log *listed, ag_error *err);

/* Takes the store from the shared store, unless the one here is marked as damaged. Its label has no time of building.
 * A failure goes to the program's log. */
ag_held_store *ag_store_dir_fetch(ag_store_dir *dir, const ag_listed_log *listed, const ag_log *log, bool is_temporary);

/* Any thread may call these two. The first returns false if this process has no draft of that name, or only a temporary
 * one. The second makes every present and later replay fail soon. */
bool ag_store_dir_progress(ag_store_dir *dir, const char *name, ag_replay_report *report);
void ag_store_dir_cancel(ag_store_dir *dir);
