#include "server/http/reply.h"

#include <ctype.h>
#include <stdio.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>

#include "server/core/router.h"
#include "server/http/headers.h"
#include "server/http/state.h"

#define RETRY_SECONDS "2"

void ag_http_add_header(ag_connection *client, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(client->request), name, value);
}

static void add_security_headers(ag_connection *client)
{
    const ag_header_options *options = &client->site->options->headers;
    char *framing = options->framing_from ? ag_format("ALLOW-FROM %s", options->framing_from) : NULL;
    ag_http_add_header(client, "X-Frame-Options", framing ? framing : "SAMEORIGIN");
    free(framing);
    ag_http_add_header(client, "X-XSS-Protection", options->xss_protection);
    if (options->forbids_sniffing)
        ag_http_add_header(client, "X-Content-Type-Options", "nosniff");
    if (options->strict_transport && client->is_secure)
        ag_http_add_header(client, "Strict-Transport-Security", options->strict_transport);
}

/* Every reply passes through here. Returns the status line's words, or NULL where evhttp knows them. */
static const char *settle_status(ag_connection *client, int status)
{
    client->visit.status = status;
    add_security_headers(client);
    if (status == 401)
        ag_identity_challenge(client->site->identity, client->request);
    return status == 507 ? "Insufficient Storage" : status == 431 ? "Request Header Fields Too Large" : NULL;
}

static void add_content_headers(ag_connection *client, const char *media_type)
{
    ag_http_add_header(client, "Content-Type", media_type);
    ag_http_add_header(client, "Cache-Control", "no-cache, no-store, must-revalidate");
}

/* The name comes from a log. Only what is harmless in a header, a path and a shell stays. */
static void add_disposition(ag_connection *client, ag_str name)
{
    enum { MAX_NAME = 255 };
    ag_buf value = {0};
    ag_buf_printf(&value, "attachment; filename=");
    for (size_t i = name.len > MAX_NAME ? name.len - MAX_NAME : 0; i < name.len; i++) {
        char c = name.ptr[i];
        bool is_safe = (isascii(c) && isalnum(c)) || c == '-' || c == '.';
        ag_buf_add(&value, is_safe ? &c : "_", 1);
    }
    ag_buf_add_char(&value, '\0');
    ag_http_add_header(client, "Content-Disposition", value.data);
    ag_buf_free(&value);
}

static void add_call_headers(const ag_call *call)
{
    const ag_reply_head *head = &call->exchange.head;
    add_content_headers(call->client, head->media_type);
    if (head->download_name.ptr)
        add_disposition(call->client, head->download_name);
    else
        ag_http_add_header(call->client, "Vary",
                           head->varies_by_accept ? "Accept, Accept-Encoding" : "Accept-Encoding");
    if (head->suggested_name.ptr)
        add_disposition(call->client, head->suggested_name);
    if (head->status == 503 && !call->exchange.request.refusal)
        ag_http_add_header(call->client, "Retry-After", RETRY_SECONDS);
    if (head->status == 405)
        ag_http_add_header(call->client, "Allow", ag_allowed_methods(&call->exchange.request));
    if (call->is_gzipped)
        ag_http_add_header(call->client, "Content-Encoding", "gzip");
}

/* Each write makes evhttp read again. It would then pile up whatever the client sends, run the read timer against a
 * client that is busy receiving, and take the end of the client's stream for a goodbye. Reading resumes by itself with
 * the next request. */
static void stop_reading(ag_connection *client)
{
    bufferevent_disable(client->socket, EV_READ);
}

void ag_http_send_whole(ag_connection *client, int status)
{
    struct evbuffer *body = evhttp_request_get_output_buffer(client->request);
    char length[24];
    snprintf(length, sizeof length, "%zu", evbuffer_get_length(body));
    if (status != 304) /* there it would be the length of what the client has */
        ag_http_add_header(client, "Content-Length", length);
    if (evhttp_request_get_command(client->request) == EVHTTP_REQ_HEAD) /* evhttp would send it */
        evbuffer_drain(body, evbuffer_get_length(body));
    client->visit.bytes = (int64_t)evbuffer_get_length(body);
    evhttp_send_reply(client->request, status, settle_status(client, status), NULL);
    stop_reading(client);
}

void ag_http_send(ag_connection *client, int status, const char *media_type, ag_str body)
{
    add_content_headers(client, media_type);
    if (status == 503)
        ag_http_add_header(client, "Retry-After", RETRY_SECONDS);
    evbuffer_add(evhttp_request_get_output_buffer(client->request), body.ptr, body.len);
    ag_http_send_whole(client, status);
}

void ag_http_send_text(ag_connection *client, int status, const char *text)
{
    ag_http_send(client, status, AG_TEXT_MEDIA_TYPE, ag_str_of(text));
}

static void on_last_bytes_sent(const void *bytes, size_t count, void *call)
{
    (void)bytes, (void)count;
    ag_call_release(call);
}

