/* The event loop, which never waits: it takes requests from evhttp, hands them to workers, and sends their replies.
 * evhttp takes no locks, so nothing but this thread touches it. */
#include "server/http/server.h"

#include <limits.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <openssl/ssl.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"
#include "catalog/listing/listing.h"
#include "server/core/scheduler.h"
#include "server/http/dispatch.h"
#include "server/http/listener.h"
#include "server/http/reply.h"

enum { MIN_SLOW_REQUESTS = 8, MAX_SLOW_REQUESTS = 64 };
enum { MAX_WRITE = 1 << 20, ACCEPT_PAUSE_MILLIS = 250 };

typedef struct {
    ag_server *server;
    int socket; /* -1 if there is none, or once evhttp has it */
    bool is_secure;
    struct evhttp *http;
} http_listener;

struct ag_server {
    ag_server_state state;
    SSL_CTX *tls; /* may be NULL */
    http_listener main, redirecting;
    int main_port;
    struct event_base *base;
    struct event *wakeup, *interrupt, *terminate, *hangup;
};

static struct timeval timeval_of(int64_t millis)
{
    return (struct timeval){millis / 1000, millis % 1000 * 1000};
}

static void on_request(struct evhttp_request *request, void *context)
{
    http_listener *listener = context;
    ag_server *self = listener->server;
    if (!ag_connection_of(&self->state, request)) /* Memory was short when it came. This reply closes it. */
        evhttp_send_error(request, HTTP_SERVUNAVAIL, NULL);
    else if (listener == &self->main)
        ag_dispatch(&self->state, request);
    else
        ag_redirect_to_tls(&self->state, request, self->main_port);
}

static void deliver_all(ag_server *self)
{
    for (ag_http_reply *reply = ag_workers_collect(self->state.workers), *next; reply; reply = next) {
        next = reply->next;
        ag_http_deliver(reply);
    }
}

static void on_wakeup(evutil_socket_t wake_fd, short what, void *context)
{
    (void)what;
    eventfd_read(wake_fd, &(eventfd_t){0});
    deliver_all(context);
}

static struct bufferevent *on_connection(struct event_base *base, void *context)
{
    http_listener *listener = context;
    /* Left to evhttp, the socket is closed while epoll still watches it, and another thread may get its number. */
    const int owns_socket = BEV_OPT_CLOSE_ON_FREE;
    struct bufferevent *socket = NULL;
    SSL *tls = listener->is_secure ? SSL_new(listener->server->tls) : NULL;
    if (tls)
        socket = bufferevent_openssl_socket_new(base, -1, tls, BUFFEREVENT_SSL_ACCEPTING, owns_socket);
    else if (!listener->is_secure)
        socket = bufferevent_socket_new(base, -1, owns_socket);
    if (!socket) /* evhttp then makes a plain one, whose requests on_request refuses. */
        return NULL;
    bufferevent_set_max_single_write(socket, MAX_WRITE); /* The default is 16 KiB. */
    ag_connection_accept(&listener->server->state, socket, listener->is_secure);
    return socket;
}

static void on_accept_pause_over(evutil_socket_t none, short what, void *listener)
{
    (void)none, (void)what;
    evconnlistener_enable(listener);
}

/* Out of descriptors, the socket stays readable, and the loop would spin. */
static void on_accept_error(struct evconnlistener *accepting, void *context)
{
    (void)context;
    ag_error err;
    ag_fail_errno(&err, "cannot accept a connection");
    ag_log_message(AG_WARNING, "%s", err.message);
    struct timeval pause = timeval_of(ACCEPT_PAUSE_MILLIS);
    evconnlistener_disable(accepting);
    event_base_once(evconnlistener_get_base(accepting), -1, EV_TIMEOUT, on_accept_pause_over, accepting, &pause);
}

static void on_stop_signal(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    event_base_loopexit(((ag_server *)context)->base, NULL);
}

/* Connections that are open keep the old context alive. */
static bool load_certificates(ag_server *self, ag_error *err)
{
    const ag_tls_options *options = &self->state.options->tls;
    SSL_CTX *context = options->certificate ? ag_tls_context(options, err) : NULL;
    if (context) {
        SSL_CTX_free(self->tls);
        self->tls = context;
    }
    return context || !options->certificate;
}

static void on_hangup(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    ag_server *self = context;
    ag_error err;
    if (!load_certificates(self, &err))
        ag_log_message(AG_ERROR, "keeping the old certificate: %s", err.message);
    if (!ag_identity_reload(self->state.identity, &err))
        ag_log_message(AG_ERROR, "keeping the old keys for tokens: %s", err.message);
    if (self->state.access_log && !ag_access_log_reopen(self->state.access_log, &err))
        ag_log_message(AG_ERROR, "keeping the old access log: %s", err.message);
    ag_log_message(AG_INFO, "reloaded");
}

