/* The event loop's state, and its connections, which evhttp neither counts nor puts a deadline on.
 *
 * A connection either waits for a request or is being answered. Those that wait are in a queue, oldest first. One is
 * closed when it has waited for the client timeout, however its bytes trickle in, or sooner to make room for a new one.
 * Only --max-clients connections are admitted. Any other stays open only to be told that the server is full. */
#pragma once

#include <netdb.h>
#include <sys/queue.h>

#include "base/map.h"
#include "server/http/options.h"
#include "server/http/workers.h"
#include "server/monitoring/metrics.h"

struct bufferevent;
struct event_base;
struct evhttp_request;
typedef struct ag_server_state ag_server_state;

typedef struct ag_connection {
    ag_server_state *state;
    struct bufferevent *socket;
    struct evhttp_connection *http; /* NULL once it has closed */
    struct evhttp_request *request; /* The one being answered. After a close, it is set only if we must free it. */
    char address[INET6_ADDRSTRLEN];
    bool is_secure, is_admitted;

    ag_log_entry log_entry;
    ag_request *running; /* The workers have this request, which is cancelled if the client leaves. */
    bool is_probed;      /* The client has closed its side, and has been sent the byte that tells if it still reads. */
    bool is_held;        /* A reply refers to the connection, so it outlives its close. */
    ag_http_reply *sending_reply; /* This reply waits for a part to be sent. */

    bool is_waiting;
    bool is_before_request; /* No byte of the next request has come yet. */
    int64_t waiting_since;
    TAILQ_ENTRY(ag_connection) queue;
} ag_connection;

typedef struct {
    struct event_base *base;
    struct event *deadline, *departure_check;
    ag_map by_http;
    TAILQ_HEAD(, ag_connection) waiting;
    int64_t admitted, busy;
} ag_connections;

struct ag_server_state {
    const ag_http_options *options;
    const ag_api *api;
    ag_identity *identity;
    ag_workers *workers;
    ag_connections connections;
    ag_http_metrics metrics;
    ag_access_log *access_log; /* may be NULL */
    bool is_stopping;
};

bool ag_connections_init(ag_server_state *state, struct event_base *base);
void ag_connections_free(ag_server_state *state); /* evhttp must have closed them all. */

/* Registers a socket that evhttp is about to take. If memory is short, the connection stays unknown. */
void ag_connection_accept(ag_server_state *state, struct bufferevent *socket, bool is_secure);

ag_connection *ag_connection_of(ag_server_state *state, struct evhttp_request *request); /* NULL if it is unknown */

/* The connection must be known. Begins the log entry, which is written when the reply has left or the connection
 * closes. */
ag_connection *ag_connection_begin(ag_server_state *state, struct evhttp_request *request);

/* Holds the connection for a request that goes to the workers, and watches whether its client leaves. */
void ag_connection_hold(ag_connection *connection, ag_request *request);

/* Ends the hold. If the connection has closed meanwhile, that frees it. */
void ag_connection_release(ag_connection *connection);
