/* Savepoints: copies of an application's logs that outlive them. Any thread of any process may call these, and none
 * needs a catalog; catalog/changes.h has them for one that is running. Results go into the arena. */
#pragma once

#include <stdatomic.h>

#include "catalog/core/options.h"
#include "replay/log.h"
#include "schemas/savepoint.h"

enum { AG_MAX_NOTE = 1000 };

typedef struct {
    const ag_catalog_options *options; /* resolved */
    ag_arena *arena;
    const atomic_bool *is_cancelled; /* may be NULL */
} ag_savepoints;

/* Of one application, or of all if app_id is absent, newest first. Damage that leaves a copy's size as it was is found
 * in those that are restored, and in the others only if `reads_all`. */
bool ag_savepoints_list(const ag_savepoints *savepoints, ag_str app_id, bool reads_all, ag_savepoint_list *list,
                        ag_error *err);

/* Checks every byte if the path is a savepoint's copy of a log, and passes any other. AG_CORRUPT names the damage. */
bool ag_savepoint_check_copy(const char *path, bool may_use_cache, ag_error *err);

/* Fails in the same way if the application has a restored savepoint that is damaged. Otherwise *err stays as it is. */
bool ag_savepoint_check_restored(const ag_catalog_options *options, ag_str app_id, ag_error *err);

typedef struct {
    ag_str app_id;
    ag_str creator, note; /* may be absent */
} ag_savepoint_request;

/* One attempt's log, and what the listing knows of it. */
typedef struct {
    ag_log log;
    bool is_complete;
} ag_log_to_save;

/* Fails with AG_NOT_FOUND if a file has gone meanwhile. */
bool ag_savepoint_make(const ag_savepoints *savepoints, ag_savepoint_request request, const ag_log_to_save *logs,
                       size_t count, ag_savepoint *made, ag_error *err);

/* An id is only compared with those that exist, so it may come from anyone. */

/* Verifies it, and has it served in the place of any other of the application. Without an id, the newest. */
bool ag_savepoint_restore(const ag_savepoints *savepoints, ag_str app_id, ag_str id, ag_savepoint *restored,
                          ag_error *err);

/* Removes all of them, or none if one is unknown or of a newer format. */
bool ag_savepoints_dispose(const ag_savepoints *savepoints, ag_str app_id, ag_str_list ids, ag_savepoint_list *disposed,
                           ag_error *err);
