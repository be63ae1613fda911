/* The worker threads of the HTTP server. They know nothing of libevent.
 *
 * A worker runs a request and queues its reply for the event loop: once if the reply is short, or else once for each
 * part and once for the end. The worker fills the next part while the loop sends the last, and then waits, so a reply
 * of any size takes two buffers. If the reply can be resumed, as a download can, the request is parked instead. */
#pragma once

#include <pthread.h>

#include "server/auth/identity.h"
#include "server/core/lifecycle.h"
#include "server/http/gzip.h"
#include "server/mcp/protocol.h"

typedef struct ag_workers ag_workers;

/* A request with the state of its reply over HTTP. */
typedef struct ag_http_reply {
    ag_request request; /* It comes first, so that the transport's callbacks can cast it to this struct. */
    ag_workers *workers;
    struct ag_http_reply *next; /* Links the queue for the loop, or the spare replies. */

    /* These belong to the loop. It sets the first five before the start. */
    struct ag_connection *client;
    bool accepts_gzip, wants_head_only;
    ag_auth_exchange auth; /* The worker checks its credentials first, and may add headers for the reply. */
    ag_mcp_exchange *mcp;  /* It is NULL unless the request is a message of MCP. */
    bool is_described, is_streaming;

    /* The loop may read these, and the request's status and names, until it calls part_sent or release. */
    enum { AG_REPLY_PART, AG_REPLY_END, AG_REPLY_BROKEN } state;
    ag_buf bytes;
    bool is_gzipped;
    const char *refusal; /* The text of a 503, if the worker or the loop has turned a long reply away. */

    ag_gzip *gzip;
    bool is_identified, is_pinned;
    pthread_cond_t part_is_sent;
    bool is_queued, is_sending, is_parked, is_client_gone; /* The workers' lock guards these. */
} ag_http_reply;

/* Only the loop's thread calls these. */

/* Workers write to the eventfd `wake_fd` when the queue stops being empty. NULL on failure. */
ag_workers *ag_workers_new(const ag_api *api, ag_identity *identity, int wake_fd, ag_error *err);

/* Takes all queued replies, as a list through `next`, oldest first. */
ag_http_reply *ag_workers_collect(ag_workers *workers);

/* Stops the catalog, breaks off long replies, and returns when every reply is queued for the last time. */
void ag_workers_stop(ag_workers *workers);
void ag_workers_free(ag_workers *workers); /* Every reply must have been released. */

ag_http_reply *ag_http_reply_new(ag_workers *workers, ag_method method, ag_str target);
void ag_http_reply_start(ag_http_reply *reply);
void ag_http_reply_part_sent(ag_http_reply *reply, bool is_client_gone);
void ag_http_reply_release(ag_http_reply *reply); /* Call it after the end, once nothing needs the reply's bytes. */
