#include "cli/single_log.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "cli/options/common.h"
#include "cli/options/server.h"
#include "cli/scratch.h"
#include "schemas/reading.h"
#include "server/core/page_url.h"
#include "server/core/router.h"

/* ---- a run on a server ---- */

/* With --server, a path must show that it is one. */
bool ag_single_log_is_remote(const ag_single_log *log)
{
    ag_str given = ag_str_of(log->path);
    bool is_path = ag_str_starts(given, "/") || ag_str_starts(given, "./") || ag_str_starts(given, "../") ||
                   ag_str_find(given, AG_STR("://"));
    return ag_is_http_url(given) || (ag_asked_server.url && !is_path);
}

static bool locate_run(ag_single_log *log, ag_error *err)
{
    ag_str given = ag_str_of(log->path), url;
    if (ag_is_http_url(given))
        return ag_page_url_parse(given, &url, &log->app_id, &log->attempt_id, &log->arena, err) &&
               ag_server_client_init(&log->server, url, &log->arena, err);
    ag_str_split(&given, '/', &log->app_id);
    log->attempt_id = given.len ? given : AG_NO_STR;
    return (log->app_id.len || ag_fail(err, AG_BAD_REQUEST, "the application's id is empty")) &&
           ag_server_url_parse(ag_str_of(ag_asked_server.url), "--server", &url, err) &&
           ag_server_client_init(&log->server, url, &log->arena, err);
}

/* Finds the attempt that was named, or else the newest, and whether it has ended. */
static bool look_up_run(ag_single_log *log, ag_str named, bool *has_ended, ag_error *err)
{
    ag_str target = ag_application_url(log->app_id, AG_NO_STR, "", &log->arena);
    ag_application_info app;
    if (!ag_single_log_read(log, ag_str_head(target, target.len - 1), &ag_application_info_type, &app, &log->arena,
                            err))
        return false;
    AG_EACH (attempt, app.attempts)
        if (!named.ptr || ag_str_eq(named, attempt->attempt_id)) {
            log->attempt_id = attempt->attempt_id;
            *has_ended = attempt->completed;
            return true;
        }
    return ag_fail(err, AG_NOT_FOUND, "%.*s lists no attempt %.*s of %.*s", AG_FMT(log->server.url), AG_FMT(named),
                   AG_FMT(log->app_id));
}

/* A run that is listed but has not ended when the time is up is taken as it is. */
static bool await_run(ag_single_log *log, int64_t deadline, ag_error *err)
{
    enum { FIRST_PAUSE = 50, MAX_PAUSE = 2000 };
    ag_str named = log->attempt_id;
    for (int64_t pause = FIRST_PAUSE;; pause = AG_MIN(2 * pause, MAX_PAUSE)) {
        bool has_ended = false;
        err->code = AG_OK;
        bool is_listed = look_up_run(log, named, &has_ended, err);
        int64_t left = deadline - ag_monotonic();
        if (has_ended || left <= 0 || (!is_listed && err->code != AG_NOT_FOUND && err->code != AG_UNAVAILABLE))
            return is_listed;
        ag_connections_pause(AG_MIN(pause, left));
    }
}

static bool write_to_file(void *fd, const ag_answer_form *form, ag_buf *part, ag_error *err)
{
    (void)form;
    return ag_write_all(*(int *)fd, ag_buf_str(part)) || ag_fail_errno(err, "cannot keep the downloaded log");
}

/* Makes the run a local log. */
static bool download(ag_single_log *log, const char *path, ag_error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return ag_fail_errno(err, "cannot write %s", path);
    ag_str target = ag_application_url(log->app_id, log->attempt_id, "logs", &log->arena);
    bool is_whole = ag_ask_server(&log->server, target, (ag_answer_sink){write_to_file, &fd}, err);
    close(fd);
    log->server = (ag_server_client){0};
    log->app_id = log->attempt_id = AG_NO_STR;
    return is_whole;
}

/* ---- any log ---- */

static bool open_locally(ag_single_log *log, const char *store, ag_error *err)
{
    ag_catalog_options options = {.single_log = log->path, .store_directory = store};
    if (log->server.url.ptr) {
        options.single_log = ag_arena_printf(&log->arena, "%s.zip", store).ptr;
        if (!download(log, options.single_log, err))
            return false;
    }
    log->api.catalog = ag_catalog_open(&options, err);
    if (log->api.catalog)
        ag_catalog_newest(log->api.catalog, &log->arena, &log->app_id, &log->attempt_id);
    return log->api.catalog;
}

bool ag_single_logs_open(ag_single_log *logs, size_t count, ag_error *err)
{
    ag_log_set_level(AG_WARNING);
    bool has_server = false, are_on_one_server = true;
    for (size_t i = 0; i < count; i++) {
        logs[i].api = ag_common.api;
        if (ag_single_log_is_remote(&logs[i]) && !locate_run(&logs[i], err))
            return false;
        has_server |= logs[i].server.url.len > 0;
        are_on_one_server &= logs[i].server.url.len && ag_str_eq(logs[i].server.url, logs[0].server.url);
    }
    if (!has_server && (ag_asked_server.url || ag_asked_server.wait))
        return ag_fail(err, AG_BAD_REQUEST, "--server and --wait are for a run on a server, and %s is a path",
                       logs[count - 1].path);
    char *scratch = are_on_one_server ? NULL : ag_scratch_directory(err);
    bool opened = are_on_one_server || scratch;
    int64_t deadline = ag_monotonic() + AG_MIN(ag_asked_server.wait, INT64_MAX / 2);
    for (size_t i = 0; opened && i < count; i++) {
        ag_single_log *log = &logs[i];
        opened = (!log->server.url.ptr || await_run(log, deadline, err)) &&
                 (!scratch || open_locally(log, ag_arena_printf(&log->arena, "%s/%zu", scratch, i).ptr, err));
    }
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

static bool ask(const ag_single_log *log, ag_str target, ag_answer_sink sink, ag_error *err)
{
    return log->server.url.ptr ? ag_ask_server(&log->server, target, sink, err) : ag_ask(&log->api, target, sink, err);
}

bool ag_single_log_print(const ag_single_log *log, ag_str target, ag_error *err)
{
    return ask(log, target, ag_standard_output, err);
}

bool ag_single_log_fetch(const ag_single_log *log, ag_str target, ag_buf *answer, ag_error *err)
{
    return ask(log, target, ag_buffer_sink(answer), err);
}

bool ag_single_log_read(const ag_single_log *log, ag_str target, const ag_type *type, void *record, ag_arena *arena,
                        ag_error *err)
{
    ag_buf answer = {0};
    bool is_read = ag_single_log_fetch(log, target, &answer, err) &&
                   (ag_record_read(type, record, ag_buf_str(&answer), arena) ||
                    ag_fail(err, AG_CORRUPT, "cannot read the answer of %.*s: is it afterglow " AG_VERSION "?",
                            AG_FMT(log->server.url)));
    ag_buf_free(&answer);
    return is_read;
}
