/* A slot is what this process holds for one attempt: its open store, its live replay, and the leases that wait for
 * either. Only stores.c and janitor.c use this header. */
#pragma once

#include "base/map.h"
#include "base/thread.h"
#include "catalog/core/lease.h"
#include "catalog/open/store_job.h"

typedef struct ag_stores {
    ag_listing *listing;
    ag_store_dir *store_dir;
    ag_lease_retry *retry;
    void *retry_context;
    /* These pools are separate, so that a stored or running application never queues behind a cold one. */
    ag_pool *openers, *replayers, *small_replayers, *summarisers;
    atomic_int replays, summaries; /* These count the jobs that are under way. */
    ag_thread janitor;

    pthread_mutex_t lock;
    pthread_cond_t wake_janitor;
    ag_map slots; /* The key is the store's name. */
    bool needs_janitor, is_stopping;
} ag_stores;

/* stores->lock guards a slot. While it is busy, only its job may use `job`, or change `held` and `log`. */
typedef struct {
    ag_stores *stores;
    ag_directory_name name;
    ag_held_store *held;
    int64_t held_identity; /* The listing had this identity when the store was opened. The store may be newer. */
    bool is_following;     /* The job has a draft, and `held` is its snapshot. */
    int64_t live_memory;   /* The replay that follows holds about this many bytes. */
    bool is_busy;
    ag_lease *waiting;
    int64_t last_used, last_touched; /* nanoseconds */
    ag_error failure;                /* This is why the last job failed. */
    int64_t retry_time;              /* After a failure, only a request starts a job before this. */

    ag_arena arena;
    ag_listed_log log; /* This is the log as it was listed when the last job began. */
    ag_store_job job;
} ag_slot;

/* Whether the log is to be followed, rather than replayed to its end. */
bool ag_slot_would_follow(const ag_stores *stores, const ag_listed_log *log);

/* Starts the job that brings an idle slot up to date with the log, and then answers its leases. Hold the lock. */
void ag_slot_refresh(ag_slot *slot, const ag_listed_log *log);

/* Gives the lease a reference to the slot's store. Hold the lock. */
void ag_slot_grant(ag_slot *slot, ag_lease *lease);

/* Frees an idle slot that is no longer in the map. Accepts NULL. */
void ag_slot_free(ag_slot *slot);
