/* Compares the log directories with the listing, opening no log. One thread at a time. */
#pragma once

#include "base/map.h"
#include "catalog/listing/listing.h"
#include "catalog/listing/roots.h"
#include "source/source.h"

typedef struct {
    int64_t modified;
    char *path;                   /* on the heap */
    const ag_source_entry *entry; /* of a remote path, to spare requests, or NULL; it is freed with the path */
} ag_changed_path;

typedef AG_VEC(ag_changed_path) ag_changed_paths;

/* Zeroed but for the listing is ready. */
typedef struct {
    ag_listing *listing;
    ag_roots *roots; /* is told how each walk went; may be NULL */
    uint64_t turn;
    uint64_t root_times;      /* a hash, from the start of the last walk */
    ag_map plain_directories; /* those that the last walk found to be no logs, by a hash of path and time */

    /* Of remote directories. */
    ag_map root_kinds; /* whether each is a file after all, which is asked once */
    ag_map setbacks;   /* how many walks have met a log that cannot be examined, by a hash of path and stamp */
    size_t
        opaque_directories; /* how many directories the last walk could have looked into only by a request for each */
} ag_walker;

/* Adds the paths that are new or have changed, and returns those that have gone, in the arena. A complete log's
 * directory whose own time is the same is looked into by every walk only while there are few; many take turns. */
ag_str_list ag_walk(ag_walker *walker, ag_changed_paths *changed, ag_arena *arena);

/* Looks at the local logs of running applications only. False if one has gone, which takes a walk to explain. */
bool ag_walk_running(ag_walker *walker, ag_changed_paths *changed);

/* Whether an entry has come or gone, directly in a local log directory, since the last walk. */
bool ag_walk_is_behind(const ag_walker *walker);

void ag_walker_free(ag_walker *walker);
