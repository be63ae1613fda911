/* One request from its target to its reply, for whatever carries them: the HTTP server, or a command line. */
#pragma once

#include "server/core/access.h"
#include "server/core/leases.h"

/* What all requests share. */
typedef struct {
    ag_catalog *catalog;
    const ag_log_links *log_links; /* may be NULL */
    ag_policy policy;
} ag_api;

/* A request as it came. Only the target must be present. */
typedef struct {
    ag_method method;
    ag_str target; /* "/path?query", still encoded */
    ag_str accept, content_type, body;
    ag_caller caller;
} ag_question;

typedef struct {
    int status;
    const char *media_type;
    ag_str download_name;  /* present for a file to save, which is compressed already */
    ag_str suggested_name; /* the same, for one that is not */
    bool varies_by_accept;
} ag_reply_head;

#define AG_JSON_MEDIA_TYPE "application/json"
#define AG_TEXT_MEDIA_TYPE "text/plain;charset=utf-8"

/* The carrier zeroes it and sets the first four. It may serve one request after another, which reuses its memory. */
struct ag_exchange {
    const ag_api *api;

    /* Takes a piece of a long reply and leaves the buffer empty. It may wait. False if nobody wants the rest. */
    bool (*send_part)(ag_exchange *exchange, ag_buf *part);

    /* A parked exchange can run again. Called on another thread, perhaps before run has returned; must not block. */
    void (*wake)(ag_exchange *exchange);

    /* For a reply with a rest. If send_part would wait, it parks the exchange and returns true. May be NULL. */
    bool (*park_if_sending)(ag_exchange *exchange);

    ag_reply_head head; /* settled before the first part is sent, or when the run is done */
    ag_request request; /* its json.out ends up with the body, or with what follows the last part */

    ag_str target, content_type, body;
    ag_lease lease;
    ag_loans loans;
    ag_rest_step rest_step; /* the outcome of the last one */
    bool has_looked, has_asked, has_retried, has_sent, is_unwanted;
};

typedef enum {
    AG_EXCHANGE_DONE,   /* the reply is complete; an error is a reply too */
    AG_EXCHANGE_PARKED, /* it waits for the catalog or the client: leave it alone until it is woken */
    AG_EXCHANGE_BROKEN, /* parts went out, but the rest will not: the client must not take them for the whole */
} ag_exchange_outcome;

/* The texts are copied, except for the caller's, which must last until the end. */
void ag_exchange_ask(ag_exchange *exchange, const ag_question *question);
void ag_exchange_begin(ag_exchange *exchange, ag_str target); /* asks with GET, for the command line */
ag_exchange_outcome ag_exchange_run(ag_exchange *exchange);
void ag_exchange_free(ag_exchange *exchange); /* its memory; it may begin again afterwards */