static void on_library_message(int severity, const char *message)
{
    if (severity >= EVENT_LOG_WARN)
        ag_log_message(AG_WARNING, "libevent: %s", message);
}

static struct event *watch(ag_server *self, evutil_socket_t source, short what, event_callback_fn callback)
{
    struct event *event = event_new(self->base, source, (short)(what | EV_PERSIST), callback, self);
    if (event && !event_add(event, NULL))
        return event;
    if (event)
        event_free(event);
    return NULL;
}

static bool start_listener(http_listener *listener, const char *announcement)
{
    struct event_base *base = listener->server->base;
    const ag_http_options *options = listener->server->state.options;
    if (listener->socket < 0)
        return true;
    struct evhttp *http = listener->http = evhttp_new(base);
    struct evconnlistener *accepting =
        http ? evconnlistener_new(base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC, 0, listener->socket)
             : NULL;
    if (!accepting)
        return false;
    int socket = listener->socket;
    listener->socket = -1;
    evconnlistener_set_error_cb(accepting, on_accept_error);
    if (!evhttp_bind_listener(http, accepting)) {
        evconnlistener_free(accepting);
        return false;
    }
    if (evconnlistener_enable(accepting)) /* Binding does not tell whether epoll has taken the socket. */
        return false;
    struct timeval timeout = timeval_of(options->client_timeout);
    evhttp_set_timeout_tv(http, &timeout);
    evhttp_set_allowed_methods(http, UINT16_MAX); /* The router refuses a wrong method itself. */
    evhttp_set_max_headers_size(http, options->max_header_bytes);
    evhttp_set_max_body_size(http, AG_MAX_BODY_BYTES);
    evhttp_set_bevcb(http, on_connection, listener);
    evhttp_set_gencb(http, on_request, listener);

    char *url = ag_listener_url(socket, listener->is_secure);
    ag_log_message(AG_INFO, "%s %s", announcement, url);
    free(url);
    return true;
}

