/* The event loop, which never waits: it takes requests from evhttp, hands them to workers, and sends what they bring.
 * evhttp takes no locks, so nothing but this thread touches it. */
#include "server/http/server.h"

#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>

#include "base/log.h"
#include "server/http/listener.h"
#include "server/http/pages.h"
#include "server/http/reply.h"

enum { MOST_HEADER_BYTES = 64 << 10, MOST_BODY_BYTES = 64 << 10, LARGEST_WRITE = 1 << 20, ACCEPT_PAUSE_MILLIS = 250 };

typedef struct {
    struct event_base *base;
    struct evhttp *http;
    struct event *bell, *interrupt, *terminate;
    ag_workers *workers;
    ag_str prefix;
    bool is_stopping;
} server;

static struct timeval timeval_of(int64_t millis)
{
    return (struct timeval){millis / 1000, millis % 1000 * 1000};
}

/* "/path?query", also from the absolute form that is meant for proxies. evhttp's own idea of the path drops the first
 * segment of //a/b. */
static ag_str target_of(struct evhttp_request *client)
{
    const char *uri = evhttp_request_get_uri(client), *authority = *uri == '/' ? NULL : strstr(uri, "://");
    const char *path = authority ? strchr(authority + 3, '/') : uri;
    return ag_str_of(path ? path : "/");
}

static ag_method method_of(enum evhttp_cmd_type method)
{
    if (method == EVHTTP_REQ_GET || method == EVHTTP_REQ_HEAD)
        return AG_GET;
    return method == EVHTTP_REQ_POST ? AG_POST : method == EVHTTP_REQ_PUT ? AG_PUT : AG_OTHER_METHOD;
}

static void on_request(struct evhttp_request *client, void *context)
{
    server *self = context;
    struct evkeyvalq *headers = evhttp_request_get_input_headers(client);
    while (!evhttp_remove_header(headers, "Expect")) /* with it, evhttp leaves out the body of our reply */
        continue;
    enum evhttp_cmd_type method = evhttp_request_get_command(client);
    ag_str target = ag_target_without_prefix(target_of(client), self->prefix);
    if (self->is_stopping) {
        ag_http_send_text(client, 503, "The server is stopping.");
    } else if (method_of(method) != AG_GET || !ag_http_send_ui(client, target, self->prefix)) {
        ag_call *call = ag_call_new(self->workers);
        call->client = client;
        call->accepts_gzip = ag_gzip_is_accepted(ag_str_of(evhttp_find_header(headers, "Accept-Encoding")));
        call->wants_head_only = method == EVHTTP_REQ_HEAD;
        struct evbuffer *body = evhttp_request_get_input_buffer(client);
        ag_call_start(call, &(ag_question){method_of(method),
                                           target,
                                           ag_str_of(evhttp_find_header(headers, "Accept")),
                                           ag_str_of(evhttp_find_header(headers, "Content-Type")),
                                           {(const char *)evbuffer_pullup(body, -1), evbuffer_get_length(body)}});
    }
}

static void deliver_all(server *self)
{
    for (ag_call *call = ag_workers_collect(self->workers), *next; call; call = next) {
        next = call->next;
        ag_http_deliver(call);
    }
}

static void on_bell(evutil_socket_t bell, short what, void *context)
{
    (void)what;
    eventfd_read(bell, &(eventfd_t){0});
    deliver_all(context);
}

static struct bufferevent *on_connection(struct event_base *base, void *context)
{
    (void)context;
    /* Left to evhttp, the socket is closed while epoll still watches it, and another thread may get its number. */
    struct bufferevent *connection = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    AG_ASSERT(connection);
    bufferevent_set_max_single_write(connection, LARGEST_WRITE); /* it would write 16 KiB at a time */
    return connection;
}

static void on_accept_pause_over(evutil_socket_t none, short what, void *listener)
{
    (void)none, (void)what;
    evconnlistener_enable(listener);
}

/* Out of descriptors, the socket stays readable, and the loop would spin. */
static void on_accept_error(struct evconnlistener *listener, void *context)
{
    (void)context;
    ag_error err;
    ag_fail_errno(&err, "cannot accept a connection");
    ag_say(AG_WARNING, "%s", err.message);
    struct timeval pause = timeval_of(ACCEPT_PAUSE_MILLIS);
    evconnlistener_disable(listener);
    event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, on_accept_pause_over, listener, &pause);
}

static void on_signal(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    event_base_loopbreak(((server *)context)->base);
}

static void on_library_message(int severity, const char *message)
{
    if (severity >= EVENT_LOG_WARN)
        ag_say(AG_WARNING, "libevent: %s", message);
}

static struct event *watch(server *self, evutil_socket_t source, short what, event_callback_fn callback)
{
    struct event *event = event_new(self->base, source, (short)(what | EV_PERSIST), callback, self);
    AG_ASSERT(event && !event_add(event, NULL));
    return event;
}

static void start_http(server *self, int listener, const ag_http_options *options)
{
    self->http = evhttp_new(self->base);
    struct evconnlistener *accepting =
        evconnlistener_new(self->base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC, 0, listener);
    AG_ASSERT(self->http && accepting);
    evconnlistener_set_error_cb(accepting, on_accept_error);
    AG_ASSERT(evhttp_bind_listener(self->http, accepting));
    struct timeval timeout = timeval_of(options->client_timeout);
    evhttp_set_timeout_tv(self->http, &timeout);
    evhttp_set_allowed_methods(self->http, UINT16_MAX); /* so that the refusal is ours */
    evhttp_set_max_headers_size(self->http, MOST_HEADER_BYTES);
    evhttp_set_max_body_size(self->http, MOST_BODY_BYTES);
    evhttp_set_bevcb(self->http, on_connection, NULL);
    evhttp_set_gencb(self->http, on_request, self);
}

static void stop(server *self)
{
    ag_say(AG_INFO, "stopping");
    event_free(self->interrupt); /* a second signal ends the process at once */
    event_free(self->terminate);
    self->is_stopping = true;
    ag_workers_stop(self->workers);
    deliver_all(self);
    event_base_loop(self->base, EVLOOP_ONCE | EVLOOP_NONBLOCK); /* sends what the sockets take without waiting */
    event_free(self->bell);
    evhttp_free(self->http);
    event_base_free(self->base); /* only now does it let go of the last calls' bytes */
    ag_workers_free(self->workers);
}

bool ag_http_serve(int listener, const ag_http_options *options, const ag_api *api, ag_error *err)
{
    event_set_log_callback(on_library_message);
    signal(SIGPIPE, SIG_IGN);
    int bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    server self = {.base = bell < 0 ? NULL : event_base_new(), .prefix = options->prefix};
    if (!self.base) {
        ag_fail_errno(err, "cannot start the event loop");
        close(bell);
        close(listener);
        return false;
    }
    self.workers = ag_workers_new(api, bell);
    self.bell = watch(&self, bell, EV_READ, on_bell);
    self.interrupt = watch(&self, SIGINT, EV_SIGNAL, on_signal);
    self.terminate = watch(&self, SIGTERM, EV_SIGNAL, on_signal);
    start_http(&self, listener, options);

    char *url = ag_listener_url(listener);
    ag_say(AG_INFO, "listening on %s", url);
    free(url);
    bool ran = event_base_dispatch(self.base) >= 0 || ag_fail_errno(err, "the event loop failed");
    stop(&self);
    close(bell);
    return ran;
}
