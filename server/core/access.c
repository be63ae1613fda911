#include "server/core/access.h"

#include "base/log.h"
#include "base/map.h"
#include "catalog/listing/outcome.h"
#include "server/core/router.h"

enum { MAX_LOGGED_NAME = 256 };

/* Spark's lists: comma-separated and trimmed, with * for everybody. */
static bool names_any(ag_str list, const ag_str *names, size_t count)
{
    for (ag_str entry; ag_str_split(&list, ',', &entry);) {
        entry = ag_str_trim(entry);
        if (ag_str_is(entry, "*"))
            return true;
        for (size_t i = 0; entry.len && i < count; i++)
            if (ag_str_eq(entry, names[i]))
                return true;
    }
    return false;
}

static bool is_listed(const ag_caller *caller, ag_str users, ag_str groups)
{
    return caller->user.len &&
           (names_any(users, &caller->user, 1) || names_any(groups, caller->groups.items, caller->groups.count));
}

static bool is_admin(const ag_request *request)
{
    const ag_policy *policy = &request->api->policy;
    return request->caller.is_local ||
           is_listed(&request->caller, ag_str_of(policy->admins), ag_str_of(policy->admin_groups));
}

bool ag_access_sees_all(const ag_request *request)
{
    return !request->api->policy.has_acls || request->is_admin;
}

bool ag_access_may_change(const ag_request *request)
{
    return request->caller.is_local || (request->api->policy.allows_actions && request->is_admin);
}

static bool is_owner(const ag_caller *caller, const ag_log_head *head)
{
    return caller->user.len && ag_str_eq(caller->user, head->user);
}

bool ag_access_may_view(ag_request *request, const ag_log_head *head)
{
    const ag_caller *caller = &request->caller;
    const ag_acls *acls = &head->acls;
    return ag_access_sees_all(request) || is_owner(caller, head) ||
           is_listed(caller, acls->viewers, acls->viewer_groups) || is_listed(caller, acls->admins, acls->admin_groups);
}

bool ag_access_deny(ag_request *request)
{
    return ag_refuse(request, 403, "user \"%.*s\" is not authorized", AG_FMT(request->caller.user));
}

static void find_groups(ag_request *request)
{
    ag_caller *caller = &request->caller;
    if (caller->user.ptr && !caller->has_own_groups && !caller->groups.count && request->api->policy.groups_of)
        caller->groups = request->api->policy.groups_of(caller->user, &request->arena);
}

bool ag_access_may_download(ag_request *request, const ag_log_head *head)
{
    if (!request->api->policy.needs_identity || request->is_admin || is_owner(&request->caller, head))
        return true;
    if (head->acls.admin_groups.len) /* Without ACLs, the caller's groups have not been looked up yet. */
        find_groups(request);
    return is_listed(&request->caller, head->acls.admins, head->acls.admin_groups);
}

static bool deny_download(ag_request *request)
{
    return ag_refuse(request, 403,
                     "user \"%.*s\" may not download this log: it is not masked, so only its owner and admins may",
                     AG_FMT(request->caller.user));
}

static void resolve_admin(ag_request *request)
{
    if (request->api->policy.has_acls || request->api->policy.admin_groups)
        find_groups(request);
    request->is_admin = is_admin(request);
}

static bool apply_do_as(ag_request *request)
{
    ag_caller *caller = &request->caller;
    const ag_str_entry *asked = NULL;
    AG_EACH (entry, request->query)
        if (!asked && entry->value.len && ag_str_is(entry->key, "doAs"))
            asked = entry;
    if (!asked || !caller->user.ptr || ag_str_eq(asked->value, caller->user))
        return true;
    if (!request->is_admin)
        return ag_refuse(request, 403, "User %.*s is not allowed to impersonate others.", AG_FMT(caller->user));
    request->real_user = caller->user;
    caller->user = asked->value;
    caller->groups = (ag_str_list){0};
    caller->has_own_groups = false;
    resolve_admin(request);
    return true;
}

static bool admit_change(ag_request *request)
{
    if (!request->api->policy.allows_actions)
        return ag_refuse(request, 403, "This server is read-only: it was started without --allow-actions.");
    if (request->caller.is_cross_site)
        return ag_refuse(request, 403, "A change cannot be asked for from another site's page.");
    return true;
}

