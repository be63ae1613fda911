/* All applications: which logs there are, and a store for each attempt that is asked for. Any thread may call these. */
#pragma once

#include "catalog/core/options.h"
#include "catalog/listing/roots.h"
#include "catalog/savepoint/savepoint.h"
#include "replay/log.h"
#include "schemas/listing.h"
#include "store/store.h"

typedef struct ag_catalog ag_catalog;

/* Returns at once, and lists the directories in the background. NULL on failure. The options are copied. */
ag_catalog *ag_catalog_open(const ag_catalog_options *options, ag_error *err);

/* Gives the stores that are on their way to the shared store a few seconds to get there. */
void ag_catalog_finish_publishing(ag_catalog *catalog);

/* Cancels replays and fails every lease that waits or is asked for later. No wake function runs after it returns. */
void ag_catalog_stop(ag_catalog *catalog);

/* Stops it if need be. Every lease has been released. Accepts NULL. */
void ag_catalog_close(ag_catalog *catalog);

/* A request's hold on an attempt. It stays in place from acquire to release, and so do the texts that it points to. */
typedef struct ag_lease ag_lease;
struct ag_lease {
    /* The caller zeroes the lease and sets these. */
    ag_str app_id, attempt_id;     /* attempt_id is absent if the path has none */
    bool needs_store;              /* if not, it only waits until the listing can tell whether the id exists */
    void (*wake)(ag_lease *lease); /* must not block; it may release the lease */
    void *context;

    /* The outcome. */
    ag_error err;    /* AG_OK, or why there is no store: AG_NOT_FOUND has Spark's text */
    ag_store *store; /* is neither closed nor evicted until release */
    int64_t clock;   /* now if the log still grows, or else the time of its last event */
    bool is_fresh;   /* it waited while the store was replayed from the log's start */

    /* The catalog's own. */
    ag_lease *next;
    struct ag_handle *handle;
    int64_t identity; /* of the log, as it was listed when the lease began to wait */
    int searches;     /* how often the log was not where the listing had it */
};

/* Never waits and does no I/O, so an event loop may call it. True: the outcome is there. False: `wake` is called once,
 * from another thread, when it is; that may be before this returns. */
bool ag_catalog_acquire(ag_catalog *catalog, ag_lease *lease);

/* The same for a caller that may wait. Sets `wake` and `context` itself, and returns whether err is AG_OK. */
bool ag_catalog_acquire_waiting(ag_catalog *catalog, ag_lease *lease);

/* Accepts a lease that holds nothing. A store that a reader found damaged is retired on disk, and its rebuild begins.
 * The same lease may then be acquired again. */
void ag_catalog_release(ag_catalog *catalog, ag_lease *lease, bool is_damaged);

/* The id of the newest application and of its newest attempt, in the arena: what a single log holds. */
bool ag_catalog_newest(ag_catalog *catalog, ag_arena *arena, ag_str *app_id, ag_str *attempt_id);

/* How the attempt's replay stands, in the arena. It starts one if asked to, but waits only with a single log. */
bool ag_catalog_replay_status(ag_catalog *catalog, ag_str app_id, ag_str attempt_id, bool starts, ag_arena *arena,
                              ag_replay_status *status, ag_error *err);

/* Waits until the listing has caught up with a new walk, in which the application's logs go first. */
void ag_catalog_rescan(ag_catalog *catalog, ag_str app_id);

/* The same for the lease's application, without waiting. It returns and wakes as ag_catalog_acquire does. */
bool ag_catalog_begin_rescan(ag_catalog *catalog, ag_lease *lease);

/* These bracket the long work of changes.h. The first fails with AG_UNAVAILABLE if too much is under way. */
bool ag_catalog_begin_change(ag_catalog *catalog, ag_error *err);
void ag_catalog_end_change(ag_catalog *catalog);

ag_savepoints ag_catalog_savepoints(ag_catalog *catalog, ag_arena *arena); /* their work is cancelled by a stop */

/* The state of each log directory, in the arena; none with a single log. It does no I/O. */
ag_root_states ag_catalog_roots(ag_catalog *catalog, ag_arena *arena);

struct ag_listing *ag_catalog_listing(ag_catalog *catalog);
struct ag_feed *ag_catalog_feed(ag_catalog *catalog); /* NULL with a single log */
