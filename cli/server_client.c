#include "cli/server_client.h"

#include "base/files.h"
#include "base/url.h"
#include "cli/options/server.h"

enum {
    MAX_TRIES = 4,
    MAX_SILENCE = 30 * 60 * 1000, /* A server says nothing while it replays a log. */
};

bool ag_server_client_init(ag_server_client *client, ag_str url, ag_arena *arena, ag_error *err)
{
    const char *path = ag_asked_server.token_file;
    ag_buf file = {0};
    bool is_read = !path || ag_read_file(path, &file, err);
    ag_str token = ag_arena_str(arena, ag_str_trim(path ? ag_buf_str(&file) : ag_str_of(getenv("AFTERGLOW_TOKEN"))));
    ag_buf_free(&file);
    *client = (ag_server_client){url, token.len ? token : AG_NO_STR};
    bool is_one_word = token.len || !path;
    for (size_t i = 0; i < token.len; i++)
        is_one_word &= token.ptr[i] > ' ' && token.ptr[i] < 0x7F;
    return is_read &&
           (is_one_word || ag_fail(err, AG_BAD_REQUEST, "%s must hold just a token", path ? path : "AFTERGLOW_TOKEN"));
}

typedef struct {
    const ag_server_client *client;
    const ag_server_call *call;
} call_context;

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    const ag_server_client *client = ((const call_context *)context)->client;
    const ag_server_call *call = ((const call_context *)context)->call;
    (void)err;
    ag_buf_add_str(&try->url, client->url);
    ag_url_encode(&try->url, call->target, "/?&=%+,:;@!$'()*"); /* A user may type a query with spaces in it. */
    if (client->token.ptr)
        ag_try_header(try, "Authorization", "Bearer %s", client->token.ptr);
    if (call->json.ptr)
        ag_try_header(try, "Content-Type", "application/json");
    for (const char *const *header = call->headers; header && *header; header += 2)
        if (header[1])
            ag_try_header(try, header[0], "%s", header[1]);
    return true;
}

/* A 500 is about the log, and would only come again. */
static bool is_retryable(void *context, const ag_client_response *response)
{
    (void)context;
    return response->status != 500 && response->status != 507 && ag_status_is_retryable(response->status);
}

bool ag_server_send(const ag_server_client *client, const ag_server_call *call, ag_client_response *response,
                    ag_error *err)
{
    char *subject = ag_format("cannot ask %.*s", AG_FMT(client->url));
    ag_client_request request = {.method = call->json.ptr ? "POST" : NULL,
                                 .subject = subject,
                                 .payload = {call->json.ptr, .size = (int64_t)call->json.len},
                                 .prepare = prepare,
                                 .is_retryable = is_retryable,
                                 .context = &(call_context){client, call},
                                 .max_tries = MAX_TRIES,
                                 .stall_millis = MAX_SILENCE,
                                 .sink = call->sink,
                                 .is_cancelled = call->is_cancelled,
                                 .is_not_storage = true};
    bool is_answered = ag_client_send(&request, response, err);
    free(subject);
    if (!is_answered && err->code == AG_IO)
        err->code = AG_UNAVAILABLE;
    return is_answered;
}

bool ag_server_check_status(const ag_server_client *client, const ag_client_response *response, ag_error *err)
{
    enum { MAX_QUOTED = 600 };
    int status = response->status;
    if (status == 200)
        return true;
    bool is_text = ag_str_starts(ag_client_header(response, "Content-Type"), "text/plain");
    ag_str reason = is_text ? ag_str_cut(ag_str_trim(ag_buf_str(&response->body)), MAX_QUOTED) : AG_NO_STR;
    const char *hint = status == 401 && !client->token.ptr ? " Give a token with --token-file or AFTERGLOW_TOKEN."
                       : status / 100 == 3 ? ", a redirect, which is not followed: give the address that it leads to"
                                           : "";
    ag_code code = status == 400                  ? AG_BAD_REQUEST
                   : status == 404                ? AG_NOT_FOUND
                   : is_retryable(NULL, response) ? AG_UNAVAILABLE
                                                  : AG_IO;
    return ag_fail(err, code, "%.*s answered %d%s%.*s%s", AG_FMT(client->url), status, reason.len ? ": " : "",
                   AG_FMT(reason), hint);
}
