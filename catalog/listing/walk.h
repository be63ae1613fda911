/* Compares the log directories with the listing, and opens no log. One thread at a time may use a walker. */
#pragma once

#include "base/map.h"
#include "catalog/listing/listing.h"
#include "catalog/listing/roots.h"
#include "source/traits.h"

typedef struct {
    int64_t modified;
    char *path;                   /* The receiver frees the path, and with it the entry. */
    const ag_source_entry *entry; /* This is set only where it saves a costly request. */
} ag_changed_path;

typedef AG_VEC(ag_changed_path) ag_changed_paths;

/* Set the first two members, and zero the rest. */
typedef struct {
    ag_listing *listing;
    ag_roots *roots;

    ag_str_list wanted; /* The next walk looks for these applications in the directories that are not scanned. */

    uint64_t walks;
    uint64_t root_times;       /* A hash of the log directories' times when the last walk began. */
    ag_map directory_roots;    /* The roots that are known to be directories, where asking again is costly. */
    ag_map plain_directories;  /* The directories that are not logs, by a hash of path and time. */
    ag_map retries;            /* How many walks have met each unreadable log, by a hash of path and stamp. */
    size_t costly_directories; /* How many listed directories would each take a costly request to look into. */
    size_t stale_directories;  /* The same for the logs that never ended, and have long been silent. */
    uint64_t restored;         /* A hash of the directories of restored savepoints that the last walk met. */
} ag_walker;

/* Adds the paths that are new or have changed, and returns those that have gone, in the arena. */
ag_str_list ag_walk(ag_walker *walker, ag_changed_paths *changed, ag_arena *arena);

/* Looks only at growing logs, and only where that is cheap. Returns false if one has gone, which calls for a walk. */
bool ag_walk_running(ag_walker *walker, ag_changed_paths *changed);

/* Whether the log directories, which must be local, have an entry whose name holds the text. It is true if in doubt. */
bool ag_walk_may_find(const ag_walker *walker, ag_str name_part);

/* Whether an entry has come or gone, directly in a log directory on a file system, since the last walk. */
bool ag_walk_is_behind(const ag_walker *walker);

void ag_walker_free(ag_walker *walker);
