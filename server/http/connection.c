#include "server/http/connection.h"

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
#include "server/http/state.h"

/* A connection that has waited for less than the first may be about to send its request. */
enum { SEAT_IS_SAFE_MILLIS = 2000, MAX_WITHOUT_SEAT = 256 };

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

static void start_waiting(ag_connection *connection)
{
    ag_connections *all = &connection->site->connections;
    connection->is_waiting = true;
    connection->waiting_since = ag_monotonic();
    TAILQ_INSERT_TAIL(&all->waiting, connection, queue);
    if (!evtimer_pending(all->deadline, NULL))
        set_deadline(all, connection->site->options->client_timeout);
}

static void stop_waiting(ag_connection *connection)
{
    if (connection->is_waiting)
        TAILQ_REMOVE(&connection->site->connections.waiting, connection, queue);
    connection->is_waiting = false;
}

static void on_deadline(evutil_socket_t none, short what, void *context)
{
    (void)none, (void)what;
    ag_server_state *site = context;
    ag_connections *all = &site->connections;
    for (ag_connection *oldest; (oldest = TAILQ_FIRST(&all->waiting));) {
        int64_t left = oldest->waiting_since + site->options->client_timeout - ag_monotonic();
        if (left > 0) {
            set_deadline(all, left);
            return;
        }
        all->timed_out++;
        evhttp_connection_free(oldest->http);
    }
}

static void end_visit(ag_connection *connection, bool is_cut)
{
    ag_server_state *site = connection->site;
    ag_log_entry *visit = &connection->visit;
    visit->micros = monotonic_micros() - visit->began;
    visit->is_cut = is_cut;
    ag_traffic_note(&site->traffic, visit);
    if (site->access_log)
        ag_access_log_add(site->access_log, visit);
    if (!--site->connections.busy && site->is_stopping)
        event_base_loopexit(site->connections.base, NULL);
}

static void free_connection(ag_connection *connection)
{
    ag_buf_free(&connection->visit.target);
    ag_buf_free(&connection->visit.user);
    free(connection);
}

/* libevent does not send it, and without it a client cannot tell the end of a reply from a cut. */
static void send_close_notice(struct bufferevent *socket)
{
    SSL *tls = bufferevent_openssl_get_ssl(socket);
    if (SSL_is_init_finished(tls))
        SSL_shutdown(tls);
    ERR_clear_error();
}

/* evhttp bounds all that it waits for but the line with a chunk's size. */
static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    ag_connection *connection = context;
    int64_t most = connection->site->options->most_header_bytes + (int64_t)2 * AG_MAX_BODY_BYTES;
    if (change->n_added && (int64_t)evbuffer_get_length(input) > most)
        bufferevent_trigger_event(connection->socket, BEV_EVENT_READING | BEV_EVENT_ERROR, BEV_TRIG_DEFER_CALLBACKS);
}

static void on_close(struct evhttp_connection *http, void *context)
{
    ag_connection *connection = context;
    ag_connections *all = &connection->site->connections;
    ag_map_remove(&all->by_http, ag_map_find_id(&all->by_http, (intptr_t)http));
    stop_waiting(connection);
    evbuffer_remove_cb(bufferevent_get_input(connection->socket), on_input, connection);
    all->seated -= connection->has_seat;
    if (connection->request)
        end_visit(connection, true);
    else if (connection->is_secure)
        send_close_notice(connection->socket);
    if (connection->request && evhttp_request_get_connection(connection->request))
        connection->request = NULL; /* evhttp frees it with the connection */
    connection->http = NULL;
    if (connection->sending_call)
        ag_call_part_sent(connection->sending_call, true);
    connection->sending_call = NULL;
    if (!connection->is_held)
        free_connection(connection);
}

void ag_connection_let_go(ag_connection *connection)
{
    connection->is_held = false;
    if (connection->http)
        return;
    if (connection->request)
        evhttp_request_free(connection->request);
    free_connection(connection);
}

static void displace(ag_connections *all, ag_connection *other)
{
    all->displaced++;
    evhttp_connection_free(other->http);
}

static void find_seat(ag_connection *connection)
{
    ag_connections *all = &connection->site->connections;
    int64_t seats = connection->site->options->most_clients;
    for (ag_connection *oldest; all->seated >= seats && (oldest = TAILQ_FIRST(&all->waiting)) &&
                                ag_monotonic() - oldest->waiting_since >= SEAT_IS_SAFE_MILLIS;)
        displace(all, oldest);
    connection->has_seat = all->seated < seats;
    all->seated += connection->has_seat;
}

static void adopt(ag_connection *connection)
{
    ag_connections *all = &connection->site->connections;
    char *address;
    evhttp_connection_get_peer(connection->http, &address, &(ev_uint16_t){0});
    snprintf(connection->address, sizeof connection->address, "%s", address);
    evhttp_connection_set_closecb(connection->http, on_close, connection);
    ag_map_put_id(&all->by_http, (intptr_t)connection->http)->value = connection;
    find_seat(connection);
    start_waiting(connection);
    if ((int64_t)all->by_http.count - all->seated > MAX_WITHOUT_SEAT)
        displace(all, TAILQ_FIRST(&all->waiting));
}

/* evhttp has no hook for a new connection. But by now, and before anything is read, it has made one and given it to the
 * socket's callbacks as their argument. */
static void on_taken(evutil_socket_t none, short what, void *context)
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

void ag_connection_accept(ag_server_state *site, struct bufferevent *socket, bool is_secure)
{
    ag_connection *connection = AG_NEW(ag_connection);
    *connection = (ag_connection){site, socket, .is_secure = is_secure, .visit.address = connection->address};
    if (event_base_once(site->connections.base, -1, EV_TIMEOUT, on_taken, connection, NULL))
        free_connection(connection);
    else
        bufferevent_incref(socket);
}

static void on_reply_sent(struct evhttp_request *request, void *context)
{
    (void)request;
    ag_connection *connection = context;
    connection->request = NULL;
    end_visit(connection, false);
    start_waiting(connection);
}

ag_connection *ag_connection_of(ag_server_state *site, struct evhttp_request *request)
{
    return ag_map_get_id(&site->connections.by_http, (intptr_t)evhttp_request_get_connection(request));
}

ag_connection *ag_connection_begin(ag_server_state *site, struct evhttp_request *request)
{
    ag_connections *all = &site->connections;
    ag_connection *connection = ag_connection_of(site, request);
    AG_ASSERT(connection && !connection->request);
    stop_waiting(connection);
    if (!connection->has_seat)
        find_seat(connection);
    all->busy++;
    connection->request = request;
    evhttp_request_set_on_complete_cb(request, on_reply_sent, connection);
    ag_log_entry *visit = &connection->visit;
    visit->began = monotonic_micros();
    visit->target.len = visit->user.len = 0;
    visit->bytes = visit->status = 0;
    return connection;
}

bool ag_connections_init(ag_server_state *site, struct event_base *base)
{
    ag_connections *all = &site->connections;
    *all = (ag_connections){base, evtimer_new(base, on_deadline, site)};
    TAILQ_INIT(&all->waiting);
    return all->deadline;
}

void ag_connections_free(ag_server_state *site)
{
    if (site->connections.deadline)
        event_free(site->connections.deadline);
    ag_map_free(&site->connections.by_http);
}
