/* Makes the listing's record of a path, and finds the log on disk that a record stands for. */
#pragma once

#include "catalog/listing/listing.h"
#include "replay/log.h"

/* Probes the logs at a path, and appends the encoded ag_listed_path. */
void ag_examine(ag_listing *listing, const char *path, ag_arena *scratch, ag_buf *record);

/* Does the same for a path that a walk found changed, with the path's entry if the walk has passed that on. It appends
 * nothing if a remote log that is listed cannot be read now: the listing keeps what it has. */
void ag_examine_change(ag_listing *listing, const char *path, const ag_source_entry *entry, ag_arena *scratch,
                       ag_buf *record);

/* Finds the log at a path as it is now, in the arena. */
bool ag_log_on_disk(ag_str path, ag_str inner, ag_arena *arena, ag_log *log, ag_error *err);

/* The same for a listed log. AG_NOT_FOUND also if a log with another head has taken its place, since access was
 * granted on the listed one. AG_UNAVAILABLE if its remote storage fails. */
bool ag_listed_log_on_disk(const ag_listed_log *listed, ag_arena *arena, ag_log *log, ag_error *err);

/* The same for one attempt of an application, or for all of them, newest first, if attempt_id is absent. It finds none
 * if `app` is NULL or has no such attempt. */
bool ag_app_logs_on_disk(const ag_listed_app *app, ag_str attempt_id, ag_arena *arena, ag_logs *logs, ag_error *err);
