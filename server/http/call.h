/* The workers' side of the HTTP server. It knows nothing of libevent.
 *
 * The loop starts a call, a worker runs it, and the call comes back through a mailbox: once with the whole reply, or
 * once for each part of a long one and then with the end. A worker fills the next part while the loop sends the last,
 * and then waits, so a reply of any size takes two buffers. If the reply can be resumed, as a download can, the call
 * is parked instead, and the worker goes on to others. */
#pragma once

#include <pthread.h>

#include "server/auth/identity.h"
#include "server/core/exchange.h"
#include "server/http/gzip.h"

typedef struct ag_workers ag_workers;
typedef struct ag_call ag_call;

struct ag_call {
    ag_exchange exchange; /* first, so that its callbacks find the call */
    ag_workers *workers;
    ag_call *next; /* in the mailbox, or among the spare calls */

    /* The loop's. It sets the first five before the start. */
    struct ag_connection *client;
    bool accepts_gzip, wants_head_only;
    ag_arena credentials; /* for the caller's texts */
    ag_str token;         /* that the worker is to verify first; may be absent */
    bool is_described, has_begun_reply;

    /* What a call brings back. The loop may read these and exchange.head until it calls part_sent or release. */
    enum { AG_CALL_PART, AG_CALL_END, AG_CALL_BROKEN } news;
    ag_buf bytes;
    bool is_gzipped;
    const char *refusal; /* The text of a 503, if the worker or the loop has turned a long reply away. */

    ag_gzip *gzip;
    bool is_pinned;
    pthread_cond_t part_is_sent;
    bool is_in_mailbox, is_sending, is_parked, is_client_gone; /* under the workers' lock */
};

/* Only the loop's thread calls these. */

/* Workers write to the eventfd `bell` when the mailbox stops being empty. NULL on failure. */
ag_workers *ag_workers_new(const ag_api *api, ag_identity *identity, int bell, ag_error *err);

/* Takes all that is in the mailbox, as a list through `next`, oldest first. */
ag_call *ag_workers_collect(ag_workers *workers);

/* Stops the catalog, breaks off long replies, and returns when every call is in the mailbox for the last time. */
void ag_workers_stop(ag_workers *workers);
void ag_workers_free(ag_workers *workers); /* every call has been released */

ag_call *ag_call_new(ag_workers *workers);
void ag_call_start(ag_call *call, const ag_question *question);
void ag_call_part_sent(ag_call *call, bool is_client_gone);
void ag_call_release(ag_call *call); /* after its end, once nothing needs its bytes */
