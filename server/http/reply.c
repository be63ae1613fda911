#include "server/http/reply.h"

#include <ctype.h>
#include <stdio.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>

#include "server/api/router.h"

void ag_http_add_header(struct evhttp_request *client, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(client), name, value);
}

static void add_usual_headers(struct evhttp_request *client, const char *media_type)
{
    ag_http_add_header(client, "Content-Type", media_type);
    ag_http_add_header(client, "Cache-Control", "no-cache, no-store, must-revalidate");
    ag_http_add_header(client, "X-Frame-Options", "SAMEORIGIN");
    ag_http_add_header(client, "X-XSS-Protection", "1; mode=block");
    ag_http_add_header(client, "X-Content-Type-Options", "nosniff");
}

/* The name comes from a log. Only what is harmless in a header, a path and a shell stays. */
static void add_disposition(struct evhttp_request *client, ag_str name)
{
    enum { LONGEST_NAME = 255 };
    ag_buf value = {0};
    ag_buf_printf(&value, "attachment; filename=");
    for (size_t i = name.len > LONGEST_NAME ? name.len - LONGEST_NAME : 0; i < name.len; i++) {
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
    add_usual_headers(call->client, head->media_type);
    if (head->download_name.ptr)
        add_disposition(call->client, head->download_name);
    else
        ag_http_add_header(call->client, "Vary",
                           head->varies_by_accept ? "Accept, Accept-Encoding" : "Accept-Encoding");
    if (head->suggested_name.ptr)
        add_disposition(call->client, head->suggested_name);
    if (head->status == 405)
        ag_http_add_header(call->client, "Allow", ag_allowed_methods(&call->exchange.request));
    if (call->is_gzipped)
        ag_http_add_header(call->client, "Content-Encoding", "gzip");
}

static const char *reason_for(int status)
{
    return status == 507 ? "Insufficient Storage" : NULL; /* evhttp knows the others */
}

/* Each write makes evhttp read again. It would then pile up whatever the client sends, run the read timer against a
 * client that is busy receiving, and take the end of the client's stream for a goodbye. Reading resumes by itself with
 * the next request. */
static void stop_reading(struct evhttp_connection *connection)
{
    bufferevent_disable(evhttp_connection_get_bufferevent(connection), EV_READ);
}

void ag_http_send_whole(struct evhttp_request *client, int status)
{
    struct evhttp_connection *connection = evhttp_request_get_connection(client);
    struct evbuffer *body = evhttp_request_get_output_buffer(client);
    char length[24];
    snprintf(length, sizeof length, "%zu", evbuffer_get_length(body));
    if (status != 304) /* there it would be the length of what the client has */
        ag_http_add_header(client, "Content-Length", length);
    if (evhttp_request_get_command(client) == EVHTTP_REQ_HEAD) /* evhttp would send it */
        evbuffer_drain(body, evbuffer_get_length(body));
    evhttp_send_reply(client, status, reason_for(status), NULL);
    stop_reading(connection);
}

void ag_http_send_text(struct evhttp_request *client, int status, const char *text)
{
    add_usual_headers(client, AG_TEXT_MEDIA_TYPE);
    evbuffer_add(evhttp_request_get_output_buffer(client), text, strlen(text));
    ag_http_send_whole(client, status);
}

static void on_last_bytes_sent(const void *bytes, size_t count, void *call)
{
    (void)bytes, (void)count;
    ag_call_release(call);
}

/* Lends the call's last bytes to evhttp without a copy. The call is released with them, which may be at once. */
static struct evbuffer *lend_last_bytes(ag_call *call)
{
    struct evbuffer *body = evhttp_request_get_output_buffer(call->client);
    if (!call->bytes.len || evbuffer_add_reference(body, call->bytes.data, call->bytes.len, on_last_bytes_sent, call))
        ag_call_release(call);
    return body;
}

static void on_part_sent(struct evhttp_connection *connection, void *call)
{
    (void)connection;
    ag_call_part_sent(call, false);
}

/* The request stays ours, without a connection. */
static void on_client_gone(struct evhttp_connection *connection, void *call)
{
    (void)connection;
    ag_call_part_sent(call, true);
}

static void send_part(ag_call *call, struct evhttp_connection *connection)
{
    struct evhttp_request *client = call->client;
    if (!call->has_begun_reply) {
        call->has_begun_reply = true;
        /* HTTP/1.0 has no chunks, and to a client that asks for keep-alive, evhttp would announce a length of 0. */
        struct evkeyvalq *headers = evhttp_request_get_input_headers(client);
        if (ag_str_contains_nocase(ag_str_of(evhttp_find_header(headers, "Connection")), AG_STR("keep-alive")))
            evhttp_remove_header(headers, "Connection");
        add_call_headers(call);
        evhttp_connection_set_closecb(connection, on_client_gone, call);
        evhttp_send_reply_start(client, call->exchange.head.status, reason_for(call->exchange.head.status));
    }
    struct evbuffer *part = evhttp_request_get_output_buffer(client);
    AG_ASSERT(!evbuffer_add_reference(part, call->bytes.data, call->bytes.len, NULL, NULL));
    evhttp_send_reply_chunk_with_cb(client, part, on_part_sent, call);
    stop_reading(connection);
}

static void on_stream_complete(struct evhttp_request *client, void *has_completed)
{
    (void)client;
    *(bool *)has_completed = true;
}

static void end_stream(ag_call *call, struct evhttp_connection *connection)
{
    struct evhttp_request *client = call->client;
    evhttp_send_reply_chunk(client, lend_last_bytes(call));
    /* Without chunks and with nothing left to send, the end frees the connection on the spot. */
    bool has_completed = false;
    evhttp_request_set_on_complete_cb(client, on_stream_complete, &has_completed);
    evhttp_send_reply_end(client);
    if (has_completed)
        return;
    evhttp_request_set_on_complete_cb(client, NULL, NULL);
    stop_reading(connection);
}

static void send_broken(ag_call *call, struct evhttp_connection *connection)
{
    if (call->wants_head_only) { /* a long reply, which was stopped on purpose */
        add_call_headers(call);
        evhttp_send_reply(call->client, call->exchange.head.status, reason_for(call->exchange.head.status), NULL);
        stop_reading(connection);
    } else if (connection) {
        evhttp_connection_free(connection); /* with the request: the client sees that the body is cut */
    } else {
        evhttp_send_reply_end(call->client); /* only frees it */
    }
    ag_call_release(call);
}

void ag_http_deliver(ag_call *call)
{
    struct evhttp_request *client = call->client;
    struct evhttp_connection *connection = evhttp_request_get_connection(client);
    if (call->news == AG_CALL_PART) {
        send_part(call, connection);
        return;
    }
    if (connection) /* the callback would outlive the call */
        evhttp_connection_set_closecb(connection, NULL, NULL);
    if (call->news == AG_CALL_BROKEN) {
        send_broken(call, connection);
    } else if (call->has_begun_reply) {
        end_stream(call, connection);
    } else {
        int status = call->exchange.head.status;
        add_call_headers(call);
        lend_last_bytes(call);
        ag_http_send_whole(client, status);
    }
}
