/* MCP on standard input and output. The main thread reads messages, and a pool answers them in any order. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/thread.h"
#include "catalog/listing/listing.h"
#include "cli/command.h"
#include "cli/options/common.h"
#include "cli/options/server.h"
#include "cli/server_client.h"
#include "server/core/page_url.h"
#include "server/core/scheduler.h"
#include "server/http/options.h"
#include "server/mcp/protocol.h"

enum { THREADS = 8, MAX_MESSAGES = 256, REPLY_CACHE_BYTES = 16 << 20 };

typedef struct {
    ag_catalog_options catalog;
    const char *public_url;
} settings;

static const ag_option option_rows[] = {
    {"public-url", AG_OPTION_TEXT, offsetof(settings, public_url), "URL", "http://localhost:18080",
     "where a server shows these directories, for the links in answers", .setting = "spark.afterglow.publicUrl"},
    {0},
};

typedef struct message message;

typedef struct {
    ag_api api;              /* It has no catalog if the messages go to a server. */
    ag_server_client server; /* Its URL is absent otherwise. */
    ag_str public_url;
    ag_pool *pool;

    pthread_mutex_t lock; /* It guards the list. */
    pthread_cond_t has_answered;
    AG_VEC(message *) unanswered;
    pthread_mutex_t output_lock;
} channel;

struct message {
    ag_request request; /* It comes first, so that the transport's callback can cast it to this struct. */
    channel *channel;
    ag_str id; /* This is JSON. It may be absent. */
    ag_mcp_exchange *exchange;
};

/* ---- answering ---- */

static void write_line(channel *self, ag_buf *line)
{
    ag_buf_add_char(line, '\n');
    pthread_mutex_lock(&self->output_lock);
    ag_write_all(STDOUT_FILENO, ag_buf_str(line)); /* A client that has stopped reading closes the input too. */
    pthread_mutex_unlock(&self->output_lock);
}

static void finish(message *done, bool has_reply)
{
    channel *self = done->channel;
    if (has_reply && done->request.json.out.len && !done->request.is_cancelled)
        write_line(self, &done->request.json.out);
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->unanswered.count; i++)
        if (self->unanswered.items[i] == done)
            self->unanswered.items[i] = self->unanswered.items[--self->unanswered.count];
    pthread_cond_signal(&self->has_answered);
    pthread_mutex_unlock(&self->lock);
    ag_request_free(&done->request);
    free(done);
}

static void answer_here(void *argument)
{
    message *asked = argument;
    ag_request_state state = ag_mcp_run(asked->exchange);
    if (state != AG_REQUEST_PARKED)
        finish(asked, state == AG_REQUEST_DONE);
}

static void wake(ag_request *request)
{
    ag_pool_submit(((message *)request)->channel->pool, answer_here, request);
}

/* A server has its summaries by the time anybody asks, but this process may have just begun. The answer says how many
 * it covers, so the wait can end well before a client gives up. */
static void await_summaries(ag_request *request)
{
    enum { MAX_WAIT = 20 * 1000, POLL_INTERVAL = 20 };
    ag_listing *listing = ag_catalog_listing(request->catalog);
    ag_pool_block_begin();
    for (int64_t end = ag_monotonic() + MAX_WAIT; ag_monotonic() < end && !request->is_cancelled;) {
        const ag_view *view = ag_listing_view(listing);
        ag_summary_progress progress = ag_catalog_summary_progress(request->catalog, view);
        ag_listing_release(listing, view);
        if (!progress.is_partial && progress.summarised + progress.failed >= progress.total)
            break;
        usleep(POLL_INTERVAL * 1000);
    }
    ag_pool_block_end();
}

/* A refusal that is not JSON-RPC, such as a 401, becomes an error that the client can show. */
static void ask_server(void *argument)
{
    message *asked = argument;
    ag_request *request = &asked->request;
    const ag_server_client *server = &asked->channel->server;
    json_object *sent = ag_json_parse(request->body);
    ag_mcp_labels labels = ag_mcp_labels_of(sent);
    const char *headers[] = {"Accept",
                             "application/json, text/event-stream",
                             AG_MCP_VERSION_HEADER,
                             labels.version.ptr,
                             AG_MCP_METHOD_HEADER,
                             labels.method.ptr,
                             AG_MCP_NAME_HEADER,
                             labels.name.ptr,
                             NULL};
    ag_server_call call = {AG_STR(AG_MCP_PATH), request->body, headers, .is_cancelled = &request->is_cancelled};
    ag_client_response response = {0};
    ag_error err = {0};
    json_object *reply =
        ag_server_send(server, &call, &response, &err) ? ag_json_parse_object(ag_buf_str(&response.body)) : NULL;
    if (ag_json_member_text(reply, "jsonrpc").ptr) {
        ag_buf_add_str(&request->json.out, ag_json_serialize(reply));
    } else if (asked->id.ptr && response.status != 202) {
        if (!err.code && ag_server_check_status(server, &response, &err))
            ag_fail(&err, AG_CORRUPT, "%.*s" AG_MCP_PATH " does not speak MCP", AG_FMT(server->url));
        request->json.compact = true;
        ag_mcp_print_error(&request->json, asked->id, AG_RPC_INTERNAL_ERROR, ag_str_of(err.message));
    }
    json_object_put(reply);
    json_object_put(sent);
    ag_client_response_free(&response);
    finish(asked, true);
}

