#include "catalog/changes.h"

#include "catalog/cache/store_dir.h"
#include "catalog/listing/examine.h"

enum { MAX_TRIES = 3 };

typedef AG_VEC(ag_log_to_save) logs_to_save;

static bool find_logs(ag_listing *listing, ag_str app_id, ag_arena *arena, logs_to_save *logs, ag_error *err)
{
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_app *app = ag_listing_app(listing, app_id);
    ag_logs found = {0};
    bool is_found = app ? ag_app_logs_on_disk(app, AG_NO_STR, arena, &found, err)
                        : ag_fail(err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(app_id));
    for (size_t i = found.count; is_found && i--;)
        AG_PUSH(*logs, (ag_log_to_save){.log = found.items[i], .is_complete = ag_log_is_complete(app->logs[i])});
    ag_listing_release(listing, view);
    return is_found;
}

static bool try_to_save(ag_catalog *catalog, ag_savepoint_request request, ag_arena *arena, ag_savepoint *made,
                        ag_error *err)
{
    logs_to_save logs = {0};
    ag_savepoints savepoints = ag_catalog_savepoints(catalog, arena);
    *err = (ag_error){0};
    bool is_made = find_logs(ag_catalog_listing(catalog), request.app_id, arena, &logs, err) &&
                   ag_savepoint_make(&savepoints, request, logs.items, logs.count, made, err);
    free(logs.items);
    return is_made;
}

static bool is_partial(ag_listing *listing)
{
    const ag_view *view = ag_listing_view(listing);
    bool answer = view->is_partial;
    ag_listing_release(listing, view);
    return answer;
}

bool ag_catalog_save(ag_catalog *catalog, ag_savepoint_request request, ag_arena *arena, ag_savepoint *made,
                     ag_error *err)
{
    if (!ag_catalog_begin_change(catalog, err))
        return false;
    bool is_made = false;
    /* A first scan may not have met every attempt yet, and Spark renames a log when it ends. */
    for (int tries = 0; !is_made && tries < MAX_TRIES && (!tries || err->code == AG_NOT_FOUND); tries++) {
        if (tries || is_partial(ag_catalog_listing(catalog)))
            ag_catalog_rescan(catalog, request.app_id);
        is_made = try_to_save(catalog, request, arena, made, err);
    }
    ag_catalog_end_change(catalog);
    return is_made;
}

bool ag_catalog_restore(ag_catalog *catalog, ag_str app_id, ag_str id, ag_arena *arena, ag_savepoint *restored,
                        ag_error *err)
{
    if (!ag_catalog_begin_change(catalog, err))
        return false;
    ag_savepoints savepoints = ag_catalog_savepoints(catalog, arena);
    bool is_restored = ag_savepoint_restore(&savepoints, app_id, id, restored, err);
    if (is_restored)
        ag_catalog_rescan(catalog, app_id);
    ag_catalog_end_change(catalog);
    return is_restored;
}

bool ag_catalog_dispose(ag_catalog *catalog, ag_str app_id, ag_str_list ids, ag_arena *arena,
                        ag_savepoint_list *disposed, ag_error *err)
{
    if (!ag_catalog_begin_change(catalog, err))
        return false;
    ag_savepoints savepoints = ag_catalog_savepoints(catalog, arena);
    bool is_disposed = ag_savepoints_dispose(&savepoints, app_id, ids, disposed, err);
    if (is_disposed)
        ag_catalog_rescan(catalog, app_id);
    ag_catalog_end_change(catalog);
    return is_disposed;
}

static bool acquire(ag_catalog *catalog, ag_lease *lease, ag_error *err)
{
    if (ag_catalog_acquire_waiting(catalog, lease))
        return true;
    *err = lease->err;
    return false;
}

bool ag_catalog_rebuild(ag_catalog *catalog, ag_str app_id, ag_str attempt_id, ag_arena *arena,
                        ag_replay_status *status, ag_error *err)
{
    if (!ag_catalog_begin_change(catalog, err))
        return false;
    /* The old store is held to the end: once closed, it would be taken for sound when it is next opened. */
    ag_lease old = {app_id, attempt_id, true}, new = old;
    bool is_rebuilt = acquire(catalog, &old, err);
    if (is_rebuilt && !old.is_fresh) {
        old.held->is_damaged = true; /* The next acquire then replays the log. */
        is_rebuilt = acquire(catalog, &new, err);
    }
    is_rebuilt = is_rebuilt && ag_catalog_replay_status(catalog, app_id, attempt_id, false, arena, status, err);
    ag_catalog_release(catalog, &new, false);
    ag_catalog_release(catalog, &old, false);
    ag_catalog_end_change(catalog);
    return is_rebuilt;
}

bool ag_catalog_report(ag_catalog *catalog, const ag_listed_log *log, const ag_exit_report *report, ag_error *err)
{
    if (!ag_catalog_begin_change(catalog, err))
        return false;
    bool is_kept = ag_listing_add_report(ag_catalog_listing(catalog), log, report, err);
    ag_catalog_end_change(catalog);
    return is_kept;
}
