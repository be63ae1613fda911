/* What this process holds for one attempt: its open store, its live replay, and the leases that wait for either.
 * Only the files behind stores.h use this. */
#pragma once

#include "base/map.h"
#include "base/thread.h"
#include "catalog/cache/draft.h"
#include "catalog/open/stores.h"

/* An open store, shared by its slot and any number of leases. */
typedef struct ag_handle {
    ag_held_store held;
    atomic_int users;
    atomic_bool is_damaged;
    int64_t identity; /* the listing's when it was opened; the disk, and so the store, may have been ahead of that */
} ag_handle;

/* Everything is under the lock, except that a busy slot's job alone uses `log`, and alone changes handle and draft. */
typedef struct {
    ag_stores *stores;
    ag_store_name name;
    ag_handle *handle;
    ag_draft *draft; /* while its log is being followed */
    ag_lease *waiting;
    bool is_busy;
    int64_t last_used, last_touched; /* in nanoseconds */
    ag_error failure;                /* of the last job */
    int64_t retry_time;              /* After a failure, only a request starts a job before this. */

    ag_arena arena;
    ag_listed_log log; /* as it was listed when the last job began, in the arena */
    bool follows;
    bool head_changed; /* The handle and the draft are of a log with another user, ACLs or start than `log`. */
} ag_slot;

struct ag_stores {
    ag_listing *listing;
    ag_store_dir *shelf;
    ag_stores_hooks hooks;
    ag_pool *openers, *replayers; /* apart, so that a stored or running application never queues behind a cold one */
    ag_pool *summarisers;
    atomic_int replays, summaries; /* under way */
    ag_thread keeper;

    pthread_mutex_t lock;
    pthread_cond_t wake_keeper;
    ag_map slots; /* by name */
    bool needs_keeper, is_stopping;
};

void ag_handle_release(ag_handle *handle); /* accepts NULL */
void ag_handle_retire(ag_handle *handle);  /* Marks its store as damaged, here and on disk. */

/* Whether the log is to be followed, rather than replayed to its end. */
bool ag_slot_would_follow(const ag_stores *stores, const ag_listed_log *log);

/* Whether an idle slot has a draft that is now to be finished into an ordinary store. Under the lock. */
bool ag_slot_should_finish(const ag_slot *slot, const ag_listed_log *log);

/* Starts the job that brings an idle slot up to date with the log, and then answers its leases. Under the lock. */
void ag_slot_refresh(ag_slot *slot, const ag_listed_log *log);

/* Gives the lease a share of the handle. Under the lock. */
void ag_slot_grant(ag_slot *slot, ag_lease *lease);

void ag_slot_free(ag_slot *slot); /* an idle one that is no longer in the map; accepts NULL */

/* The thread that keeps slots and the store directory within their limits, and eviction's request to close a store. */
void *ag_janitor_run(void *stores);
void ag_janitor_let_go(void *stores, const char *name);
