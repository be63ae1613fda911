#include "server/http/dispatch.h"

#include <event2/buffer.h>
#include <event2/http.h>

#include "base/url.h"
#include "server/auth/headers.h"
#include "server/core/router.h"
#include "server/export/accept.h"
#include "server/http/pages.h"
#include "server/http/reply.h"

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

/* Returns "/path?query", also from the absolute form that is meant for proxies. evhttp's own idea of the path drops the
 * first segment of //a/b. */
static ag_str target_of(struct evhttp_request *request)
{
    const char *uri = evhttp_request_get_uri(request), *authority = *uri == '/' ? NULL : strstr(uri, "://");
    const char *path = authority ? strchr(authority + 3, '/') : uri;
    return ag_str_of(path ? path : "/");
}

/* evhttp compares the whole of the first header with "close", so it would miss that in "TE, close". */
static void make_close_the_only_option(struct evhttp_request *request)
{
    struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    while (!evhttp_remove_header(headers, "Connection"))
        continue;
    evhttp_add_header(headers, "Connection", "close");
}

static ag_connection *begin(ag_server_state *state, struct evhttp_request *request, ag_method *method)
{
    ag_connection *client = ag_connection_begin(state, request);
    while (!evhttp_remove_header(evhttp_request_get_input_headers(request), "Expect"))
        continue; /* With this header, evhttp leaves out the body of our reply. */
    if (ag_asks_to_close(request))
        make_close_the_only_option(request);
    size_t row = 0;
    while (methods[row].command && methods[row].command != evhttp_request_get_command(request))
        row++;
    *method = methods[row].method;
    client->log_entry.method = methods[row].name;
    client->log_entry.route = AG_NO_ROUTE;
    if (state->access_log)
        ag_buf_add_str(&client->log_entry.target, ag_path_of(target_of(request)));
    if (!client->is_admitted || state->is_stopping)
        ag_http_add_header(client, "Connection", "close");
    return client;
}

static ag_str path_without_prefix(const ag_connection *client, ag_str target)
{
    ag_str path = ag_path_of(target), prefix = client->state->options->prefix, rest = ag_str_from(path, prefix.len);
    return prefix.len && ag_str_eq(ag_str_head(path, prefix.len), prefix) && ag_str_starts(rest, "/") ? rest : path;
}

/* These are answered in an overload too, which is when they are wanted most. False if the target is none of them. */
static bool send_monitoring(ag_connection *client, ag_str target)
{
    const ag_server_state *state = client->state;
    ag_str path = path_without_prefix(client, target);
    bool wants_metrics = ag_str_is(path, "/metrics"), wants_readiness = ag_str_is(path, "/readyz");
    if (!wants_metrics && !wants_readiness && !ag_str_is(path, "/healthz"))
        return false;
    client->log_entry.route = wants_metrics ? "/metrics" : wants_readiness ? "/readyz" : "/healthz";
    ag_arena arena = {0};
    ag_json body = {0};
    ag_health health = ag_health_of(state->api->catalog, state->is_stopping, wants_metrics, &arena);
    if (wants_metrics)
        ag_metrics_print(&state->metrics, ag_scheduler_count(state->api->scheduler), state->access_log, health,
                         &body.out);
    else /* A probe has no identity, so a server that asks for one tells it less. */
        ag_health_print(health, !state->api->policy.needs_identity, &arena, &body);
    ag_http_send(client, wants_readiness && health.why_not_ready ? 503 : 200,
                 wants_metrics ? AG_METRICS_MEDIA_TYPE : AG_JSON_MEDIA_TYPE, ag_buf_str(&body.out));
    ag_buf_free(&body.out);
    ag_arena_free(&arena);
    return true;
}

static bool is_for_mcp(const ag_connection *client, ag_str target)
{
    ag_str path = path_without_prefix(client, target);
    return ag_str_is(path, AG_MCP_PATH) || ag_str_is(path, AG_MCP_PATH "/");
}

/* MCP has every server check Origin, even one whose identities make it safe from DNS rebinding. */
static bool refuse_if_unfit_for_mcp(ag_connection *client, ag_method method)
{
    ag_str parameters = ag_header(client->request, "Content-Type"), media_type = AG_NO_STR;
    ag_str_split(&parameters, ';', &media_type);
    client->log_entry.route = AG_MCP_PATH;
    if (ag_is_cross_site(client->request) && (method == AG_POST || ag_header(client->request, "Origin").ptr)) {
        ag_http_send_text(client, 403, "MCP cannot be used from another site's page.");
    } else if (method != AG_POST) {
        ag_http_add_header(client, "Allow", "POST");
        ag_http_send_text(client, 405, "This is an MCP endpoint. Only POST is allowed.");
    } else if (!ag_str_is_nocase(ag_str_trim(media_type), AG_JSON_MEDIA_TYPE)) {
        ag_http_send_text(client, 415, "The body must be application/json.");
    } else {
        return false;
    }
    return true;
}

static bool refuse_if_unfit_for_auth(ag_connection *client, ag_auth_route route, ag_method method)
{
    bool needs_post = route == AG_AUTH_SIGN_OUT;
    if (method == (needs_post ? AG_POST : AG_GET))
        return false;
    ag_http_add_header(client, "Allow", needs_post ? "POST" : "GET, HEAD");
    ag_http_send_text(client, 405, needs_post ? "Only POST is allowed." : "Only GET is allowed.");
    return true;
}

