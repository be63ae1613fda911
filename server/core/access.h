/* The one place that decides who may see and do what.
 *
 * The exchange holds each request against its route's rule before the resource runs, and a request for one application
 * against that application's ACLs before any replay starts. A resource that shows other applications finds them through
 * the functions here, which leave out what the caller may not view. No other file of server/api/ opens the listing; a
 * test sees to that. */
#pragma once

#include "catalog/catalog.h"
#include "catalog/listing/listing.h"
#include "server/core/request.h"

/* Zeroed, everybody may view everything and nobody may change anything. */
struct ag_policy {
    bool needs_identity; /* there is a way to tell who asks, so nobody is turned away */
    bool has_acls;
    bool allows_actions;
    const char *admins, *admin_groups; /* comma-separated, with * for all; may be NULL */

    /* For a caller whose name came without groups. It may wait. NULL: such a caller has none. */
    ag_str_list (*groups_of)(ag_str user, ag_arena *arena);
};

/* For resources. What these return lasts until the resource does, and needs no release. */

/* The applications that the caller may view, each with only such attempts. */
const ag_view *ag_access_view(ag_request *request);

/* NULL if there is none, or none that the caller may view. The attempt id must match exactly. */
const ag_listed_app *ag_access_app(ag_request *request, ag_str app_id);
const ag_listed_log *ag_access_attempt(ag_request *request, ag_str app_id, ag_str attempt_id);

/* The logs of the path's application or attempt as they are on disk now, without those that the caller may not
 * download. It also returns false if the request has to wait, as after ag_borrow. */
bool ag_access_logs(ag_request *request, ag_logs *logs);

/* Whether the caller may have the log itself, which is not masked. With identities on, with or without ACLs, only its
 * owner, the admins that it names and the server's admins may. */
bool ag_access_may_download(ag_request *request, const ag_log_head *head);

/* For what is not in the listing, such as a savepoint. */
bool ag_access_may_view(ag_request *request, const ag_log_head *head);
bool ag_access_deny(ag_request *request); /* fails with Spark's 403 */

/* If so, an answer is the same as for any other such caller, and may name what has no ACLs to go by. */
bool ag_access_sees_all(const ag_request *request);

/* Whether the caller would be let through to a route that changes something. */
bool ag_access_may_change(const ag_request *request);

ag_unreadable_log_list ag_access_unreadable(ag_request *request); /* empty unless the caller sees all */
int64_t ag_access_abandoned_before(const ag_request *request);    /* ag_abandoned_before, of the listing */

/* For the exchange, in this order. Both fail with request->err. */

/* Settles who the caller is, doAs included, and applies the route's rule. */
bool ag_access_admit(ag_request *request);

/* Applies the ACLs of the application in the path, and AG_OWNERS, if it is listed. */
bool ag_access_check_path(ag_request *request);

void ag_access_release(ag_request *request);                                 /* after each run of the resource */
void ag_access_record(const ag_request *request, ag_str target, int status); /* logs a change, or the attempt at one */
