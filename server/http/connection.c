#include "server/http/connection.h"

#include <poll.h>
#include <stdio.h>
#include <time.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "base/clock.h"
#include "server/core/scheduler.h"

/* A connection is displaced only after it has been idle for a while, since it may be about to send its request. */
enum { MIN_IDLE_MILLIS = 2000, MAX_UNADMITTED = 256 };

static const struct timeval departure_interval = {0, 25000};

static int64_t monotonic_micros(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void set_deadline(ag_connections *all, int64_t millis)
{
    evtimer_add(all->deadline, (&(struct timeval){millis / 1000, millis % 1000 * 1000}));
}

/* Some clients send a line break after a body. RFC 9112 has a server pass over it, and evhttp would answer 400. */
static void skip_empty_lines(ag_connection *connection)
{
    struct evbuffer *input = bufferevent_get_input(connection->socket);
    for (char first; connection->is_before_request && evbuffer_copyout(input, &first, 1) == 1;)
        connection->is_before_request = ag_is_one_of(first, "\r\n") && !evbuffer_drain(input, 1);
}

static void start_waiting(ag_connection *connection)
{
    ag_connections *all = &connection->state->connections;
    connection->is_waiting = connection->is_before_request = true;
    skip_empty_lines(connection);
    connection->waiting_since = ag_monotonic();
    TAILQ_INSERT_TAIL(&all->waiting, connection, queue);
    if (!evtimer_pending(all->deadline, NULL))
        set_deadline(all, connection->state->options->client_timeout);
}

static void stop_waiting(ag_connection *connection)
{
    if (connection->is_waiting)
        TAILQ_REMOVE(&connection->state->connections.waiting, connection, queue);
    connection->is_waiting = false;
}

static void on_deadline(evutil_socket_t none, short what, void *context)
{
    (void)none, (void)what;
    ag_server_state *state = context;
    ag_connections *all = &state->connections;
    for (ag_connection *oldest; (oldest = TAILQ_FIRST(&all->waiting));) {
        int64_t left = oldest->waiting_since + state->options->client_timeout - ag_monotonic();
        if (left > 0) {
            set_deadline(all, left);
            return;
        }
        state->metrics.timed_out++;
        evhttp_connection_free(oldest->http);
    }
}

static void log_request(ag_connection *connection, bool is_cut)
{
    ag_server_state *state = connection->state;
    ag_log_entry *entry = &connection->log_entry;
    entry->micros = monotonic_micros() - entry->began;
    entry->is_cut = is_cut;
    ag_http_metrics_add(&state->metrics, entry);
    if (state->access_log)
        ag_access_log_add(state->access_log, entry);
    if (!--state->connections.busy && state->is_stopping)
        event_base_loopexit(state->connections.base, NULL);
}

static void free_connection(ag_connection *connection)
{
    ag_buf_free(&connection->log_entry.target);
    ag_buf_free(&connection->log_entry.user);
    free(connection);
}

/* libevent does not send TLS's close_notify, without which a client cannot tell the end of a reply from a cut. */
static void send_close_notice(struct bufferevent *socket)
{
    SSL *tls = bufferevent_openssl_get_ssl(socket);
    if (SSL_is_init_finished(tls))
        SSL_shutdown(tls);
    ERR_clear_error();
}

/* evhttp limits all its input except the line with a chunk's size, so we limit the whole. */
static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    ag_connection *connection = context;
    if (change->n_added)
        skip_empty_lines(connection);
    int64_t limit = connection->state->options->max_header_bytes + (int64_t)2 * AG_MAX_BODY_BYTES;
    if (change->n_added && (int64_t)evbuffer_get_length(input) > limit)
        bufferevent_trigger_event(connection->socket, BEV_EVENT_READING | BEV_EVENT_ERROR, BEV_TRIG_DEFER_CALLBACKS);
}

static void on_close(struct evhttp_connection *http, void *context)
{
    ag_connection *connection = context;
    ag_connections *all = &connection->state->connections;
    ag_map_remove(&all->by_http, ag_map_find_id(&all->by_http, (intptr_t)http));
    connection->state->metrics.connections--;
    stop_waiting(connection);
    evbuffer_remove_cb(bufferevent_get_input(connection->socket), on_input, connection);
    all->admitted -= connection->is_admitted;
    if (connection->request)
        log_request(connection, true);
    else if (connection->is_secure)
        send_close_notice(connection->socket);
    if (connection->request && evhttp_request_get_connection(connection->request))
        connection->request = NULL; /* evhttp frees it with the connection */
    connection->http = NULL;
    if (connection->running)
        ag_request_cancel(connection->running);
    if (connection->sending_reply)
        ag_http_reply_part_sent(connection->sending_reply, true);
    connection->sending_reply = NULL;
    if (!connection->is_held)
        free_connection(connection);
}

/* evhttp does not read while a request is being answered, so it sees no close. And a client that has closed its socket
 * looks like one that has only finished sending, until we send something: then the first answers with a reset. One
 * urgent byte finds that out, and is no part of the stream that the second reads. */
static bool has_left(ag_connection *connection)
{
    struct pollfd socket = {bufferevent_getfd(connection->socket), POLLRDHUP};
    if (poll(&socket, 1, 0) > 0 && !connection->is_probed) {
        connection->is_probed = true;
        send(socket.fd, "\n", 1, MSG_OOB | MSG_NOSIGNAL | MSG_DONTWAIT);
    }
    return socket.revents & (POLLERR | POLLHUP);
}

