/* All applications: which logs there are, and a store for each attempt that is asked for. Any thread may call these.
 *
 * Each folder includes only those before it: core, savepoint, listing, cache, open, feed, config, reindex, fleet,
 * query, news.
 *
 * Threads, with their nice values:
 *
 *   scanner       walks the log directories, updates the listing and the feed, and looks for logs that leases ask for
 *   probe         a pool that reads the head and tail of each new or changed log
 *   opener        a pool that opens or fetches the store for a lease, or follows a growing log
 *   replay    5   two pools, for small logs and for the others, that replay a log from its start for a lease
 *   summary  10   makes the summary of a store that a lease has opened
 *   prewarm  19   a pool that summarises the logs that nobody has asked for; a request cancels its replay
 *   publish  10   a pool that uploads new stores to the shared store
 *   janitor       closes idle stores, finishes the replays of logs that have stopped growing, and evicts
 *   clean    19   keeps the summaries of expired logs, and deletes those
 *   purge         removes the stores and records of deleted logs
 *
 * A thread that holds a lock may take only those that follow it on a line here. All other locks come last.
 *
 *   listing->journal_lock, the journal's flock, listing->writing, views->lock, the kept views' lock
 *   store_dir->maintenance_lock, stores->lock, views->lock
 *   reports->files_lock, a report journal's flock, reports->lock
 *   prewarmer->lock, views->lock
 *   feed->lock, the feed's flock, the flocks of its other journals and of an earlier feed
 *
 * The event loop takes only stores->lock, views->lock and the scanner's lock, and nobody waits while holding those.
 * A lease's wake function runs with no lock held. */
#pragma once

#include "catalog/core/lease.h"
#include "catalog/core/options.h"
#include "catalog/listing/listed.h"
#include "catalog/listing/roots.h"
#include "catalog/savepoint/savepoint.h"
#include "replay/log.h"
#include "schemas/listing.h"

typedef struct ag_catalog ag_catalog;

/* Returns at once, and lists the directories in the background. NULL on failure. The options are copied. */
ag_catalog *ag_catalog_open(const ag_catalog_options *options, ag_error *err);

/* Gives the stores that are on their way to the shared store a few seconds to get there. */
void ag_catalog_finish_publishing(ag_catalog *catalog);

/* Cancels replays and fails every lease that waits or is asked for later. No wake function runs after it returns. */
void ag_catalog_stop(ag_catalog *catalog);

/* Stops it if need be. Every lease has been released. Accepts NULL. */
void ag_catalog_close(ag_catalog *catalog);

/* Never waits and does no I/O, so an event loop may call it. True: the outcome is there. False: `wake` is called once,
 * from another thread, when it is; that may be before this returns. */
bool ag_catalog_acquire(ag_catalog *catalog, ag_lease *lease);

/* The same for a caller that may wait. Sets `wake` and `context` itself, and returns whether err is AG_OK. */
bool ag_catalog_acquire_waiting(ag_catalog *catalog, ag_lease *lease);

/* Accepts a lease that holds nothing. A store that a reader found damaged is retired on disk, and its rebuild begins.
 * The same lease may then be acquired again. */
void ag_catalog_release(ag_catalog *catalog, ag_lease *lease, bool is_damaged);

/* Finds the ids of the newest application and of its newest attempt, in the arena. This is for a single log. */
bool ag_catalog_newest(ag_catalog *catalog, ag_arena *arena, ag_str *app_id, ag_str *attempt_id);

/* Describes the attempt's replay, in the arena. It starts one if asked to, but waits only with a single log. */
bool ag_catalog_replay_status(ag_catalog *catalog, ag_str app_id, ag_str attempt_id, bool starts, ag_arena *arena,
                              ag_replay_status *status, ag_error *err);

/* Waits until the listing has caught up with a new walk, in which the application's logs go first. */
void ag_catalog_rescan(ag_catalog *catalog, ag_str app_id);

/* The same for the lease's application, without waiting. It returns and wakes as ag_catalog_acquire does. */
bool ag_catalog_begin_rescan(ag_catalog *catalog, ag_lease *lease);

/* These bracket the long work of changes.h. The first fails with AG_UNAVAILABLE if too much is under way. */
bool ag_catalog_begin_change(ag_catalog *catalog, ag_error *err);
void ag_catalog_end_change(ag_catalog *catalog);

ag_savepoints ag_catalog_savepoints(ag_catalog *catalog, ag_arena *arena); /* A stop cancels their work. */

/* The state of each log directory, in the arena; none with a single log. It does no I/O. */
ag_root_states ag_catalog_roots(ag_catalog *catalog, ag_arena *arena);

/* Counts the attempts of a view of the listing. It does no I/O. */
ag_summary_progress ag_catalog_summary_progress(ag_catalog *catalog, const ag_view *view);

struct ag_listing *ag_catalog_listing(ag_catalog *catalog);
struct ag_feed *ag_catalog_feed(ag_catalog *catalog); /* NULL with a single log */
