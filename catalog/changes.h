/* What an admin can ask of a running catalog. Each call takes as long as its work, and its effect is in the listing
 * when it returns. It does not count against the limit of its caller's pool. Results go into the arena. */
#pragma once

#include "catalog/catalog.h"
#include "catalog/savepoint/savepoint.h"

/* Saves the logs of all attempts as they are now, those of a restored savepoint too. */
bool ag_catalog_save(ag_catalog *catalog, ag_savepoint_request request, ag_arena *arena, ag_savepoint *made,
                     ag_error *err);

/* As in savepoint.h. */
bool ag_catalog_restore(ag_catalog *catalog, ag_str app_id, ag_str id, ag_arena *arena, ag_savepoint *restored,
                        ag_error *err);
bool ag_catalog_dispose(ag_catalog *catalog, ag_str app_id, ag_str_list ids, ag_arena *arena,
                        ag_savepoint_list *disposed, ag_error *err);

/* Replays the attempt's log into a new store. Those who are reading the old one finish with it. */
bool ag_catalog_rebuild(ag_catalog *catalog, ag_str app_id, ag_str attempt_id, ag_arena *arena,
                        ag_replay_status *status, ag_error *err);

/* Keeps what a scheduler says of how an attempt's driver exited. */
bool ag_catalog_report(ag_catalog *catalog, const ag_listed_log *log, const ag_exit_report *report, ag_error *err);
