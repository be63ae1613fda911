#include "server/http/reply.h"

#include <ctype.h>
#include <stdio.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>

#include "server/auth/headers.h"
#include "server/core/router.h"

#define RETRY_SECONDS "2"

void ag_http_add_header(ag_connection *client, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(client->request), name, value);
}

static void add_security_headers(ag_connection *client)
{
    const ag_header_options *options = &client->state->options->headers;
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
static const char *set_status(ag_connection *client, int status)
{
    client->log_entry.status = status;
    add_security_headers(client);
    if (status == 401)
        ag_identity_challenge(client->state->identity, client->request);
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

static void add_reply_headers(const ag_http_reply *reply)
{
    const ag_request *request = &reply->request;
    add_content_headers(reply->client, request->media_type);
    AG_EACH (header, reply->auth.reply_headers)
        ag_http_add_header(reply->client, header->key.ptr, header->value.ptr);
    if (request->download_name.ptr)
        add_disposition(reply->client, request->download_name);
    else
        ag_http_add_header(reply->client, "Vary",
                           request->varies_by_accept ? "Accept, Accept-Encoding" : "Accept-Encoding");
    if (request->suggested_name.ptr)
        add_disposition(reply->client, request->suggested_name);
    if (request->notice.ptr)
        ag_http_add_header(reply->client, "Afterglow-Notice", request->notice.ptr);
    if (request->status == 503 && !request->refusal)
        ag_http_add_header(reply->client, "Retry-After", RETRY_SECONDS);
    if (request->status == 405)
        ag_http_add_header(reply->client, "Allow", ag_allowed_methods(request));
    if (reply->is_gzipped)
        ag_http_add_header(reply->client, "Content-Encoding", "gzip");
}

/* Each write makes evhttp read again. It would then pile up whatever the client sends, run the read timer against a
 * client that is busy receiving, and take the end of the client's stream for a close. Reading resumes by itself with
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
    if (status != 304) /* In a 304 it would have to be the length of the cached body. */
        ag_http_add_header(client, "Content-Length", length);
    if (evhttp_request_get_command(client->request) == EVHTTP_REQ_HEAD) /* evhttp would send the body. */
        evbuffer_drain(body, evbuffer_get_length(body));
    client->log_entry.bytes = (int64_t)evbuffer_get_length(body);
    evhttp_send_reply(client->request, status, set_status(client, status), NULL);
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

static void on_last_bytes_sent(const void *bytes, size_t count, void *reply)
{
    (void)bytes, (void)count;
    ag_http_reply_release(reply);
}

/* Lends the reply's last bytes to evhttp without a copy. The reply is released with them, which may be at once. If they
 * are not taken, it closes the connection, so that the client does not take the reply for whole. */
static bool lend_last_bytes(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    struct evbuffer *body = evhttp_request_get_output_buffer(client->request);
    bool is_empty = !reply->bytes.len;
    if (!is_empty && !evbuffer_add_reference(body, reply->bytes.data, reply->bytes.len, on_last_bytes_sent, reply))
        return true;
    ag_http_reply_release(reply);
    if (!is_empty)
        evhttp_connection_free(client->http);
    return is_empty;
}

static void on_part_sent(struct evhttp_connection *http, void *context)
{
    (void)http;
    ag_connection *client = context;
    ag_http_reply *reply = client->sending_reply;
    client->sending_reply = NULL;
    if (reply)
        ag_http_reply_part_sent(reply, false);
}

/* Each stream holds buffers, and perhaps a thread, for as long as its client takes, so only so many are begun. */
static bool begin_stream(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    ag_server_state *state = client->state;
    if (state->metrics.streams >= state->options->max_streams) {
        reply->refusal = "The server has too many long replies under way.";
        return false;
    }
    reply->is_streaming = true;
    state->metrics.streams++;
    /* HTTP/1.0 has no chunks, and to a client that asks for keep-alive, evhttp would announce a length of 0. */
    if (ag_str_contains_nocase(ag_header(client->request, "Connection"), AG_STR("keep-alive")))
        evhttp_remove_header(evhttp_request_get_input_headers(client->request), "Connection");
    add_reply_headers(reply);
    int status = reply->request.status;
    evhttp_send_reply_start(client->request, status, set_status(client, status));
    return true;
}

static void send_part(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    if (!client->http || (!reply->is_streaming && !begin_stream(reply))) {
        ag_http_reply_part_sent(reply, true);
        return;
    }
    struct evbuffer *part = evhttp_request_get_output_buffer(client->request);
    client->sending_reply = reply;
    if (evbuffer_add_reference(part, reply->bytes.data, reply->bytes.len, NULL, NULL)) {
        evhttp_connection_free(client->http); /* The close tells the reply. */
        return;
    }
    client->log_entry.bytes += (int64_t)reply->bytes.len;
    evhttp_send_reply_chunk_with_cb(client->request, part, on_part_sent, client);
    stop_reading(client);
}

static void end_stream(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    client->log_entry.bytes += (int64_t)reply->bytes.len;
    if (!lend_last_bytes(reply))
        return;
    evhttp_send_reply_chunk(client->request, evhttp_request_get_output_buffer(client->request));
    evhttp_send_reply_end(client->request);
    if (client->request) /* Without chunks and with nothing left to send, the reply has ended already. */
        stop_reading(client);
}

static void send_broken(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    int status = reply->request.status;
    if (reply->refusal) {
        ag_http_send_text(client, 503, reply->refusal);
    } else if (reply->wants_head_only) { /* A long reply to HEAD is stopped on purpose. */
        add_reply_headers(reply);
        evhttp_send_reply(client->request, status, set_status(client, status), NULL);
        stop_reading(client);
    } else {
        evhttp_connection_free(client->http); /* The client then sees that the body is cut. */
    }
    ag_http_reply_release(reply);
}

static void send_end(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    int status = reply->request.status;
    if (!client->http) {
        ag_http_reply_release(reply);
    } else if (reply->state == AG_REPLY_BROKEN) {
        send_broken(reply);
    } else if (reply->is_streaming) {
        end_stream(reply);
    } else {
        add_reply_headers(reply);
        if (lend_last_bytes(reply))
            ag_http_send_whole(client, status);
    }
}

/* The worker has found the route and the user, and changes neither once there is a reply. */
static void fill_log_entry(const ag_http_reply *reply)
{
    const ag_request *request = &reply->request;
    ag_log_entry *entry = &reply->client->log_entry;
    if (request->route)
        entry->route = request->route->path;
    if (reply->client->state->access_log) {
        ag_describe_params(request, &entry->target);
        ag_buf_add_str(&entry->user, ag_str_or(request->real_user, request->caller.user));
    }
}

void ag_http_deliver(ag_http_reply *reply)
{
    ag_connection *client = reply->client;
    if (!reply->is_described)
        fill_log_entry(reply);
    reply->is_described = true;
    if (reply->state == AG_REPLY_PART) {
        send_part(reply);
        return;
    }
    client->running = NULL;
    client->sending_reply = NULL; /* At a stop, the end overtakes a part. */
    client->state->metrics.requests--;
    client->state->metrics.streams -= reply->is_streaming;
    send_end(reply);
    ag_connection_release(client);
}
