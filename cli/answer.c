#include "cli/answer.h"

#include <semaphore.h>
#include <unistd.h>

#include "base/files.h"
#include "server/export/export.h"

/* ---- sinks ---- */

/* Unlike JSON, CSV has no escapes, so a log's text could steer the terminal. */
static void make_lines_printable(ag_buf *part)
{
    ag_buf printable = {0};
    for (ag_str rest = ag_buf_str(part), line; ag_str_split(&rest, '\n', &line);) {
        ag_buf_add_printable(&printable, ag_str_head(line, line.len - ag_str_ends(line, "\r")));
        ag_buf_add(&printable, "\n", rest.ptr ? 1 : 0);
    }
    ag_buf_free(part);
    *part = printable;
}

static bool prepare_for_terminal(ag_str media_type, ag_buf *part, ag_error *err)
{
    if (ag_str_is(media_type, "application/octet-stream"))
        return ag_fail(err, AG_BAD_REQUEST, "the answer is a zip: redirect it to a file");
    if (ag_str_is(media_type, ag_writer_of(AG_AS_ARROW)->media_type))
        return ag_fail(err, AG_BAD_REQUEST, "Arrow is binary: redirect it to a file, or ask for csv or ndjson");
    if (ag_str_is(media_type, ag_writer_of(AG_AS_CSV)->media_type))
        make_lines_printable(part);
    return true;
}

static bool print_part(void *no_context, const ag_answer_form *form, ag_buf *part, ag_error *err)
{
    (void)no_context;
    if (form->is_last && ag_str_is(form->media_type, AG_JSON_MEDIA_TYPE))
        ag_buf_add_char(part, '\n');
    if (isatty(STDOUT_FILENO) && !prepare_for_terminal(form->media_type, part, err))
        return false;
    return ag_write_all(form->is_refusal ? STDERR_FILENO : STDOUT_FILENO, ag_buf_str(part)) ||
           ag_fail_errno(err, "cannot write the answer");
}

const ag_answer_sink ag_standard_output = {print_part};

static bool keep_part(void *buffer, const ag_answer_form *form, ag_buf *part, ag_error *err)
{
    enum { MAX_ANSWER = 256 << 20 };
    (void)form;
    ag_buf_add_str(buffer, ag_buf_str(part));
    return ((ag_buf *)buffer)->len <= MAX_ANSWER ||
           ag_fail(err, AG_NO_SPACE, "the answer is longer than %d MiB", MAX_ANSWER >> 20);
}

ag_answer_sink ag_buffer_sink(ag_buf *buffer)
{
    return (ag_answer_sink){keep_part, buffer};
}

/* ---- from this process ---- */

typedef struct {
    ag_request request; /* It comes first, so that the transport's callbacks can cast it to this struct. */
    sem_t woken;
    ag_answer_sink sink;
    ag_error *err;
} local_call;

static bool pass_on(local_call *call, ag_buf *part, bool is_last)
{
    ag_answer_form form = {ag_str_of(call->request.media_type), call->request.status != 200, is_last};
    bool is_taken = call->sink.take(call->sink.context, &form, part, call->err);
    part->len = 0;
    return is_taken;
}

static bool send_part(ag_request *request, ag_buf *part)
{
    return pass_on((local_call *)request, part, false);
}

static void wake(ag_request *request)
{
    sem_post(&((local_call *)request)->woken);
}

static bool run_call(local_call *call)
{
    ag_request *request = &call->request;
    while (ag_request_run(request) == AG_REQUEST_PARKED)
        while (sem_wait(&call->woken))
            continue;
    if (request->is_unwanted)
        return false;
    if (request->err.code) {
        *call->err = request->err;
        return false;
    }
    return pass_on(call, &request->json.out, true) &&
           (request->status == 200 || ag_fail(call->err, AG_IO, "the status is %d", request->status));
}

bool ag_ask(const ag_api *api, ag_str target, ag_answer_sink sink, ag_error *err)
{
    static const ag_transport transport = {send_part, wake};
    local_call call = {.sink = sink, .err = err};
    ag_request_begin(&call.request, api, &transport, AG_GET, target);
    call.request.caller.is_local = true;
    sem_init(&call.woken, 0, 0);
    bool is_taken = run_call(&call);
    ag_request_free(&call.request);
    sem_destroy(&call.woken);
    return is_taken;
}

/* ---- from a server ---- */

typedef struct {
    ag_answer_sink sink;
    ag_buf part;
} relay;

static bool relay_part(relay *self, const ag_client_response *response, ag_str bytes, bool is_last, ag_error *err)
{
    self->part.len = 0;
    ag_buf_add_str(&self->part, bytes);
    ag_answer_form form = {ag_client_header(response, "Content-Type"), .is_last = is_last};
    return self->sink.take(self->sink.context, &form, &self->part, err);
}

static bool relay_body(void *self, const ag_client_response *response, ag_str bytes, ag_error *err)
{
    return relay_part(self, response, bytes, false, err);
}

bool ag_ask_server(const ag_server_client *server, ag_str target, ag_answer_sink sink, ag_error *err)
{
    relay self = {sink};
    ag_client_response response = {0};
    bool is_taken = ag_server_send(server, &(ag_server_call){target, .sink = {relay_body, &self}}, &response, err) &&
                    ag_server_check_status(server, &response, err) &&
                    relay_part(&self, &response, AG_STR(""), true, err);
    ag_client_response_free(&response);
    ag_buf_free(&self.part);
    return is_taken;
}