/* New requests are still read, so that they get a 503 and /readyz can say why. The last reply ends the loop. */
static void let_replies_end(ag_server *self)
{
    ag_log_message(AG_INFO, "stopping");
    event_del(self->interrupt); /* a second signal ends the process at once */
    event_del(self->terminate);
    self->state.is_stopping = true;
    event_base_loop(self->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
    struct timeval grace = timeval_of(self->state.options->stop_grace);
    if (self->state.connections.busy && !event_base_loopexit(self->base, &grace))
        event_base_dispatch(self->base);
}

static void stop(ag_server *self)
{
    ag_workers_stop(self->state.workers);
    deliver_all(self);
    event_base_loop(self->base, EVLOOP_ONCE | EVLOOP_NONBLOCK); /* sends what the sockets take without waiting */
    struct event *events[] = {self->wakeup, self->interrupt, self->terminate, self->hangup};
    for (size_t i = 0; i < AG_COUNT(events); i++)
        if (events[i])
            event_free(events[i]);
    if (self->main.http)
        evhttp_free(self->main.http);
    if (self->redirecting.http)
        evhttp_free(self->redirecting.http);
    ag_connections_free(&self->state);
    event_base_free(self->base); /* Only this releases the bytes of the last replies. */
    ag_workers_free(self->state.workers);
}

/* With no files to reload, SIGHUP ends the server, as when its terminal closes. */
static bool has_files_to_reload(const ag_http_options *options)
{
    return options->tls.certificate || ag_has_own_keys(&options->identity) || options->access_log;
}

static bool start_watching(ag_server *self, int wake_fd)
{
    return ag_connections_init(&self->state, self->base) && (self->wakeup = watch(self, wake_fd, EV_READ, on_wakeup)) &&
           (self->interrupt = watch(self, SIGINT, EV_SIGNAL, on_stop_signal)) &&
           (self->terminate = watch(self, SIGTERM, EV_SIGNAL, on_stop_signal)) &&
           (!has_files_to_reload(self->state.options) || (self->hangup = watch(self, SIGHUP, EV_SIGNAL, on_hangup))) &&
           start_listener(&self->redirecting, "redirecting to HTTPS from") &&
           start_listener(&self->main, "listening on");
}

static bool serve(ag_server *self, const ag_api *api, ag_error *err)
{
    event_set_log_callback(on_library_message);
    signal(SIGPIPE, SIG_IGN);
    ag_server_state *state = &self->state;
    int wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    self->base = wake_fd < 0 ? NULL : event_base_new();
    if (!self->base) {
        ag_fail_errno(err, "cannot start the event loop");
        close(wake_fd);
        return false;
    }
    state->api = api;
    state->workers = ag_workers_new(api, state->identity, wake_fd, err);
    if (!state->workers) {
        event_base_free(self->base);
        close(wake_fd);
        return false;
    }
    bool ran = start_watching(self, wake_fd) || ag_fail_errno(err, "cannot start the event loop");
    if (ran) {
        ran = event_base_dispatch(self->base) >= 0 || ag_fail_errno(err, "the event loop failed");
        let_replies_end(self);
    }
    stop(self);
    close(wake_fd);
    return ran;
}

/* Nobody can reach a server at a wildcard address, so the machine's name stands for that. The caller frees it. */
static char *own_url(const ag_server *self)
{
    const ag_http_options *options = self->state.options;
    if (options->public_url.ptr)
        return ag_format("%.*s", AG_FMT(options->public_url));
    char machine[HOST_NAME_MAX + 1] = "";
    bool is_wildcard = !options->address[strspn(options->address, "0.:")] && !gethostname(machine, HOST_NAME_MAX);
    const char *host = is_wildcard ? machine : options->address;
    return ag_format(strchr(host, ':') ? "%s://[%s]:%d%.*s" : "%s://%s:%d%.*s", self->tls ? "https" : "http", host,
                     self->main_port, AG_FMT(options->prefix));
}

/* /metrics needs no identity, so a server that asks for one names no team there. */
static bool serve_and_watch_runs(ag_server *self, const ag_api *api, ag_error *err)
{
    ag_http_metrics *metrics = &self->state.metrics;
    char *url = own_url(self);
    bool ran = (metrics->runs = ag_run_metrics_start(api->catalog, !api->policy.needs_identity, err)) &&
               (metrics->alerts = ag_alerts_start(api->catalog, self->state.options->webhooks, ag_str_of(url), err)) &&
               serve(self, api, err);
    ag_alerts_free(metrics->alerts);
    ag_run_metrics_free(metrics->runs);
    free(url);
    return ran;
}

bool ag_server_run(ag_server *self, const ag_api *api, ag_error *err)
{
    int cores = ag_core_count(), slots = AG_MIN(AG_MAX(2 * cores, MIN_SLOW_REQUESTS), MAX_SLOW_REQUESTS);
    ag_api scheduled = *api;
    size_t cache_bytes = (size_t)self->state.options->reply_cache_bytes;
    scheduled.scheduler = ag_scheduler_new((ag_scheduler_options){slots, AG_MIN(cores, slots / 2), cache_bytes});
    ag_identity_start(self->state.identity, ag_listing_options(ag_catalog_listing(api->catalog))->data_directory);
    bool ran = serve_and_watch_runs(self, &scheduled, err);
    ag_scheduler_free(scheduled.scheduler);
    return ran;
}

static bool start_listening(ag_server *self, ag_error *err)
{
    const ag_http_options *options = self->state.options;
    bool redirects = options->tls_port >= 0;
    self->main.is_secure = self->tls;
    self->main.socket = ag_listen(options->address, (int)(redirects ? options->tls_port : options->port), err);
    if (self->main.socket < 0)
        return false;
    self->main_port = ag_listener_port(self->main.socket);
    return !redirects || (self->redirecting.socket = ag_listen(options->address, (int)options->port, err)) >= 0;
}

static ag_server *new_with_keys(const ag_http_options *options, ag_error *err)
{
    ag_server *self = AG_NEW(ag_server);
    *self = (ag_server){{options, .metrics = {options->version, ag_now(), options->max_clients}},
                        .main = {self, -1},
                        .redirecting = {self, -1}};
    if (load_certificates(self, err) && (self->state.identity = ag_identity_new(&options->identity, err)))
        return self;
    ag_server_free(self);
    return NULL;
}

bool ag_server_check(const ag_http_options *options, ag_error *err)
{
    ag_server *self = new_with_keys(options, err);
    bool are_usable = self;
    ag_server_free(self);
    return are_usable;
}

ag_server *ag_server_new(const ag_http_options *options, ag_error *err)
{
    ag_server *self = new_with_keys(options, err);
    if (self && (!options->access_log || (self->state.access_log = ag_access_log_open(options->access_log, err))) &&
        start_listening(self, err))
        return self;
    ag_server_free(self);
    return NULL;
}

void ag_server_free(ag_server *self)
{
    if (!self)
        return;
    if (self->main.socket >= 0)
        close(self->main.socket);
    if (self->redirecting.socket >= 0)
        close(self->redirecting.socket);
    ag_access_log_close(self->state.access_log);
    ag_http_metrics_free(&self->state.metrics);
    ag_identity_free(self->state.identity);
    SSL_CTX_free(self->tls);
    free(self);
}
