/* A directory of savepoints, which several processes may share. Any thread may call these.
 *
 *   KEY/ID/manifest               KEY stands for an application, and ID for one of its savepoints
 *   KEY/ID/logs/N.savepoint.zip   the log of its Nth attempt
 *   restored/KEY                  a link to the logs/ that is served, like a log directory
 *   drafts/                       savepoints that are being written or removed
 *
 * Whoever changes an entry holds the exclusive flock on drafts/, and whoever writes a draft holds one on that. A
 * savepoint comes and goes by rename, so what a killed process leaves is whole, or else an unlocked draft. */
#pragma once

#include "catalog/core/options.h"

#define AG_SAVEPOINT_LOGS "logs"
#define AG_SAVED_LOG_SUFFIX ".savepoint.zip"

/* One savepoint's place. The texts are safe as names of files. */
typedef struct {
    const char *home, *key, *id;
    const char *path; /* HOME/KEY/ID */
} ag_savepoint_place;

typedef struct {
    ag_savepoint_place *items;
    size_t count;
} ag_savepoint_places;

/* Everything below puts its results into the arena. */

const char *ag_savepoint_key(ag_str app_id, ag_arena *arena);

/* The savepoints of one application, or of all if app_id is absent, newest first. */
bool ag_savepoint_places_of(ag_paths homes, ag_str app_id, ag_arena *arena, ag_savepoint_places *places, ag_error *err);

/* The place of a copy's canonical path. False if the path is not laid out as one. */
bool ag_place_of_copy(const char *path, ag_arena *arena, ag_savepoint_place *place);

/* The directories whose logs are to be served. */
ag_paths ag_restored_directories(ag_paths homes, ag_arena *arena);
bool ag_place_is_restored(const ag_savepoint_place *place);

/* Each of these is on disk when it returns. An application has one restored savepoint at most in a home. */
bool ag_place_restore(const ag_savepoint_place *place, ag_arena *arena, ag_error *err);
bool ag_place_withdraw(const ag_savepoint_place *place, ag_arena *arena, ag_error *err); /* This undoes a restore. */
bool ag_place_remove(const ag_savepoint_place *place, ag_arena *arena, ag_error *err);

/* A savepoint that nobody sees yet. */
typedef struct {
    const char *home, *path;
    int lock;
} ag_savepoint_draft;

/* Makes its directory, with an empty logs/. End it also after a failure. */
bool ag_savepoint_draft_begin(ag_savepoint_draft *draft, const char *home, ag_arena *arena, ag_error *err);

/* Gives it an id and its place. Its files have been synced. */
bool ag_savepoint_draft_publish(ag_savepoint_draft *draft, ag_str app_id, int64_t created, ag_arena *arena,
                                ag_savepoint_place *place, ag_error *err);
void ag_savepoint_draft_end(ag_savepoint_draft *draft); /* This removes it, unless it was published. */

/* Removes the drafts that nobody holds. It never waits for another process. */
void ag_savepoint_sweep(const char *home);
