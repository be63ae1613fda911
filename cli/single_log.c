#include "cli/single_log.h"

#include <semaphore.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "cli/options/common.h"
#include "cli/scratch.h"
#include "server/core/router.h"
#include "server/export/export.h"

static bool open_log(ag_single_log *log, ag_str store, ag_error *err)
{
    ag_catalog_options options = {.single_log = log->path, .store_directory = store.ptr};
    log->api = ag_common.api;
    log->api.catalog = ag_catalog_open(&options, err);
    if (log->api.catalog)
        ag_catalog_newest(log->api.catalog, &log->arena, &log->app_id, &log->attempt_id);
    return log->api.catalog;
}

bool ag_single_logs_open(ag_single_log *logs, size_t count, ag_error *err)
{
    ag_log_set_level(AG_WARNING);
    char *scratch = ag_scratch_directory(err);
    bool opened = scratch;
    for (size_t i = 0; opened && i < count; i++)
        opened = open_log(&logs[i], ag_arena_printf(&logs[i].arena, "%s/%zu", scratch, i), err);
    free(scratch);
    return opened;
}

void ag_single_log_close(ag_single_log *log)
{
    ag_catalog_close(log->api.catalog);
    ag_arena_free(&log->arena);
}

bool ag_single_log_target(const ag_single_log *log, const char *route, ag_buf *target, ag_error *err)
{
    if (!log->app_id.ptr)
        return ag_fail(err, AG_NOT_FOUND, "%s is not a Spark event log", log->path);
    ag_arena arena = {0};
    ag_buf_add_str(target, ag_application_url(log->app_id, log->attempt_id, route, &arena));
    ag_arena_free(&arena);
    return true;
}

const ag_route *ag_single_log_route(const ag_single_log *log, const char *given, ag_buf *target, ag_error *err)
{
    const char *route = given + (*given == '/');
    bool has_root = ag_str_starts(ag_str_of(route), "api/v1/");
    bool is_relative = !has_root && !ag_str_starts(ag_str_of(route), "applications");
    if (!is_relative)
        ag_buf_printf(target, "%s/%s", has_root ? "" : AG_API_ROOT, route);
    else if (!ag_single_log_target(log, route, target, err))
        return NULL;
    ag_request request = {&log->api, .target = ag_buf_str(target)};
    ag_route_request(&request);
    ag_arena_free(&request.arena);
    /* Any unknown word would pass for an attempt. */
    if (request.route && (!is_relative || request.attempt_id.len == log->attempt_id.len))
        return request.route;
    if (is_relative)
        ag_fail(err, AG_BAD_REQUEST, "an application has no route \"%s\"; " AG_API_ROOT "/openapi.yaml lists all",
                given);
    else
        *err = request.err;
    return NULL;
}

typedef struct {
    ag_request request; /* It comes first, so that the transport's callbacks can cast it to this struct. */
    sem_t woken;
    ag_error *err;
} printer;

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

static bool prepare_for_terminal(const ag_request *request, ag_buf *part, ag_error *err)
{
    if (request->download_name.ptr)
        return ag_fail(err, AG_BAD_REQUEST, "the answer is a zip: redirect it to a file");
    if (request->media_type == ag_writer_of(AG_AS_ARROW)->media_type)
        return ag_fail(err, AG_BAD_REQUEST, "Arrow is binary: redirect it to a file, or ask for csv or ndjson");
    if (request->media_type == ag_writer_of(AG_AS_CSV)->media_type)
        make_lines_printable(part);
    return true;
}

static bool print_part(ag_request *request, ag_buf *part)
{
    ag_error *err = ((printer *)request)->err;
    if (isatty(STDOUT_FILENO) && !prepare_for_terminal(request, part, err))
        return false;
    if (!ag_write_all(request->status == 200 ? STDOUT_FILENO : STDERR_FILENO, ag_buf_str(part)))
        return ag_fail_errno(err, "cannot write the answer");
    part->len = 0;
    return true;
}

static void wake(ag_request *request)
{
    sem_post(&((printer *)request)->woken);
}

static bool print_reply(printer *self)
{
    ag_request *request = &self->request;
    while (ag_request_run(request) == AG_REQUEST_PARKED)
        while (sem_wait(&self->woken))
            continue;
    if (request->is_unwanted)
        return false;
    if (request->err.code) {
        *self->err = request->err;
        return false;
    }
    ag_buf *rest = &request->json.out;
    if (request->route->reply && !request->export)
        ag_buf_add_char(rest, '\n');
    return print_part(request, rest) &&
           (request->status == 200 || ag_fail(self->err, AG_IO, "the status is %d", request->status));
}

bool ag_print_answer(const ag_api *api, ag_str target, ag_error *err)
{
    static const ag_transport transport = {print_part, wake};
    printer self = {.err = err};
    ag_request_begin(&self.request, api, &transport, AG_GET, target);
    self.request.caller.is_local = true;
    sem_init(&self.woken, 0, 0);
    bool printed = print_reply(&self);
    ag_request_free(&self.request);
    sem_destroy(&self.woken);
    return printed;
}
