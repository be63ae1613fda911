#include "tools/single_log.h"

#include <semaphore.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "server/api/route.h"
#include "server/api/url.h"
#include "tools/common_options.h"
#include "tools/scratch.h"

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
    ag_log_threshold(AG_WARNING);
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

typedef struct {
    ag_exchange exchange; /* first, so that its callbacks find the rest */
    sem_t woken;
    ag_error *err;
} printer;

static bool print_part(ag_exchange *exchange, ag_buf *part)
{
    ag_error *err = ((printer *)exchange)->err;
    if (exchange->head.download_name.ptr && isatty(STDOUT_FILENO))
        return ag_fail(err, AG_BAD_REQUEST, "the answer is a zip: redirect it to a file");
    if (!ag_write_all(exchange->head.status == 200 ? STDOUT_FILENO : STDERR_FILENO, ag_buf_str(part)))
        return ag_fail_errno(err, "cannot write the answer");
    part->len = 0;
    return true;
}

static void wake(ag_exchange *exchange)
{
    sem_post(&((printer *)exchange)->woken);
}

static bool print_exchange(printer *self, ag_str target)
{
    ag_exchange *exchange = &self->exchange;
    ag_exchange_begin(exchange, target);
    while (ag_exchange_run(exchange) == AG_EXCHANGE_PARKED)
        while (sem_wait(&self->woken))
            continue;
    if (exchange->is_unwanted)
        return false;
    if (exchange->request.err.code) {
        *self->err = exchange->request.err;
        return false;
    }
    ag_buf *rest = &exchange->request.json.out;
    if (exchange->request.route->reply)
        ag_buf_add_char(rest, '\n');
    return print_part(exchange, rest) &&
           (exchange->head.status == 200 || ag_fail(self->err, AG_IO, "the status is %d", exchange->head.status));
}

bool ag_print_answer(const ag_api *api, ag_str target, ag_error *err)
{
    printer self = {{api, print_part, wake}, .err = err};
    sem_init(&self.woken, 0, 0);
    bool printed = print_exchange(&self, target);
    ag_exchange_free(&self.exchange);
    sem_destroy(&self.woken);
    return printed;
}