bool ag_access_admit(ag_request *request)
{
    const ag_route *route = request->route;
    const ag_caller *caller = &request->caller;
    bool changes = route->method != AG_GET;
    if (route->access == AG_NOBODY)
        return ag_fail(&request->err, AG_IO, "the route %s states no access rule", route->path);
    resolve_admin(request);
    if (caller->is_local || (route->access == AG_ANYONE && !changes))
        return true;
    if (request->api->policy.has_acls ? !caller->user.len : request->api->policy.needs_identity && !caller->user.ptr)
        return ag_refuse(request, 401, "%.*s",
                         AG_FMT(ag_str_or(caller->problem, AG_STR("The request names no user."))));
    if (!apply_do_as(request) || (changes && !admit_change(request)))
        return false;
    bool is_for_admins = changes || route->access == AG_ADMINS;
    return !is_for_admins || request->is_admin ||
           ag_refuse(request, 403, "user \"%.*s\" is not an admin of this server", AG_FMT(caller->user));
}

/* What is found in the listing lasts only while a view of it is held. */
static ag_listing *hold_listing(ag_request *request)
{
    ag_listing *listing = ag_catalog_listing(request->catalog);
    if (!request->held_view)
        request->held_view = ag_listing_view(listing);
    return listing;
}

void ag_access_release(ag_request *request)
{
    if (request->held_view)
        ag_listing_release(ag_catalog_listing(request->catalog), request->held_view);
    request->held_view = NULL;
}

/* Attempts have ACLs of their own, and anybody who writes a log can claim another's application id. */
static const ag_listed_app *permitted_part(ag_request *request, const ag_listed_app *app,
                                           bool (*is_permitted)(ag_request *, const ag_log_head *))
{
    size_t count = 0;
    for (size_t i = 0; app && i < app->attempt_count; i++)
        count += is_permitted(request, &app->logs[i]->head);
    if (!count || count == app->attempt_count)
        return count ? app : NULL;
    ag_listed_app *part = ag_arena_alloc(&request->arena, sizeof *part + count * sizeof(void *));
    for (size_t i = 0; i < app->attempt_count; i++)
        if (is_permitted(request, &app->logs[i]->head))
            part->logs[part->log_count++] = app->logs[i];
    part->attempt_count = count;
    part->id = app->id;
    part->end_time = ag_log_is_complete(part->logs[0]) ? part->logs[0]->summary.end_time : -1;
    return part;
}

static const ag_listed_app *viewable_part(ag_request *request, const ag_listed_app *app)
{
    return permitted_part(request, app, ag_access_may_view);
}

static int compare_apps(const void *left, const void *right)
{
    const ag_listed_app *a = *(const ag_listed_app *const *)left, *b = *(const ag_listed_app *const *)right;
    return a->end_time != b->end_time ? AG_COMPARE(b->end_time, a->end_time) : ag_str_compare(b->id, a->id);
}

static const ag_view *viewable_in(ag_request *request, const ag_view *whole)
{
    ag_reply_add_input(request, ag_stable_hash(AG_STR("listing"), 2 * whole->version + whole->is_partial));
    if (ag_access_sees_all(request))
        return whole;
    ag_view *view = AG_ARENA_NEW(&request->arena, ag_view, 1);
    *view = *whole;
    view->items = NULL;
    view->count = 0;
    view->kept = NULL;
    bool is_in_order = true;
    AG_EACH (app, *whole) {
        const ag_listed_app *part = viewable_part(request, *app);
        if (!part)
            continue;
        AG_APPEND(&request->arena, *view, part);
        is_in_order &= part->end_time == (*app)->end_time;
    }
    if (!is_in_order)
        AG_SORT(*view, compare_apps);
    return view;
}

const ag_view *ag_access_view(ag_request *request)
{
    hold_listing(request);
    return viewable_in(request, request->held_view);
}

const ag_view *ag_access_view_with_kept(ag_request *request)
{
    hold_listing(request);
    return viewable_in(request, ag_view_with_kept(request->held_view));
}

const ag_listed_log *ag_access_kept(ag_request *request)
{
    const ag_listed_app *app = viewable_part(request, ag_listing_kept_app(hold_listing(request), request->app_id));
    for (size_t i = 0; app && i < app->attempt_count; i++)
        if (!request->attempt_id.ptr || ag_same_attempt_id(request->attempt_id, app->logs[i]->head.attempt_id))
            return app->logs[i];
    return NULL;
}

