/* Savepoints. Their routes answer for an application that is no longer listed, under the ACLs in each manifest. */
#include "server/api/extra/savepoints.h"

#include "base/log.h"
#include "catalog/changes.h"
#include "server/core/access.h"
#include "server/core/route.h"

/* Each keeps only the attempts that the caller may view. *hides_any tells whether one has been left out for that. */
static bool list_viewable(ag_request *request, ag_savepoint_list *viewable, bool *hides_any)
{
    ag_savepoints savepoints = ag_catalog_savepoints(request->catalog, &request->arena);
    ag_savepoint_list all;
    *viewable = (ag_savepoint_list){0};
    if (!ag_savepoints_list(&savepoints, request->app_id, false, &all, &request->err))
        return false;
    AG_EACH (savepoint, all) {
        ag_savepoint part = *savepoint;
        part.attempts = (ag_saved_attempt_list){0};
        AG_EACH (attempt, savepoint->attempts)
            if (ag_access_may_view(request, &attempt->head))
                AG_APPEND(&request->arena, part.attempts, *attempt);
        if (part.attempts.count || ag_access_sees_all(request))
            AG_APPEND(&request->arena, *viewable, part);
    }
    *hides_any = viewable->count < all.count;
    return true;
}

bool ag_savepoints_of_path(ag_request *request, ag_savepoint_list *savepoints)
{
    bool hides_any;
    if (!list_viewable(request, savepoints, &hides_any))
        return false;
    if (savepoints->count || ag_access_app(request, request->app_id))
        return true;
    return hides_any ? ag_access_deny(request)
                     : ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(request->app_id));
}

static bool answer_all(ag_request *request)
{
    ag_savepoint_list savepoints;
    if (!list_viewable(request, &savepoints, &(bool){0}))
        return false;
    ag_json_begin_array(&request->json);
    for (size_t i = 0; i < savepoints.count && ag_reply_flush(request); i++) {
        ag_server_savepoint item = {savepoints.items[i], ag_access_app(request, savepoints.items[i].app_id)};
        ag_value_print(&ag_server_savepoint_type, &item, &request->json);
    }
    ag_json_end_array(&request->json);
    return true;
}

static bool answer_list(ag_request *request)
{
    ag_savepoint_list savepoints;
    if (!ag_savepoints_of_path(request, &savepoints))
        return false;
    ag_value_print(&ag_savepoint_list_type, &savepoints, &request->json);
    return true;
}

/* The action's own log line says who asked, but not for which savepoint. */
static void log_savepoint(const ag_savepoint *savepoint)
{
    ag_log_message(AG_INFO, "the savepoint %.*s of %.*s is %s", AG_FMT(savepoint->id), AG_FMT(savepoint->app_id),
                   ag_savepoint_state_type.names[savepoint->state]);
}

static bool answer_trigger(ag_request *request)
{
    ag_savepoint_request wanted = {request->app_id, request->caller.user, ag_param_text(request, "note")};
    ag_savepoint made;
    if (!ag_catalog_save(request->catalog, wanted, &request->arena, &made, &request->err))
        return false;
    log_savepoint(&made);
    ag_value_print(&ag_savepoint_type, &made, &request->json);
    return true;
}

static bool answer_restore(ag_request *request)
{
    ag_savepoint restored;
    if (!ag_catalog_restore(request->catalog, request->app_id, ag_param_text(request, "id"), &request->arena, &restored,
                            &request->err))
        return false;
    log_savepoint(&restored);
    ag_value_print(&ag_savepoint_type, &restored, &request->json);
    return true;
}

static bool answer_dispose(ag_request *request)
{
    ag_str_list ids = {0};
    AG_EACH (entry, request->query)
        if (entry->value.len && ag_str_is(entry->key, "id"))
            AG_APPEND(&request->arena, ids, entry->value);
    ag_savepoint_list disposed;
    if (!ag_catalog_dispose(request->catalog, request->app_id, ids, &request->arena, &disposed, &request->err))
        return false;
    AG_EACH (savepoint, disposed)
        log_savepoint(savepoint);
    ag_value_print(&ag_savepoint_list_type, &disposed, &request->json);
    return true;
}

const ag_route ag_savepoint_routes[] = {
    {"savepoints", AG_SCOPE_SERVER, AG_VIEWERS, answer_all, &ag_server_savepoint_list_type,
     "The savepoints of all applications, listed or not, newest first"},
    {"applications/{appId}/savepoint/list", AG_SCOPE_SERVER, AG_VIEWERS, answer_list, &ag_savepoint_list_type,
     "The application's savepoints, newest first"},
    {"applications/{appId}/savepoint/trigger", AG_SCOPE_SERVER, AG_ADMINS, answer_trigger, &ag_savepoint_type,
     "Copies the logs of all attempts into a new savepoint",
     AG_PARAMS({"note", AG_PARAM_TEXT, NULL, "Is kept with the savepoint"}), .method = AG_POST},
    {"applications/{appId}/savepoint/restore", AG_SCOPE_SERVER, AG_ADMINS, answer_restore, &ag_savepoint_type,
     "Verifies a savepoint, and serves the application from it",
     AG_PARAMS({"id", AG_PARAM_TEXT, NULL, "Which savepoint; without it, the newest"}), .method = AG_PUT},
    {"applications/{appId}/savepoint/dispose", AG_SCOPE_SERVER, AG_ADMINS, answer_dispose, &ag_savepoint_list_type,
     "Removes savepoints for good",
     AG_PARAMS({"id", AG_PARAM_TEXT, NULL, "Which savepoint; it may repeat", .is_required = true}), .method = AG_PUT},
    {0},
};
