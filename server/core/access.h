/* The one place that decides who may see and do what.
 *
 * Each request is checked against its route's rule before the resource runs, and a request for one application
 * against that application's ACLs before any replay starts. A resource that shows other applications finds them through
 * the functions here, which leave out what the caller may not view. No other file of server/api/ opens the listing; a
 * test sees to that. */
#pragma once

#include "catalog/listing/outcome.h"
#include "server/core/request.h"

/* For resources. What these return lasts until the resource does, and needs no release. */

/* The applications that the caller may view, each with only such attempts. */
const ag_view *ag_access_view(ag_request *request);
const ag_view *ag_access_view_with_kept(ag_request *request); /* This also has those whose logs were cleaned away. */

/* The kept summary of the path's attempt, or without one of the newest. NULL if the caller may view none. */
const ag_listed_log *ag_access_kept(ag_request *request);

/* NULL if there is none, or none that the caller may view. The attempt id must match exactly. */
const ag_listed_app *ag_access_app(ag_request *request, ag_str app_id);
const ag_listed_log *ag_access_attempt(ag_request *request, ag_str app_id, ag_str attempt_id);

/* The path's application with only the attempts that the caller may download. NULL if there are none. */
const ag_listed_app *ag_access_downloadable(ag_request *request);

/* Whether the caller may have the log itself, which is not masked. With identities on, with or without ACLs, only its
 * owner, the admins that it names and the server's admins may. */
bool ag_access_may_download(ag_request *request, const ag_log_head *head);

/* For what is not in the listing, such as a savepoint. */
bool ag_access_may_view(ag_request *request, const ag_log_head *head);
bool ag_access_deny(ag_request *request); /* fails with Spark's 403 */

/* Callers who may view everything get the same answers, which may also name things that have no ACLs. */
bool ag_access_sees_all(const ag_request *request);

/* Whether the caller would be let through to a route that changes something. */
bool ag_access_may_change(const ag_request *request);

ag_unreadable_log_list ag_access_unreadable(ag_request *request); /* empty unless the caller sees all */
ag_outcome_context ag_access_outcomes(ag_request *request);

/* For lifecycle.c, in this order. Both fail with request->err. */

/* Determines who the caller is, doAs included, and applies the route's rule. */
bool ag_access_admit(ag_request *request);

/* Applies the ACLs of the application in the path, and AG_OWNERS, if it is listed. */
bool ag_access_check_path(ag_request *request);

void ag_access_release(ag_request *request); /* Ends the hold on the listing, after each run of the resource. */
void ag_access_log_change(const ag_request *request); /* Logs a change, or the attempt at one, with its status. */