/* ---- reading ---- */

static void cancel(channel *self, json_object *id)
{
    pthread_mutex_lock(&self->lock);
    AG_EACH (each, self->unanswered) {
        if (!id || !ag_str_eq((*each)->id, ag_json_serialize(id)))
            continue;
        if (self->api.scheduler)
            ag_request_cancel(&(*each)->request);
        else
            (*each)->request.is_cancelled = true;
    }
    pthread_mutex_unlock(&self->lock);
}

static void await_answers(channel *self, size_t unanswered)
{
    pthread_mutex_lock(&self->lock);
    while (self->unanswered.count > unanswered)
        pthread_cond_wait(&self->has_answered, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

static void start(channel *self, ag_str line, json_object *id)
{
    static const ag_transport transport = {.wake = wake};
    message *asked = AG_NEW(message);
    ag_request *request = &asked->request;
    ag_request_begin(request, &self->api, &transport, AG_POST, AG_STR(AG_MCP_PATH));
    request->body = ag_arena_str(&request->arena, line);
    request->caller.is_local = true;
    asked->channel = self;
    asked->id = id ? ag_arena_str(&request->arena, ag_json_serialize(id)) : AG_NO_STR;
    asked->exchange =
        ag_mcp_begin(request, (ag_mcp_setting){self->public_url, AG_VERSION, .await_summaries = await_summaries});
    await_answers(self, MAX_MESSAGES - 1);
    pthread_mutex_lock(&self->lock);
    AG_PUSH(self->unanswered, asked);
    pthread_mutex_unlock(&self->lock);
    ag_pool_submit(self->pool, self->api.catalog ? answer_here : ask_server, asked);
}

static void take_line(channel *self, ag_str line)
{
    if (line.len > AG_MAX_BODY_BYTES) {
        ag_json refusal = {.compact = true};
        ag_mcp_print_error(&refusal, AG_NO_STR, AG_RPC_INVALID_REQUEST, AG_STR("The message is longer than 64 KiB."));
        write_line(self, &refusal.out);
        ag_buf_free(&refusal.out);
        return;
    }
    json_object *parsed = ag_json_parse(line);
    if (ag_str_is(ag_json_member_text(parsed, "method"), "notifications/cancelled"))
        cancel(self, json_object_object_get(json_object_object_get(parsed, "params"), "requestId"));
    else if (ag_str_trim(line).len)
        start(self, line, json_object_object_get(parsed, "id"));
    json_object_put(parsed);
}

/* What has been asked by the end of the input is still answered, so that a script can pipe its messages in. */
static void converse(channel *self)
{
    ag_buf line = {0};
    for (int c = 0; c != EOF;) {
        for (line.len = 0; (c = getchar()) != EOF && c != '\n';)
            if (line.len <= AG_MAX_BODY_BYTES)
                ag_buf_add_char(&line, (char)c);
        take_line(self, ag_buf_str(&line));
    }
    ag_buf_free(&line);
    await_answers(self, 0);
}

/* ---- the command ---- */

static bool open_catalog(channel *self, settings *options, ag_words directories, ag_error *err)
{
    options->catalog.log_directories = (ag_paths){directories.items, directories.count};
    options->catalog.summarises = true;
    if (!ag_server_url_parse(ag_str_of(options->public_url), "--public-url", &self->public_url, err) ||
        !(self->api.catalog = ag_catalog_open(&options->catalog, err)))
        return false;
    self->api.scheduler = ag_scheduler_new((ag_scheduler_options){THREADS, THREADS, REPLY_CACHE_BYTES});
    return true;
}

static bool mcp(void *given, ag_words directories, ag_error *err)
{
    channel self = {ag_common.api, .lock = PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                    .output_lock = PTHREAD_MUTEX_INITIALIZER};
    ag_arena arena = {0};
    ag_str url = ag_str_of(ag_asked_server.url);
    ag_log_set_level(AG_WARNING);
    signal(SIGPIPE, SIG_IGN);
    bool is_ready = url.ptr ? ag_server_url_parse(url, "--server", &url, err) &&
                                  ag_server_client_init(&self.server, url, &arena, err)
                            : open_catalog(&self, given, directories, err);
    self.pool = is_ready ? ag_pool_new((ag_pool_options){"request", THREADS}, err) : NULL;
    is_ready = self.pool;
    if (is_ready)
        converse(&self);
    if (self.api.catalog) {
        ag_catalog_finish_publishing(self.api.catalog);
        ag_remote_interrupt();
        ag_catalog_stop(self.api.catalog);
    }
    ag_pool_free(self.pool);
    ag_catalog_close(self.api.catalog);
    if (self.api.scheduler)
        ag_scheduler_free(self.api.scheduler);
    free(self.unanswered.items);
    ag_arena_free(&arena);
    return is_ready;
}

const ag_command ag_mcp_command = {
    .name = "mcp",
    .operands = "DIR...",
    .summary = "Gives an AI agent read-only tools, by the Model Context Protocol on standard input and output.\n\n"
               "With --server in place of the directories, it passes each message on to that server's /mcp.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .takes_server = true,
    .settings_size = sizeof(settings),
    .groups = {{option_rows},
               {ag_catalog_option_rows, offsetof(settings, catalog)},
               {ag_building_option_rows, offsetof(settings, catalog)}},
    .run = mcp,
};
