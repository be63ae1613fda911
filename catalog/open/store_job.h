/* The one way to get a log's store: open it, fetch it from the shared store, or replay the log. Requests, background
 * work and re-indexing all use it. One thread at a time may use a job. */
#pragma once

#include "catalog/cache/draft.h"
#include "catalog/listing/listing.h"

typedef enum { AG_STORE_OPENED, AG_STORE_FETCHED, AG_STORE_REPLAYED } ag_store_origin;

typedef struct {
    ag_store_dir *dir;
    const ag_listed_log *listed;
    ag_draft_options how; /* The job itself decides whether a temporary store is in memory. */
    int64_t built_after;  /* If set, only a store that was built here after this time will do. */
    int64_t last_used;    /* If set, a new store gets this place in the order of eviction, in nanoseconds. */

    /* These are for a request, which may already have a store and a replay of an earlier state of the log. */
    bool is_for_request;
    bool follows;            /* The result is a snapshot, and the draft stays open. */
    bool head_changed;       /* `previous` and `draft` are of a log with another user, ACLs or start. */
    ag_held_store *previous; /* The job borrows this. */
    ag_draft *draft;         /* The job continues, replaces or frees this. The caller owns what is left here. */

    /* These are the results. */
    ag_held_store *held;
    ag_store_origin origin;
    ag_log log; /* This is the log as it was found on disk, in the arena. */
    ag_arena arena;
    ag_error err;
} ag_store_job;

/* Tries everything short of a replay from the start. Returns whether the job is done, with a store or an error. */
bool ag_store_job_reuse(ag_store_job *job);
void ag_store_job_replay(ag_store_job *job);

/* Does both steps, and gives the listing the run's summary. Returns whether there is a store. */
bool ag_store_job_run(ag_store_job *job, ag_listing *listing);

/* Releases the results. The job may then run again. */
void ag_store_job_reset(ag_store_job *job);

/* Whether the log, as it is listed, has a sound store here. If so, the listing gets its summary. */
bool ag_has_current_store(ag_listing *listing, ag_store_dir *dir, const ag_listed_log *listed);
