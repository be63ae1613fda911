/* Takes things out of the store directory: for the quota, for a full disk, and after a crash. Any thread may call
 * these, and none removes what any process is reading or writing. */
#pragma once

#include "catalog/shelf.h"

typedef struct {
    int64_t last_used; /* in nanoseconds */
    int64_t size;
    const char *name;
} ag_shelved;

typedef struct {
    ag_shelved *items;
    size_t count;
    int64_t size;
} ag_survey;

/* Every store, least recently used first, in the arena. */
ag_survey ag_shelf_survey(const ag_shelf *shelf, ag_arena *arena);

bool ag_shelf_is_half_full(const ag_shelf *shelf); /* by its quota */

bool ag_shelf_evict(ag_shelf *shelf, const char *name); /* false if it is in use */

/* Evicts until the quota is met, but never the store that was used last. Returns how many. */
size_t ag_shelf_trim(ag_shelf *shelf);

/* Removes the drafts that nobody holds, and returns how many. */
size_t ag_shelf_sweep(ag_shelf *shelf);

/* Sweeps and trims if it is time to. Call it as often as is convenient: it keeps its own cost low. */
void ag_shelf_tend(ag_shelf *shelf);

/* Sweeps, and evicts until that many bytes have gone. Returns whether anything has. */
bool ag_shelf_make_room(ag_shelf *shelf, int64_t size);

/* Takes a store out of stores/, in use or not. */
void ag_shelf_retire(ag_shelf *shelf, const char *path);
