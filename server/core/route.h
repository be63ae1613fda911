/* A row of the route table, and its parameters. Routing, parameter checks and OpenAPI all follow from it. */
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
    const char *default_value; /* may be NULL */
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
    AG_NOBODY,  /* A row that states no rule is refused. */
    AG_ANYONE,  /* The route shows nothing of any application. */
    AG_VIEWERS, /* It shows each application only to those who may view it: see access.h. */
    AG_OWNERS,  /* It gives a log unmasked. With identities on, only the log's owner and admins get it. */
    AG_ADMINS,  /* Only the server's admins may use it. */
} ag_access;

/* A placeholder takes one segment: any text, or digits if it is marked :number. One marked :rest takes all that are
 * left. Where several routes fit, a literal segment wins over a placeholder, from left to right.
 *
 * The two attempt scopes answer "no such app" themselves. A route with a 404 of its own has the server's scope and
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
    const char *media_type; /* For a reply that is not JSON. Without this or `reply`, a route always refuses. */

    /* A path has one row. Any method but GET changes something, so whatever the rule says, it takes --allow-actions, an
     * admin and a request that no other site has made, and it is logged. Its parameters may come in the body. */
    ag_method method;

    bool defaults_to_newest; /* A path without an attempt means the newest. Spark's routes say "no such app". */
    bool serves_kept; /* Once the log has been cleaned away, the resource runs without a store, on the kept summary. */
    bool is_sparks;   /* Spark has the route too, so it ignores unknown parameters as Spark does. Ours refuse them. */
};

extern const ag_param *const ag_export_params; /* format, list and schemaOnly, then a zeroed row */

const ag_param *ag_param_row(const ag_param *rows, const char *name); /* NULL if there is none */

/* Whether the route takes ag_export_params besides its own. */
bool ag_takes_export_params(const ag_route *route);

/* Fails with AG_BAD_REQUEST and a message that names the parameter. */
bool ag_params_check(ag_request *request);

/* The parameters are checked before the resource runs, so these cannot fail. A parameter that was not given has its
 * row's default, or else is AG_NONE or an absent text. */
int64_t ag_param_number(const ag_request *request, const char *name); /* also a date, or an enum's value */
bool ag_param_flag(const ag_request *request, const char *name);
ag_str ag_param_text(const ag_request *request, const char *name);
uint32_t ag_param_set(const ag_request *request, const char *name); /* Bit n says that the enum's value n was given. */
ag_f64_list ag_param_quantiles(ag_request *request, const char *name); /* sorted */