/* A browser that opens a page or a link is led to the sign-in. A script or a program gets a 401 from the API. */
static bool send_to_sign_in(ag_connection *client, ag_str target)
{
    if (!client->state->options->identity.oidc.client_id ||
        !(ag_is_page(ag_path_of(target)) || ag_str_is(ag_header(client->request, "Sec-Fetch-Mode"), "navigate")))
        return false;
    char *url = ag_identity_sign_in_url(client->state->identity, client->request, target);
    if (!url)
        return false;
    client->log_entry.route = "/";
    ag_http_add_header(client, "Location", url);
    free(url);
    ag_http_send_text(client, 302, "Sign in first.");
    return true;
}

/* Returns false if the request is for a worker. */
static bool answer_on_loop(ag_connection *client, ag_method method, ag_str target, ag_auth_route auth_route)
{
    if (auth_route)
        return refuse_if_unfit_for_auth(client, auth_route, method);
    if (is_for_mcp(client, target))
        return refuse_if_unfit_for_mcp(client, method);
    return method == AG_GET && (send_to_sign_in(client, target) || ag_http_send_ui(client, target));
}

/* Without --public-url, the links lead to wherever this caller has reached the server. */
static ag_str url_for_links(const ag_connection *client, ag_arena *arena)
{
    const ag_http_options *options = client->state->options;
    if (options->public_url.ptr)
        return options->public_url;
    ag_str host = ag_header(client->request, "Host");
    bool is_secure = client->is_secure || ag_str_is(ag_header(client->request, "X-Forwarded-Proto"), "https");
    return ag_arena_printf(arena, "%s://%.*s%.*s", is_secure ? "https" : "http",
                           AG_FMT(ag_host_without_port(host).ptr ? host : AG_STR("localhost")),
                           AG_FMT(options->prefix));
}

static ag_mcp_exchange *begin_mcp(const ag_connection *client, ag_request *request)
{
    ag_arena *arena = &request->arena;
    ag_mcp_labels headers = {ag_arena_str(arena, ag_str_trim(ag_header(client->request, AG_MCP_VERSION_HEADER))),
                             ag_arena_str(arena, ag_str_trim(ag_header(client->request, AG_MCP_METHOD_HEADER))),
                             ag_arena_str(arena, ag_str_trim(ag_header(client->request, AG_MCP_NAME_HEADER)))};
    return ag_mcp_begin(request,
                        (ag_mcp_setting){url_for_links(client, arena), client->state->options->version, true, headers});
}

/* The texts are copied, since evhttp frees its request if the connection closes. */
static void give_to_worker(ag_connection *client, ag_method method, ag_str target, ag_auth_route auth_route)
{
    ag_server_state *state = client->state;
    struct evhttp_request *http = client->request;
    ag_http_reply *reply = ag_http_reply_new(state->workers, method, target);
    ag_request *request = &reply->request;
    reply->client = client;
    reply->accepts_gzip = ag_gzip_is_accepted(ag_header(http, "Accept-Encoding"));
    reply->wants_head_only = evhttp_request_get_command(http) == EVHTTP_REQ_HEAD;
    request->accept = ag_arena_str(&request->arena, ag_header(http, "Accept"));
    request->caller.address = ag_str_of(client->address);
    if (method != AG_GET) {
        struct evbuffer *input = evhttp_request_get_input_buffer(http);
        ag_str body = {(const char *)evbuffer_pullup(input, -1), evbuffer_get_length(input)};
        request->body = ag_arena_str(&request->arena, body);
        request->content_type = ag_arena_str(&request->arena, ag_header(http, "Content-Type"));
        request->caller.is_cross_site = ag_is_cross_site(http);
    }
    if (is_for_mcp(client, target))
        reply->mcp = begin_mcp(client, request);
    reply->auth.route = auth_route;
    ag_identity_read(state->identity, http, &reply->auth);
    ag_connection_hold(client, request);
    state->metrics.requests++;
    ag_http_reply_start(reply);
}

static void refuse_and_close(ag_connection *client, int status, const char *text)
{
    if (client->is_admitted && !client->state->is_stopping) /* Otherwise the header is there already. */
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
    if (ag_hosts_check(&client->state->options->hosts, client->request, target_host, &err))
        return false;
    refuse_and_close(client, 403, err.message);
    return true;
}

void ag_dispatch(ag_server_state *state, struct evhttp_request *request)
{
    ag_method method;
    ag_str target = target_of(request);
    ag_connection *client = begin(state, request, &method);
    if (refuse_if_malformed(client) || refuse_if_foreign(client) ||
        (method == AG_GET && send_monitoring(client, target)))
        return;
    ag_auth_route auth_route =
        ag_identity_route(state->identity, path_without_prefix(client, target), &client->log_entry.route);
    target = ag_target_without_prefix(target, state->options->prefix);
    if (state->is_stopping)
        ag_http_send_text(client, 503, "The server is stopping.");
    else if (!client->is_admitted)
        ag_http_send_text(client, 503, "The server has too many connections.");
    else if (answer_on_loop(client, method, target, auth_route))
        return;
    else if (state->metrics.requests >= state->options->max_requests)
        ag_http_send_text(client, 503, "The server has too many requests under way.");
    else
        give_to_worker(client, method, target, auth_route);
}

void ag_redirect_to_tls(ag_server_state *state, struct evhttp_request *request, int tls_port)
{
    ag_method method;
    ag_str target = target_of(request);
    ag_connection *client = begin(state, request, &method);
    ag_str host = ag_host_without_port(ag_header(request, "Host"));
    if (!host.ptr || !ag_str_starts(target, "/")) {
        refuse_and_close(client, 400, "This server is reached by HTTPS.");
        return;
    }
    char *url = ag_format("https://%.*s:%d%.*s", AG_FMT(host), tls_port, AG_FMT(target));
    ag_http_add_header(client, "Location", url);
    free(url);
    refuse_and_close(client, 302, "This server is reached by HTTPS.");
}
