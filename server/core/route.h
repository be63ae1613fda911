/* A row of the route table. Dispatch, parameter checks and OpenAPI all follow from it. */
#pragma once

#include "server/core/request.h"

typedef enum {
    AG_PARAM_COUNT,   /* an integer from 0 */
    AG_PARAM_LENGTH,  /* the same, or -1 for all */
    AG_PARAM_INTEGER, /* any integer */
    AG_PARAM_FLAG,
    AG_PARAM_TEXT,
    AG_PARAM_DATE,
    AG_PARAM_CHOICE,  /* one of an enum's names, in any case */
    AG_PARAM_CHOICES, /* the same, and it may repeat */
    AG_PARAM_QUANTILES,
} ag_param_kind;

typedef struct {
    const char *name;
    ag_param_kind kind;
    const char *fallback; /* NULL: none */
    const char *description;
    const ag_type *choices;
    bool is_required;
} ag_param;

#define AG_PARAMS(...) ((const ag_param[]){__VA_ARGS__, {0}})

typedef enum {
    AG_SCOPE_SERVER,  /* /api/v1/PATH */
    AG_SCOPE_ATTEMPT, /* /api/v1/applications/ID[/ATTEMPT]/PATH, without a replay */
    AG_SCOPE_STORE,   /* the same, answered from the attempt's store */
} ag_scope;

typedef enum {
    AG_NOBODY,  /* a row that states no rule */
    AG_ANYONE,  /* shows nothing of any application */
    AG_VIEWERS, /* shows applications, so only to those who may view each: see access.h */
    AG_OWNERS,  /* gives a log unmasked, so with identities on only to its owner and admins, ACLs or not */
    AG_ADMINS,  /* of the server */
} ag_access;

/* A placeholder takes one segment: any text, or digits if it is marked :number. One marked :rest takes all that are
 * left. Where several routes fit, a literal segment wins over a placeholder, from left to right.
 *
 * The two attempt scopes answer "no such app" themselves. A route that words its own 404 has the server's scope and
 * spells out "applications/{appId}" or "applications/{appId}/{attemptId}": those two placeholders go into app_id and
 * attempt_id, and the resource runs once the listing can tell whether they exist. */
struct ag_route {
    const char *path; /* "stages/{stageId:number}/{stageAttemptId:number}", "executors/{executorId}/threads" */
    ag_scope scope;
    ag_access access;
    bool (*answer)(ag_request *request);
    const ag_type *reply; /* NULL if it is not JSON */
    const char *summary;
    const ag_param *params; /* ends with a zeroed row; may be NULL */
    const char *media_type; /* of a reply that is not JSON. A route with neither this nor `reply` always refuses. */

    /* A path has one row. Any method but GET changes something, so whatever the rule says, it takes --allow-actions, an
     * admin and a request that no other site has made, and it is logged. Its parameters may come in the body. */
    ag_method method;

    bool defaults_to_newest; /* a path without an attempt means the newest, where Spark's routes say "no such app" */
};

/* Each resource's file has its rows, ending with a zeroed one. routes.c lists the files. */
extern const ag_route *const ag_route_groups[]; /* ends with NULL */
