/* The list of what a caller can do with an application, and the routes that only those actions have. */
#include "base/clock.h"
#include "catalog/changes.h"
#include "schemas/action.h"
#include "server/api/common.h"
#include "server/api/extra/savepoints.h"
#include "server/core/access.h"
#include "server/core/export.h"
#include "server/core/router.h"

/* What the actions are offered for. */
typedef struct {
    const ag_api *api;
    ag_arena *arena;
    const ag_listed_log *log; /* The path's attempt, or else the newest. NULL once the log has gone. */
    ag_savepoint_list savepoints;
    bool may_download; /* Without an attempt in the path, any attempt counts. */
} action_target;

/* Says which URL an action's path is appended to. */
typedef enum { OF_APPLICATION, OF_PATH, OF_ATTEMPT } url_base;

typedef struct {
    const char *id, *category, *name, *description;
    ag_method method;
    url_base base;
    const char *path;
    bool (*offer)(const action_target *target, ag_action_input_list *inputs); /* false if it cannot be done now */
} action_row;

static void add_input(const action_target *target, ag_action_input_list *inputs, const char *name, ag_input_kind kind,
                      ag_str_list options)
{
    AG_APPEND(target->arena, *inputs, (ag_action_input){ag_str_of(name), kind, options});
}

static bool offer_always(const action_target *target, ag_action_input_list *inputs)
{
    (void)target, (void)inputs;
    return true;
}

static bool offer_for_log(const action_target *target, ag_action_input_list *inputs)
{
    (void)inputs;
    return target->log;
}

static bool offer_download(const action_target *target, ag_action_input_list *inputs)
{
    (void)inputs;
    return target->may_download;
}

/* Only a list that needs no id and no parameter is offered. */
static bool is_offered_for_export(const ag_route *route)
{
    for (const ag_param *row = route->params; row && row->name; row++)
        if (row->is_required)
            return false;
    return route->scope == AG_SCOPE_STORE && !strchr(route->path, '{') && ag_export_row_type(route);
}

typedef struct {
    const ag_route **items;
    size_t count;
} route_list;

static route_list routes_to_export(const ag_api *api, ag_arena *arena)
{
    route_list routes = {0};
    for (const ag_route *const *group = api->routes; *group; group++)
        for (const ag_route *route = *group; route->path; route++)
            if (is_offered_for_export(route))
                AG_APPEND(arena, routes, route);
    return routes;
}

static bool offer_export(const action_target *target, ag_action_input_list *inputs)
{
    ag_str_list resources = {0}, formats = {0};
    route_list routes = routes_to_export(target->api, target->arena);
    AG_EACH (route, routes)
        AG_APPEND(target->arena, resources, ag_str_of((*route)->path));
    for (size_t format = ag_export_format_type.count - 1; format > AG_AS_JSON; format--) /* CSV first */
        AG_APPEND(target->arena, formats, ag_str_of(ag_export_format_type.names[format]));
    add_input(target, inputs, "resource", AG_SINGLE_SELECT, resources);
    add_input(target, inputs, "format", AG_SINGLE_SELECT, formats);
    return target->log;
}

static bool offer_report(const action_target *about, ag_action_input_list *inputs)
{
    add_input(about, inputs, "exitCode", AG_FREE_TEXT, (ag_str_list){0});
    add_input(about, inputs, "message", AG_FREE_TEXT, (ag_str_list){0});
    return about->log;
}

static bool offer_trigger(const action_target *target, ag_action_input_list *inputs)
{
    add_input(target, inputs, "note", AG_FREE_TEXT, (ag_str_list){0});
    return target->log;
}

static bool offer_savepoints(const action_target *target, ag_action_input_list *inputs, ag_input_kind kind)
{
    ag_action_input input = {AG_STR("id"), kind};
    AG_EACH (savepoint, target->savepoints) {
        if (kind == AG_SINGLE_SELECT ? savepoint->problem.ptr != NULL : savepoint->state == AG_SAVEPOINT_NEWER)
            continue;
        char date[AG_DATE_SIZE];
        ag_date_format(date, savepoint->created);
        ag_str about = ag_headline(ag_str_or(savepoint->problem, savepoint->note));
        AG_APPEND(target->arena, input.options, savepoint->id);
        AG_APPEND(target->arena, input.labels,
                  ag_arena_printf(target->arena, "%.10s %.8s UTC%s%.*s%s%.*s (%.*s)", date,
                                  date + strlen("2000-01-01T"), savepoint->creator.len ? ", by " : "",
                                  AG_FMT(savepoint->creator), about.len ? ": " : "", AG_FMT(about),
                                  AG_FMT(savepoint->id)));
    }
    AG_APPEND(target->arena, *inputs, input);
    return input.options.count;
}

static bool offer_restore(const action_target *target, ag_action_input_list *inputs)
{
    return offer_savepoints(target, inputs, AG_SINGLE_SELECT);
}

static bool offer_dispose(const action_target *target, ag_action_input_list *inputs)
{
    return offer_savepoints(target, inputs, AG_MULTI_SELECT);
}

