/* Where the logs, stores and offsets are, and the limits on them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char **items;
    size_t count;
} ag_paths;

/* Zero is the default of each. */
typedef struct {
    ag_paths log_directories;
    const char *single_log; /* in place of directories: listed before open returns, and never looked at again */
    bool recursive;
    const char *store_directory; /* under XDG_CACHE_HOME */
    const char *data_directory;  /* under XDG_DATA_HOME; not used with a single log */
    const char *shared_store;    /* a URL or a directory: none */
    int64_t quota;               /* bytes of stores on disk: 10 GiB, or the larger one that was last given */
    int64_t open_stores;         /* how many stay open while nobody reads them */
    int64_t live_replays;        /* how many running applications keep their replay's state */
    int64_t scan_interval;       /* milliseconds between walks of the log directories */
    int64_t abandon_after;       /* milliseconds without growth, after which a log with no end counts as abandoned */
    int64_t threads;             /* for replay: as many as there are cores */
    bool prewarm;
    bool dry_run; /* of a re-index: the listing is read, but not kept */

    /* These follow from the others. */
    ag_paths savepoint_homes;           /* one in all, or one for each of log_directories */
    const char *earlier_data_directory; /* of some of the log directories: a new feed continues its feed; may be NULL */
    ag_paths former_directories;        /* from which log directories have been moved */
} ag_catalog_options;

/* Copies the options into the arena, with their defaults filled in and their log paths made canonical and sorted.
 * A single log becomes the only one of log_directories. */
bool ag_catalog_options_resolve(const ag_catalog_options *given, ag_arena *arena, ag_catalog_options *options,
                                ag_error *err);

/* The same for a process that goes on to write there. It also records, for later processes, where the log directories
 * are and the quota that was given. */
bool ag_catalog_options_commit(const ag_catalog_options *given, ag_arena *arena, ag_catalog_options *options,
                               ag_error *err);

bool ag_has_remote_logs(const ag_catalog_options *options); /* in any of the log directories */

/* Tells the listings of different resolved options apart. */
uint64_t ag_log_directories_hash(const ag_catalog_options *options);
