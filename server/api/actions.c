/* The list of what a caller can do with an application, and the route of the action that re-indexes it. */
#include <ctype.h>

#include "catalog/changes.h"
#include "schemas/action.h"
#include "server/api/access.h"
#include "server/api/route.h"
#include "server/api/router.h"
#include "server/api/savepoints.h"

/* What the actions are offered for. */
typedef struct {
    ag_arena *arena;
    const ag_listed_log *log; /* of the path's attempt, or else the newest; NULL once the log has gone */
    ag_savepoint_list savepoints;
} subject;

/* Whose URL the action's path follows. */
typedef enum { OF_APPLICATION, OF_PATH, OF_ATTEMPT } owner;

typedef struct {
    const char *id, *category, *name, *description;
    ag_method method;
    owner owner;
    const char *path;
    bool (*offer)(const subject *about, ag_action_input_list *inputs); /* false if it cannot be done now */
} action_row;

static void add_input(const subject *about, ag_action_input_list *inputs, const char *name, ag_input_kind kind,
                      ag_str_list options)
{
    AG_APPEND(about->arena, *inputs, (ag_action_input){ag_str_of(name), kind, options});
}

static bool offer_always(const subject *about, ag_action_input_list *inputs)
{
    (void)about, (void)inputs;
    return true;
}

static bool offer_for_log(const subject *about, ag_action_input_list *inputs)
{
    (void)inputs;
    return about->log;
}

static bool offer_trigger(const subject *about, ag_action_input_list *inputs)
{
    add_input(about, inputs, "note", AG_FREE_TEXT, (ag_str_list){0});
    return about->log;
}

static bool offer_restore(const subject *about, ag_action_input_list *inputs)
{
    ag_str_list ids = {0};
    AG_EACH (savepoint, about->savepoints)
        if (!savepoint->problem.ptr)
            AG_APPEND(about->arena, ids, savepoint->id);
    add_input(about, inputs, "id", AG_SINGLE_SELECT, ids);
    return ids.count;
}

static bool offer_dispose(const subject *about, ag_action_input_list *inputs)
{
    ag_str_list ids = {0};
    AG_EACH (savepoint, about->savepoints)
        if (savepoint->state != AG_SAVEPOINT_NEWER)
            AG_APPEND(about->arena, ids, savepoint->id);
    add_input(about, inputs, "id", AG_MULTI_SELECT, ids);
    return ids.count;
}

static const action_row rows[] = {
    {"download", "Data", "Download the event log", "Saves the log as a zip, with each file as Spark wrote it.", AG_GET,
     OF_PATH, "logs", offer_for_log},
    {"reindex", "Maintenance", "Re-index", "Replays the log from its start into a new store.", AG_POST, OF_ATTEMPT,
     "action/reindex", offer_for_log},
    {"savepoint-list", "Savepoints", "List the savepoints", "Shows the application's savepoints, newest first.", AG_GET,
     OF_APPLICATION, "savepoint/list", offer_always},
    {"savepoint-trigger", "Savepoints", "Take a savepoint",
     "Keeps a compressed copy of every attempt's log, from which the application can be restored after the log has "
     "been deleted.",
     AG_POST, OF_APPLICATION, "savepoint/trigger", offer_trigger},
    {"savepoint-restore", "Savepoints", "Restore a savepoint",
     "Checks a savepoint, and serves the application from it until it is disposed of.", AG_PUT, OF_APPLICATION,
     "savepoint/restore", offer_restore},
    {"savepoint-dispose", "Savepoints", "Dispose of savepoints",
     "Removes savepoints for good. An application whose log has been deleted is lost with its last savepoint.", AG_PUT,
     OF_APPLICATION, "savepoint/dispose", offer_dispose},
};

static void add_segment(ag_buf *url, ag_str segment)
{
    ag_buf_add_char(url, '/');
    for (size_t i = 0; i < segment.len; i++) {
        unsigned char c = (unsigned char)segment.ptr[i];
        ag_buf_printf(url, isalnum(c) || (c && strchr("-._~", c)) ? "%c" : "%%%02X", c);
    }
}

static ag_str url_of(ag_request *request, const action_row *row, const subject *about)
{
    ag_str attempt_id = row->owner == OF_PATH ? request->attempt_id : AG_NO_STR;
    if (row->owner == OF_ATTEMPT)
        attempt_id = about->log->head.attempt_id;
    ag_buf url = {0};
    ag_buf_printf(&url, AG_API_ROOT "/applications");
    add_segment(&url, request->app_id);
    if (attempt_id.ptr)
        add_segment(&url, attempt_id);
    ag_buf_printf(&url, "/%s", row->path);
    ag_str text = ag_arena_str(&request->arena, ag_buf_str(&url));
    ag_buf_free(&url);
    return text;
}

static bool is_saved(ag_savepoint_list savepoints, ag_str attempt_id)
{
    AG_EACH (savepoint, savepoints)
        AG_EACH (attempt, savepoint->attempts)
            if (ag_same_attempt_id(attempt->head.attempt_id, attempt_id))
                return true;
    return false;
}

static bool find_subject(ag_request *request, subject *about)
{
    *about = (subject){&request->arena};
    if (!ag_savepoints_of_path(request, &about->savepoints))
        return false;
    if (!request->attempt_id.ptr) {
        const ag_listed_app *app = ag_access_app(request, request->app_id);
        about->log = app ? app->logs[0] : NULL;
        return true;
    }
    about->log = ag_access_attempt(request, request->app_id, request->attempt_id);
    return about->log || is_saved(about->savepoints, request->attempt_id) ||
           ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s/%.*s", AG_FMT(request->app_id),
                   AG_FMT(request->attempt_id));
}

static bool answer_list(ag_request *request)
{
    subject about;
    if (!find_subject(request, &about))
        return false;
    ag_action_list actions = {0};
    for (const action_row *row = rows; row < rows + AG_COUNT(rows); row++) {
        ag_action action = {ag_str_of(row->id), ag_str_of(row->category), ag_str_of(row->name),
                            ag_str_of(row->description), ag_str_of(ag_method_name(row->method))};
        if ((row->method != AG_GET && !ag_access_may_change(request)) || !row->offer(&about, &action.inputs))
            continue;
        action.url = url_of(request, row, &about);
        AG_APPEND(&request->arena, actions, action);
    }
    ag_value_print(&ag_action_list_type, &actions, &request->json);
    return true;
}

static bool answer_reindex(ag_request *request)
{
    ag_replay_status status;
    if (!ag_catalog_rebuild(request->catalog, request->app_id, request->attempt_id, &request->arena, &status,
                            &request->err))
        return false;
    ag_value_print(&ag_replay_status_type, &status, &request->json);
    return true;
}

const ag_route ag_action_routes[] = {
    {"applications/{appId}/action/list", AG_SCOPE_SERVER, AG_VIEWERS, answer_list, &ag_action_list_type,
     "What the caller can do with the application and its newest attempt"},
    {"applications/{appId}/{attemptId}/action/list", AG_SCOPE_SERVER, AG_VIEWERS, answer_list, &ag_action_list_type,
     "What the caller can do with the application and this attempt"},
    {"action/reindex", AG_SCOPE_ATTEMPT, AG_ADMINS, answer_reindex, &ag_replay_status_type,
     "Replays the log into a new store, and answers when that is done", .method = AG_POST},
    {0},
};