static const action_row rows[] = {
    {"download", "Data", "Download the event log", "Saves the log as a zip, with each file as Spark wrote it.", AG_GET,
     OF_PATH, "logs", offer_download},
    {"export", "Data", "Export", "Saves all rows of a list, such as the jobs or the tasks, for another tool.", AG_GET,
     OF_ATTEMPT, "action/export", offer_export},
    {"reindex", "Maintenance", "Re-index", "Replays the log from its start into a new store.", AG_POST, OF_ATTEMPT,
     "action/reindex", offer_for_log},
    {"report", "Maintenance", "Report the exit code",
     "Says how the driver really exited, which its log often cannot show. The outcome is then certain.", AG_POST,
     OF_ATTEMPT, "action/report", offer_report},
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

static ag_str url_of(ag_request *request, const action_row *row, const action_target *target)
{
    ag_str attempt_id = row->base == OF_PATH ? request->attempt_id : AG_NO_STR;
    if (row->base == OF_ATTEMPT)
        attempt_id = target->log->head.attempt_id;
    return ag_application_url(request->app_id, attempt_id, row->path, &request->arena);
}

static bool is_saved(ag_savepoint_list savepoints, ag_str attempt_id)
{
    AG_EACH (savepoint, savepoints)
        AG_EACH (attempt, savepoint->attempts)
            if (ag_same_attempt_id(attempt->head.attempt_id, attempt_id))
                return true;
    return false;
}

static bool find_target(ag_request *request, action_target *target)
{
    *target = (action_target){request->api, &request->arena};
    if (!ag_savepoints_of_path(request, &target->savepoints))
        return false;
    if (!request->attempt_id.ptr) {
        const ag_listed_app *app = ag_access_app(request, request->app_id);
        target->log = app ? app->logs[0] : NULL;
        for (size_t i = 0; app && i < app->attempt_count; i++)
            target->may_download |= ag_access_may_download(request, &app->logs[i]->head);
        return true;
    }
    target->log = ag_access_attempt(request, request->app_id, request->attempt_id);
    target->may_download = target->log && ag_access_may_download(request, &target->log->head);
    return target->log || is_saved(target->savepoints, request->attempt_id) ||
           ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s/%.*s", AG_FMT(request->app_id),
                   AG_FMT(request->attempt_id));
}

static bool answer_list(ag_request *request)
{
    action_target target;
    if (!find_target(request, &target))
        return false;
    ag_action_list actions = {0};
    bool may_change = ag_access_may_change(request) && !request->caller.is_local; /* `afterglow get` only reads */
    for (const action_row *row = rows; row < rows + AG_COUNT(rows); row++) {
        ag_action action = {ag_str_of(row->id), ag_str_of(row->category), ag_str_of(row->name),
                            ag_str_of(row->description), ag_str_of(ag_method_name(row->method))};
        if ((row->method != AG_GET && !may_change) || !row->offer(&target, &action.inputs))
            continue;
        action.url = url_of(request, row, &target);
        AG_APPEND(&request->arena, actions, action);
    }
    ag_value_print(&ag_action_list_type, &actions, &request->json);
    return true;
}

static bool answer_export(ag_request *request)
{
    ag_str resource = ag_param_text(request, "resource");
    const char *format = ag_export_format_type.names[ag_param_number(request, "format")];
    route_list routes = routes_to_export(request->api, &request->arena);
    AG_EACH (route, routes) {
        if (!ag_str_is(resource, (*route)->path))
            continue;
        ag_str rest =
            ag_arena_printf(&request->arena, "%s?format=%s&%s", (*route)->path, format, ag_export_query(*route));
        request->forward = ag_application_url(request->app_id, request->attempt_id, rest.ptr, &request->arena);
        return true;
    }
    return ag_fail(&request->err, AG_BAD_REQUEST,
                   "Bad value for parameter \"resource\".  Expected one that action/list offers, got \"%.*s\"",
                   AG_FMT(resource));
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

/* The route needs the store for the log's own secrets, which a driver's last words may quote. */
static bool answer_report(ag_request *request)
{
    const ag_listed_log *log = ag_listed_log_of(request);
    if (!log)
        return false;
    ag_str message =
        ag_mask_text(ag_reader_masker(&request->reader), ag_param_text(request, "message"), &request->arena);
    ag_exit_report report = {.app_id = log->head.app_id,
                             .attempt_id = log->head.attempt_id,
                             .start_time = log->head.start_time,
                             .exit_code = ag_param_number(request, "exitCode"),
                             .message = message.len ? ag_error_line(message) : AG_NO_STR,
                             .reporter = request->caller.user,
                             .time = ag_now()};
    return ag_catalog_report(request->catalog, log, &report, &request->err) && ag_reply_with(request, &report);
}

const ag_route ag_action_routes[] = {
    {"applications/{appId}/action/list", AG_SCOPE_SERVER, AG_VIEWERS, answer_list, &ag_action_list_type,
     "What the caller can do with the application and its newest attempt"},
    {"applications/{appId}/{attemptId}/action/list", AG_SCOPE_SERVER, AG_VIEWERS, answer_list, &ag_action_list_type,
     "What the caller can do with the application and this attempt"},
    {"action/export", AG_SCOPE_ATTEMPT, AG_VIEWERS, answer_export, NULL,
     "All rows of one of the attempt's lists, as that route exports them",
     AG_PARAMS({"resource", AG_PARAM_TEXT, "jobs", "The list's route; action/list offers each"},
               {"format", AG_PARAM_CHOICE, "csv", "The reply has this format's media type", &ag_export_format_type}),
     "text/csv;charset=utf-8"},
    {"action/reindex", AG_SCOPE_ATTEMPT, AG_ADMINS, answer_reindex, &ag_replay_status_type,
     "Replays the log into a new store, and answers when that is done", .method = AG_POST},
    {"action/report", AG_SCOPE_STORE, AG_ADMINS, answer_report, &ag_exit_report_type,
     "Keeps the driver's true exit code, which then decides the outcome",
     AG_PARAMS({"exitCode", AG_PARAM_INTEGER, NULL, "The status of spark-submit or of the driver; 0 is success",
                .is_required = true},
               {"message", AG_PARAM_TEXT, NULL, "Why it ended. Of a trace, only the line with the error is kept"}),
     .method = AG_POST, .defaults_to_newest = true},
    {0},
};
