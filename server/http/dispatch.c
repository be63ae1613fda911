#include "server/http/dispatch.h"

#include <event2/buffer.h>
#include <event2/http.h>

#include "base/url.h"
#include "server/core/router.h"
#include "server/http/headers.h"
#include "server/http/pages.h"
#include "server/http/reply.h"
#include "server/monitoring/health.h"

enum { MAX_HEADERS = 100 };

static const struct {
    const char *name;
    enum evhttp_cmd_type command;
    ag_method method;
} methods[] = {
    {"GET", EVHTTP_REQ_GET, AG_GET},
    {"HEAD", EVHTTP_REQ_HEAD, AG_GET},
    {"POST", EVHTTP_REQ_POST, AG_POST},
    {"PUT", EVHTTP_REQ_PUT, AG_PUT},
    {"DELETE", EVHTTP_REQ_DELETE, AG_OTHER_METHOD},
    {"PATCH", EVHTTP_REQ_PATCH, AG_OTHER_METHOD},
    {"OPTIONS", EVHTTP_REQ_OPTIONS, AG_OTHER_METHOD},
    {"OTHER", 0, AG_OTHER_METHOD},
};

/* "/path?query", also from the absolute form that is meant for proxies. evhttp's own idea of the path drops the first
 * segment of //a/b. */
static ag_str target_of(struct evhttp_request *request)
{
    const char *uri = evhttp_request_get_uri(request), *authority = *uri == '/' ? NULL : strstr(uri, "://");
    const char *path = authority ? strchr(authority + 3, '/') : uri;
    return ag_str_of(path ? path : "/");
}

static ag_connection *begin(ag_server_state *site, struct evhttp_request *request, ag_question *question)
{
    ag_connection *client = ag_connection_begin(site, request);
    while (!evhttp_remove_header(evhttp_request_get_input_headers(request), "Expect"))
        continue; /* with it, evhttp leaves out the body of our reply */
    size_t row = 0;
    while (methods[row].command && methods[row].command != evhttp_request_get_command(request))
        row++;
    *question = (ag_question){methods[row].method, target_of(request)};
    client->visit.method = methods[row].name;
    client->visit.route = AG_NO_ROUTE;
    if (site->access_log)
        ag_buf_add_str(&client->visit.target, ag_path_of(question->target));
    if (!client->has_seat || site->is_stopping)
        ag_http_add_header(client, "Connection", "close");
    return client;
}

static void send_health(ag_connection *client, const char *route, bool needs_readiness)
{
    ag_json body = {0};
    bool is_ready = ag_health_print(client->site, &body);
    client->visit.route = route;
    ag_http_send(client, is_ready || !needs_readiness ? 200 : 503, AG_JSON_MEDIA_TYPE, ag_buf_str(&body.out));
    ag_buf_free(&body.out);
}

static void send_metrics(ag_connection *client)
{
    ag_buf body = {0};
    ag_metrics_print(client->site, &body);
    client->visit.route = "/metrics";
    ag_http_send(client, 200, AG_METRICS_MEDIA_TYPE, ag_buf_str(&body));
    ag_buf_free(&body);
}

/* These are answered in an overload too, which is when they are wanted most. False if the target is none of them. */
static bool send_monitoring(ag_connection *client, ag_str target)
{
    ag_str path = ag_path_of(target), prefix = client->site->options->prefix;
    if (prefix.len && ag_str_eq(ag_str_head(path, prefix.len), prefix) &&
        ag_str_starts(ag_str_from(path, prefix.len), "/"))
        path = ag_str_from(path, prefix.len);
    if (ag_str_is(path, "/healthz"))
        send_health(client, "/healthz", false);
    else if (ag_str_is(path, "/readyz"))
        send_health(client, "/readyz", true);
    else if (ag_str_is(path, "/metrics"))
        send_metrics(client);
    else
        return false;
    return true;
}

static void start_call(ag_connection *client, ag_question *question)
{
    ag_server_state *site = client->site;
    struct evhttp_request *request = client->request;
    ag_call *call = ag_call_new(site->workers);
    call->client = client;
    call->accepts_gzip = ag_gzip_is_accepted(ag_header(request, "Accept-Encoding"));
    call->wants_head_only = evhttp_request_get_command(request) == EVHTTP_REQ_HEAD;
    question->accept = ag_header(request, "Accept");
    question->caller.address = ag_str_of(client->address);
    if (question->method != AG_GET) {
        struct evbuffer *body = evhttp_request_get_input_buffer(request);
        question->body = (ag_str){(const char *)evbuffer_pullup(body, -1), evbuffer_get_length(body)};
        question->content_type = ag_header(request, "Content-Type");
        question->caller.is_cross_site = ag_is_cross_site(request);
    }
    call->token = ag_identity_read(site->identity, request, &call->credentials, &question->caller);
    client->is_held = true;
    site->calls++;
    ag_call_start(call, question);
}

static void refuse_and_close(ag_connection *client, int status, const char *text)
{
    if (client->has_seat && !client->site->is_stopping) /* or it has been said */
        ag_http_add_header(client, "Connection", "close");
    ag_http_send_text(client, status, text);
}

static bool refuse_if_malformed(ag_connection *client)
{
    if (ag_header_count(client->request, NULL) > MAX_HEADERS)
        refuse_and_close(client, 431, "The request has more than 100 headers.");
    else if (ag_has_unclear_body(client->request))
        refuse_and_close(client, 400, "The request's headers leave it unclear where its body ends.");
    else if (ag_header_count(client->request, "Host") > 1 || ag_header_count(client->request, "Origin") > 1)
        refuse_and_close(client, 400, "The request has more than one Host or Origin header.");
    else
        return false;
    return true;
}

static bool refuse_if_foreign(ag_connection *client)
{
    ag_str uri = ag_str_of(evhttp_request_get_uri(client->request));
    ag_str target_host = ag_str_starts(uri, "/") ? AG_NO_STR : ag_url_authority(uri);
    ag_error err;
    if (ag_hosts_check(&client->site->options->hosts, client->request, target_host, &err))
        return false;
    refuse_and_close(client, 403, err.message);
    return true;
}

void ag_dispatch(ag_server_state *site, struct evhttp_request *request)
{
    ag_question question;
    ag_connection *client = begin(site, request, &question);
    bool only_reads = question.method == AG_GET;
    if (refuse_if_malformed(client) || refuse_if_foreign(client) ||
        (only_reads && send_monitoring(client, question.target)))
        return;
    question.target = ag_target_without_prefix(question.target, site->options->prefix);
    if (site->is_stopping)
        ag_http_send_text(client, 503, "The server is stopping.");
    else if (!client->has_seat)
        ag_http_send_text(client, 503, "The server has too many connections.");
    else if (only_reads && ag_http_send_ui(client, question.target))
        return;
    else if (site->calls >= site->options->most_requests)
        ag_http_send_text(client, 503, "The server has too many requests under way.");
    else
        start_call(client, &question);
}

void ag_redirect_to_tls(ag_server_state *site, struct evhttp_request *request, int tls_port)
{
    ag_question question;
    ag_connection *client = begin(site, request, &question);
    ag_str host = ag_host_without_port(ag_header(request, "Host"));
    if (!host.ptr || !ag_str_starts(question.target, "/")) {
        refuse_and_close(client, 400, "This server is reached by HTTPS.");
        return;
    }
    char *url = ag_format("https://%.*s:%d%.*s", AG_FMT(host), tls_port, AG_FMT(question.target));
    ag_http_add_header(client, "Location", url);
    free(url);
    refuse_and_close(client, 302, "This server is reached by HTTPS.");
}
