/* Where the logs, stores and offsets are, and the limits on them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char **items;
    size_t count;
} ag_paths;

/* Which logs a cleaner deletes. Times are milliseconds. */
typedef struct {
    bool deletes; /* Nothing is deleted without this. */
    int64_t max_age, max_count;
    int64_t unfinished_age; /* A log that may be growing goes only after this long, and never if this is 0. */
    int64_t interval;       /* A server cleans this often. */
} ag_retention;

/* A member that is zero gets its default, which its comment gives. */
typedef struct {
    ag_paths log_directories;
    const char *single_log; /* This replaces the directories. It is listed once, before open returns. */
    bool recursive;
    const char *store_directory; /* under XDG_CACHE_HOME */
    const char *data_directory;  /* under XDG_DATA_HOME; not used with a single log */
    const char *shared_store;    /* none; or a URL or a directory */
    int64_t quota;               /* bytes of stores on disk: 10 GiB, or the larger one that was last given */
    int64_t open_stores;         /* how many stay open while nobody reads them */
    int64_t live_replays;        /* how many running applications keep their replay's state */
    int64_t live_memory;         /* how many bytes those may hold together */
    int64_t scan_interval;       /* milliseconds between walks of the log directories */
    int64_t abandon_after;       /* milliseconds without growth, after which a log with no end counts as abandoned */
    int64_t threads;             /* for replay: as many as there are cores */
    bool summarises;             /* Logs are summarised in the background. */
    bool prewarm;                /* That work also keeps their stores. */
    int64_t prewarm_rate;        /* bytes of remote logs a second for that work: 16 MiB, or no limit with `prewarm` */
    bool dry_run;                /* The listing is read, but not written. */
    ag_retention retention;

    /* These follow from the others. */
    ag_paths savepoint_homes;           /* There is one in all, or one for each log directory. */
    const char *earlier_data_directory; /* If set, a new feed continues the feed in this directory. */
    ag_paths former_directories;        /* The log directories have been moved from these paths. */
    bool has_remote_logs;
} ag_catalog_options;
