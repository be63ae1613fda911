/* A lease is a request's hold on an attempt. It and its texts must stay in place from acquire to release. */
#pragma once

#include "store/store.h"

typedef struct ag_lease ag_lease;
struct ag_lease {
    /* The caller zeroes the lease and sets these. */
    ag_str app_id, attempt_id;     /* attempt_id is absent if the path has none. */
    bool needs_store;              /* Without it, the lease only waits until the listing knows whether the id exists. */
    void (*wake)(ag_lease *lease); /* This must not block. It may release the lease. */
    void *context;

    /* The catalog sets these. */
    ag_error err;    /* AG_NOT_FOUND comes with Spark's text. */
    ag_store *store; /* The store is neither closed nor evicted until release. */
    int64_t clock;   /* This is now if the log still grows, or else the time of its last event. */
    bool is_fresh;   /* The lease waited while the store was replayed from the log's start. */

    /* These are private to the catalog. */
    ag_lease *next;
    struct ag_held_store *held;
    int64_t identity; /* The log was listed with this identity when the lease began to wait. */
    int searches;     /* This counts the times that the log was not where the listing had it. */
};

/* Tells a waiting lease to ask again, because its log has changed or, if `is_lost`, is not where it was listed. */
typedef void ag_lease_retry(void *context, ag_lease *lease, bool is_lost);
