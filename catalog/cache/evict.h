/* Takes things out of the store directory: for the quota, for a full disk, and after a crash. Any thread may call
 * these, and none removes what any process is reading or writing. */
#pragma once

#include "catalog/cache/store_dir.h"

typedef struct {
    int64_t last_used; /* in nanoseconds */
    int64_t size;
    const char *name;
} ag_stored_entry;

typedef struct {
    ag_stored_entry *items;
    size_t count;
    int64_t size;
} ag_store_list;

/* Lists every store, least recently used first, in the arena. */
ag_store_list ag_store_dir_list(const ag_store_dir *dir, ag_arena *arena);

bool ag_store_dir_is_half_full(const ag_store_dir *dir); /* This compares with the quota. */

bool ag_store_dir_evict(ag_store_dir *dir, const char *name); /* This fails if the store is in use. */

/* Evicts until the quota is met, but never the store that was used last. Returns how many. */
size_t ag_store_dir_trim(ag_store_dir *dir);

/* Removes the drafts that nobody holds, and returns how many. */
size_t ag_store_dir_sweep(ag_store_dir *dir);

/* Sweeps and trims if it is time to. Call it as often as is convenient: it keeps its own cost low. */
void ag_store_dir_maintain(ag_store_dir *dir);

/* Sweeps, and evicts until that many bytes have gone. Returns whether anything has. */
bool ag_store_dir_make_room(ag_store_dir *dir, int64_t size);

/* Takes a store out of stores/, in use or not. */
void ag_store_dir_retire(ag_store_dir *dir, const char *path);