static void on_departure_check(evutil_socket_t none, short what, void *context)
{
    (void)none, (void)what;
    ag_server_state *state = context;
    int64_t began_before = monotonic_micros() - departure_interval.tv_usec;
    AG_MAP_EACH (entry, &state->connections.by_http) {
        ag_connection *connection = entry->value;
        bool is_computing = connection->running && !connection->log_entry.status; /* A stream notices by itself. */
        if (is_computing && connection->log_entry.began < began_before && has_left(connection)) {
            ag_request_cancel(connection->running);
            connection->running = NULL;
        }
    }
    if (state->metrics.requests)
        evtimer_add(state->connections.departure_check, &departure_interval);
}

void ag_connection_hold(ag_connection *connection, ag_request *request)
{
    struct event *check = connection->state->connections.departure_check;
    connection->is_held = true;
    connection->running = request;
    if (!evtimer_pending(check, NULL))
        evtimer_add(check, &departure_interval);
}

void ag_connection_release(ag_connection *connection)
{
    connection->is_held = false;
    if (connection->http)
        return;
    if (connection->request)
        evhttp_request_free(connection->request);
    free_connection(connection);
}

static void displace(ag_connection *other)
{
    other->state->metrics.displaced++;
    evhttp_connection_free(other->http);
}

static void try_to_admit(ag_connection *connection)
{
    ag_connections *all = &connection->state->connections;
    int64_t limit = connection->state->options->max_clients;
    for (ag_connection *oldest; all->admitted >= limit && (oldest = TAILQ_FIRST(&all->waiting)) &&
                                ag_monotonic() - oldest->waiting_since >= MIN_IDLE_MILLIS;)
        displace(oldest);
    connection->is_admitted = all->admitted < limit;
    all->admitted += connection->is_admitted;
}

static void adopt(ag_connection *connection)
{
    ag_connections *all = &connection->state->connections;
    char *address;
    evhttp_connection_get_peer(connection->http, &address, &(ev_uint16_t){0});
    snprintf(connection->address, sizeof connection->address, "%s", address);
    evhttp_connection_set_closecb(connection->http, on_close, connection);
    ag_map_put_id(&all->by_http, (intptr_t)connection->http)->value = connection;
    connection->state->metrics.connections++;
    try_to_admit(connection);
    start_waiting(connection);
    if ((int64_t)all->by_http.count - all->admitted > MAX_UNADMITTED)
        displace(TAILQ_FIRST(&all->waiting));
}

/* evhttp has no hook for a new connection. But by now, and before anything is read, it has made one and given it to the
 * socket's callbacks as their argument. */
static void on_accepted(evutil_socket_t none, short what, void *context)
{
    (void)none, (void)what;
    ag_connection *connection = context;
    struct bufferevent *socket = connection->socket;
    void *http;
    bufferevent_getcb(socket, NULL, NULL, NULL, &http);
    connection->http = http;
    AG_ASSERT(!http || evhttp_connection_get_bufferevent(http) == socket);
    if (http && evbuffer_add_cb(bufferevent_get_input(socket), on_input, connection))
        adopt(connection);
    else
        free_connection(connection);
    bufferevent_decref(socket);
}

void ag_connection_accept(ag_server_state *state, struct bufferevent *socket, bool is_secure)
{
    ag_connection *connection = AG_NEW(ag_connection);
    *connection = (ag_connection){state, socket, .is_secure = is_secure, .log_entry.address = connection->address};
    if (event_base_once(state->connections.base, -1, EV_TIMEOUT, on_accepted, connection, NULL))
        free_connection(connection);
    else
        bufferevent_incref(socket);
}

static void on_reply_sent(struct evhttp_request *request, void *context)
{
    (void)request;
    ag_connection *connection = context;
    connection->request = NULL;
    log_request(connection, false);
    start_waiting(connection);
}

ag_connection *ag_connection_of(ag_server_state *state, struct evhttp_request *request)
{
    return ag_map_get_id(&state->connections.by_http, (intptr_t)evhttp_request_get_connection(request));
}

ag_connection *ag_connection_begin(ag_server_state *state, struct evhttp_request *request)
{
    ag_connections *all = &state->connections;
    ag_connection *connection = ag_connection_of(state, request);
    AG_ASSERT(connection && !connection->request);
    stop_waiting(connection);
    if (!connection->is_admitted)
        try_to_admit(connection);
    all->busy++;
    connection->request = request;
    evhttp_request_set_on_complete_cb(request, on_reply_sent, connection);
    ag_log_entry *entry = &connection->log_entry;
    entry->began = monotonic_micros();
    entry->target.len = entry->user.len = 0;
    entry->bytes = entry->status = 0;
    return connection;
}

bool ag_connections_init(ag_server_state *state, struct event_base *base)
{
    ag_connections *all = &state->connections;
    *all = (ag_connections){base, evtimer_new(base, on_deadline, state), evtimer_new(base, on_departure_check, state)};
    TAILQ_INIT(&all->waiting);
    return all->deadline && all->departure_check;
}

void ag_connections_free(ag_server_state *state)
{
    if (state->connections.deadline)
        event_free(state->connections.deadline);
    if (state->connections.departure_check)
        event_free(state->connections.departure_check);
    ag_map_free(&state->connections.by_http);
}