/* Lends the call's last bytes to evhttp without a copy. The call is released with them, which may be at once. If they
 * are not taken, it closes the connection, so that the client does not take the reply for whole. */
static bool lend_last_bytes(ag_call *call)
{
    ag_connection *client = call->client;
    struct evbuffer *body = evhttp_request_get_output_buffer(client->request);
    bool is_empty = !call->bytes.len;
    if (!is_empty && !evbuffer_add_reference(body, call->bytes.data, call->bytes.len, on_last_bytes_sent, call))
        return true;
    ag_call_release(call);
    if (!is_empty)
        evhttp_connection_free(client->http);
    return is_empty;
}

static void on_part_sent(struct evhttp_connection *http, void *context)
{
    (void)http;
    ag_connection *client = context;
    ag_call *call = client->sending_call;
    client->sending_call = NULL;
    if (call)
        ag_call_part_sent(call, false);
}

/* Each stream holds buffers, and perhaps a thread, for as long as its client dawdles, so only so many are begun. */
static bool begin_stream(ag_call *call)
{
    ag_connection *client = call->client;
    ag_server_state *site = client->site;
    if (site->streams >= site->options->most_streams) {
        call->refusal = "The server has too many long replies under way.";
        return false;
    }
    call->has_begun_reply = true;
    site->streams++;
    /* HTTP/1.0 has no chunks, and to a client that asks for keep-alive, evhttp would announce a length of 0. */
    if (ag_str_contains_nocase(ag_header(client->request, "Connection"), AG_STR("keep-alive")))
        evhttp_remove_header(evhttp_request_get_input_headers(client->request), "Connection");
    add_call_headers(call);
    int status = call->exchange.head.status;
    evhttp_send_reply_start(client->request, status, settle_status(client, status));
    return true;
}

static void send_part(ag_call *call)
{
    ag_connection *client = call->client;
    if (!client->http || (!call->has_begun_reply && !begin_stream(call))) {
        ag_call_part_sent(call, true);
        return;
    }
    struct evbuffer *part = evhttp_request_get_output_buffer(client->request);
    client->sending_call = call;
    if (evbuffer_add_reference(part, call->bytes.data, call->bytes.len, NULL, NULL)) {
        evhttp_connection_free(client->http); /* The close tells the call. */
        return;
    }
    client->visit.bytes += (int64_t)call->bytes.len;
    evhttp_send_reply_chunk_with_cb(client->request, part, on_part_sent, client);
    stop_reading(client);
}

static void end_stream(ag_call *call)
{
    ag_connection *client = call->client;
    client->visit.bytes += (int64_t)call->bytes.len;
    if (!lend_last_bytes(call))
        return;
    evhttp_send_reply_chunk(client->request, evhttp_request_get_output_buffer(client->request));
    evhttp_send_reply_end(client->request);
    if (client->request) /* without chunks and with nothing left to send, the reply has ended on the spot */
        stop_reading(client);
}

static void send_broken(ag_call *call)
{
    ag_connection *client = call->client;
    int status = call->exchange.head.status;
    if (call->refusal) {
        ag_http_send_text(client, 503, call->refusal);
    } else if (call->wants_head_only) { /* a long reply, which was stopped on purpose */
        add_call_headers(call);
        evhttp_send_reply(client->request, status, settle_status(client, status), NULL);
        stop_reading(client);
    } else {
        evhttp_connection_free(client->http); /* with the request: the client sees that the body is cut */
    }
    ag_call_release(call);
}

static void send_end(ag_call *call)
{
    ag_connection *client = call->client;
    int status = call->exchange.head.status;
    if (!client->http) {
        ag_call_release(call);
    } else if (call->news == AG_CALL_BROKEN) {
        send_broken(call);
    } else if (call->has_begun_reply) {
        end_stream(call);
    } else {
        add_call_headers(call);
        if (lend_last_bytes(call))
            ag_http_send_whole(client, status);
    }
}

/* What the worker has found out about the request. None of it changes once there is a reply. */
static void describe_visit(const ag_call *call)
{
    const ag_request *request = &call->exchange.request;
    ag_log_entry *visit = &call->client->visit;
    if (request->route)
        visit->route = request->route->path;
    if (call->client->site->access_log) {
        ag_describe_params(request, &visit->target);
        ag_buf_add_str(&visit->user, ag_str_or(request->real_user, request->caller.user));
    }
}

void ag_http_deliver(ag_call *call)
{
    ag_connection *client = call->client;
    if (!call->is_described)
        describe_visit(call);
    call->is_described = true;
    if (call->news == AG_CALL_PART) {
        send_part(call);
        return;
    }
    client->sending_call = NULL; /* at a stop, the end overtakes a part */
    client->site->calls--;
    client->site->streams -= call->has_begun_reply;
    send_end(call);
    ag_connection_let_go(client);
}