/* Call it before the application is read. A change in between then makes a cached reply useless, and not stale. */
static void add_app_as_input(ag_request *request, ag_str app_id)
{
    if (!ag_reply_tracks_inputs(request))
        return;
    const ag_listed_app *app = ag_listing_app(hold_listing(request), app_id);
    uint64_t hash = ag_stable_hash(app_id, 0);
    for (size_t i = 0; app && i < app->attempt_count; i++)
        hash = ag_stable_hash(app_id, hash ^ ag_outcome_fingerprint(ag_access_outcomes(request), app->logs[i]));
    ag_reply_add_input(request, hash);
}

const ag_listed_app *ag_access_app(ag_request *request, ag_str app_id)
{
    add_app_as_input(request, app_id);
    return viewable_part(request, ag_listing_app(hold_listing(request), app_id));
}

const ag_listed_log *ag_access_attempt(ag_request *request, ag_str app_id, ag_str attempt_id)
{
    add_app_as_input(request, app_id);
    const ag_listed_log *log = ag_listing_attempt(hold_listing(request), app_id, attempt_id);
    return log && ag_access_may_view(request, &log->head) ? log : NULL;
}

/* A route of the server's scope that names no attempt is about the application as a whole. */
static bool may_view_path(ag_request *request)
{
    ag_listing *listing = hold_listing(request);
    bool is_of_attempt = request->attempt_id.ptr || request->route->scope != AG_SCOPE_SERVER;
    const ag_listed_log *log = is_of_attempt ? ag_listing_attempt(listing, request->app_id, request->attempt_id) : NULL;
    const ag_listed_app *app = ag_listing_app(listing, request->app_id);
    return log ? ag_access_may_view(request, &log->head) : !app || viewable_part(request, app);
}

static bool is_in_path(const ag_request *request, const ag_listed_log *log)
{
    return !request->attempt_id.ptr || ag_same_attempt_id(request->attempt_id, log->head.attempt_id);
}

/* Also true if the path names no listed attempt, since the resource has its own 404 for that. */
static bool may_download_path(ag_request *request)
{
    const ag_listed_app *app = ag_access_app(request, request->app_id);
    bool is_any_refused = false;
    for (size_t i = 0; app && i < app->attempt_count; i++) {
        if (!is_in_path(request, app->logs[i]))
            continue;
        if (ag_access_may_download(request, &app->logs[i]->head))
            return true;
        is_any_refused = true;
    }
    return !is_any_refused;
}

bool ag_access_check_path(ag_request *request)
{
    if (!request->app_id.ptr)
        return true;
    bool is_permitted = (ag_access_sees_all(request) || may_view_path(request) || ag_access_deny(request)) &&
                        (request->route->access != AG_OWNERS || may_download_path(request) || deny_download(request));
    ag_access_release(request);
    return is_permitted;
}

const ag_listed_app *ag_access_downloadable(ag_request *request)
{
    return permitted_part(request, ag_access_app(request, request->app_id), ag_access_may_download);
}

ag_unreadable_log_list ag_access_unreadable(ag_request *request)
{
    if (!ag_access_sees_all(request))
        return (ag_unreadable_log_list){0};
    return ag_listing_unreadable(ag_catalog_listing(request->catalog), &request->arena);
}

ag_outcome_context ag_access_outcomes(ag_request *request)
{
    ag_listing *listing = hold_listing(request);
    return ag_outcome_context_of(listing, request->held_view);
}

void ag_access_log_change(const ag_request *request)
{
    const ag_caller *caller = &request->caller;
    if (!request->route || request->route->method == AG_GET || request->method != request->route->method ||
        caller->is_local)
        return;
    ag_buf params = {0};
    ag_describe_params(request, &params);
    ag_str real = request->real_user;
    /* The client's own text comes last, so that a long one cannot push the rest off the line. */
    ag_log_message(AG_INFO, "action by %.*s%s%.*s from %.*s answered %d: %s %.*s%.*s", AG_FMT(real),
                   real.ptr ? " as " : "",
                   AG_FMT(ag_str_cut(caller->user.len ? caller->user : AG_STR("nobody"), MAX_LOGGED_NAME)),
                   AG_FMT(caller->address), request->status, ag_method_name(request->route->method),
                   AG_FMT(ag_path_of(request->target)), AG_FMT(ag_buf_str(&params)));
    ag_buf_free(&params);
}
