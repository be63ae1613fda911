/* From a request's target to its route, segments and parameters. */
#pragma once

#include "server/core/route.h"

#define AG_API_ROOT "/api/v1"

/* One segment of a route's path. */
typedef struct {
    enum { AG_STEP_LITERAL, AG_STEP_TEXT, AG_STEP_NUMBER, AG_STEP_REST } kind;
    ag_str name; /* a literal's text, or a placeholder's name */
} ag_step;

/* Takes a step off the front of a route's path. False at its end. */
bool ag_step_next(ag_str *path, ag_step *step);

/* Fills in the request's route, ids, segments and query from its target, and checks its method.
 * On false, request->err says why. */
bool ag_route_request(ag_request *request);

/* Fills in only the query, for a request whose path is outside the route table. */
void ag_route_query(ag_request *request);

/* Adds the parameters in a form-encoded or JSON body to the query. */
bool ag_route_body(ag_request *request);

/* A target without its query. */
ag_str ag_path_of(ag_str target);

/* Appends the request's parameters as a query, for a log. Only those that mean something to its route are there, since
 * any other may be a client's token. */
void ag_describe_params(const ag_request *request, ag_buf *out);

/* The value of the Allow header, for a request that has been routed or has found no route. */
const char *ag_allowed_methods(const ag_request *request);

/* "/api/v1/applications/ID[/ATTEMPT]/ROUTE", in the arena. The ids are percent-encoded; attempt_id may be absent. */
ag_str ag_application_url(ag_str app_id, ag_str attempt_id, const char *route, ag_arena *arena);
