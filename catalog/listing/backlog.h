/* The paths that wait to be examined, and the threads that do it: a slow log holds up no other. One thread may call
 * these. */
#pragma once

#include "catalog/listing/walk.h"

typedef struct ag_backlog ag_backlog;

/* `on_idle` is called, from another thread, whenever the last path has been examined. */
ag_backlog *ag_backlog_new(ag_listing *listing, void (*on_idle)(void *context), void *context, ag_error *err);
void ag_backlog_free(ag_backlog *backlog); /* This drops the paths that still wait. */

/* Takes the paths. They go before those that wait already, or in their place, and the newest of them first. */
void ag_backlog_add(ag_backlog *backlog, ag_changed_paths *paths, bool replaces);

/* Spark names a log after its application: paths with the id in their name go first. Returns whether any waits. */
bool ag_backlog_prioritise(ag_backlog *backlog, ag_str app_id);

bool ag_backlog_is_idle(ag_backlog *backlog);

/* The records that are ready, in the arena. Returns whether nothing else waits or is being examined. */
bool ag_backlog_collect(ag_backlog *backlog, ag_arena *arena, ag_str_list *records);
