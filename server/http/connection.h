/* The server's connections, which evhttp neither counts nor puts a deadline on.
 *
 * A connection either waits for a request or is being answered. Those that wait stand in a queue, oldest first. One is
 * closed when it has waited for the client timeout, however its bytes trickle in, or sooner if a newcomer needs its
 * seat. A connection without a seat stays only to be told that the server is full. */
#pragma once

#include <netdb.h>
#include <sys/queue.h>

#include "base/map.h"
#include "server/http/call.h"
#include "server/monitoring/log_entry.h"

struct bufferevent;
struct event_base;
struct evhttp_request;
typedef struct ag_server_state ag_server_state;

typedef struct ag_connection {
    ag_server_state *site;
    struct bufferevent *socket;
    struct evhttp_connection *http; /* NULL once it has closed */
    struct evhttp_request *request; /* that is being answered; after the close, present only if it is ours to free */
    char address[INET6_ADDRSTRLEN];
    bool is_secure, has_seat;

    ag_log_entry visit;
    bool is_held;          /* a call refers to it, so it outlives its close */
    ag_call *sending_call; /* that waits for a part to leave */

    bool is_waiting;
    int64_t waiting_since;
    TAILQ_ENTRY(ag_connection) queue;
} ag_connection;

typedef struct {
    struct event_base *base;
    struct event *deadline;
    ag_map by_http;
    TAILQ_HEAD(, ag_connection) waiting;
    int64_t seated, busy;
    int64_t timed_out, displaced; /* how many were closed for each reason */
} ag_connections;

bool ag_connections_init(ag_server_state *site, struct event_base *base);
void ag_connections_free(ag_server_state *site); /* evhttp has closed them all */

/* For a socket that evhttp is about to take. If memory is short, the connection stays unknown. */
void ag_connection_accept(ag_server_state *site, struct bufferevent *socket, bool is_secure);

ag_connection *ag_connection_of(ag_server_state *site, struct evhttp_request *request); /* NULL if it is unknown */

/* The connection must be known. Begins the visit, which ends by itself when the reply has left or the connection
 * closes. */
ag_connection *ag_connection_begin(ag_server_state *site, struct evhttp_request *request);

/* Ends the hold. If the connection has closed meanwhile, that frees it. */
void ag_connection_let_go(ag_connection *connection);
