/* What a resource sees: a parsed request, a store, and a JSON writer. It never sees the network. */
#pragma once

#include "server/core/caller.h"
#include "store/reader.h"

typedef struct ag_catalog ag_catalog;
typedef struct ag_exchange ag_exchange;
typedef struct ag_policy ag_policy;
typedef struct ag_reply_export ag_reply_export;
typedef struct ag_route ag_route;

typedef enum { AG_GET, AG_POST, AG_PUT, AG_OTHER_METHOD } ag_method; /* HEAD is a GET whose body is dropped */

const char *ag_method_name(ag_method method);

typedef enum { AG_REST_MORE, AG_REST_DONE, AG_REST_FAILED } ag_rest_step;

/* A body that is written step by step after the resource has returned, so that it needs no thread while the client is
 * slow. Each step may run on another thread. By then the store and the listing's view have been given back. */
typedef struct {
    ag_rest_step (*step)(void *state); /* adds a little to json.out, or sets the request's err */
    void (*close)(void *state);        /* called once, however the reply ends */
    void *state;
} ag_reply_rest;

typedef struct {
    const ag_route *route;
    ag_catalog *catalog;
    ag_str app_id, attempt_id; /* attempt_id is absent if the path has none */
    ag_str segments[2];        /* the route's {placeholders}, decoded */
    int64_t ids[2];            /* the same, where they are numbers */
    ag_str_map query;          /* decoded, in order, repeats included; then the body's parameters */
    ag_method method;
    ag_str accept; /* the Accept header; may be absent */

    ag_reader reader; /* for routes that read a store */
    int64_t clock;    /* when unfinished work stops: now if the log still grows, or else at its last event */

    ag_arena arena;       /* lasts for the request; also the reader's */
    ag_json json;         /* a reply that is not JSON goes straight into json.out */
    ag_str download_name; /* set if the reply is a file to save, and compressed already */
    ag_reply_rest rest;   /* set if the body is still to be written */
    ag_str forward;       /* set if the reply is to be that to another target */
    int status;           /* 200, unless a resource sends a JSON body with another */
    ag_error err;         /* a resource that returns false has set it; the message is the body */
    int refusal;          /* the status of an error whose code cannot tell it: see ag_refuse */

    /* For access.c. */
    const ag_policy *policy;
    ag_caller caller;
    ag_str real_user; /* present if the caller is the user whom doAs named */
    bool is_admin;
    const void *held_view;

    ag_exchange *exchange;   /* where ag_reply_flush sends */
    ag_reply_export *export; /* NULL unless the rows are wanted in another format than JSON: see export.h */
} ag_request;

/* The route's parameters were checked before the resource runs, so these cannot fail. They fall back on the row's
 * default; without one, on AG_NONE or an absent text. */
int64_t ag_param_number(const ag_request *request, const char *name); /* also a date, or an enum's value */
bool ag_param_flag(const ag_request *request, const char *name);
ag_str ag_param_text(const ag_request *request, const char *name);
uint32_t ag_param_set(const ag_request *request, const char *name);    /* bit n: the enum's value n was given */
ag_f64_list ag_param_quantiles(ag_request *request, const char *name); /* sorted */

/* Like ag_fail on request->err, for a refusal that only HTTP has a name for, such as 403 or 415. A 503 given
 * this way is for good, and gets no Retry-After. */
bool ag_refuse(ag_request *request, int status, const char *format, ...) AG_PRINTF(3);

/* A long reply calls this between its items: it sends what has piled up, and waits if the client is slow.
 * False means stop, because the client has gone or the store has failed. */
bool ag_reply_flush(ag_request *request);
