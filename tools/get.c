#include <ctype.h>
#include <semaphore.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "server/api/exchange.h"
#include "server/api/router.h"
#include "tools/command.h"
#include "tools/common_options.h"
#include "tools/scratch.h"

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

static bool print_answer(printer *self, ag_str target)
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

static void add_segment(ag_buf *target, ag_str segment)
{
    if (!segment.ptr)
        return;
    ag_buf_add_char(target, '/');
    for (size_t i = 0; i < segment.len; i++) {
        unsigned char c = (unsigned char)segment.ptr[i];
        ag_buf_printf(target, isalnum(c) || c == '-' || c == '_' ? "%c" : "%%%02X", c);
    }
}

static bool is_route(ag_str target, size_t attempt_length)
{
    ag_request request = {0};
    ag_route_request(&request, target);
    ag_arena_free(&request.arena);
    return request.route && request.attempt_id.len == attempt_length; /* any unknown word would pass for an attempt */
}

static bool make_target(ag_catalog *catalog, ag_words operands, ag_buf *target, ag_error *err)
{
    const char *given = operands.items[1], *route = given + (*given == '/');
    bool has_root = ag_str_starts(ag_str_of(route), "api/v1/");
    if (has_root || ag_str_starts(ag_str_of(route), "applications")) {
        ag_buf_printf(target, "%s/%s", has_root ? "" : AG_API_ROOT, route);
        return true;
    }
    ag_arena arena = {0};
    ag_str app_id = AG_NO_STR, attempt_id = AG_NO_STR;
    bool is_listed = ag_catalog_newest(catalog, &arena, &app_id, &attempt_id);
    ag_buf_printf(target, AG_API_ROOT "/applications");
    add_segment(target, app_id);
    add_segment(target, attempt_id);
    ag_buf_printf(target, "/%s", route);
    ag_arena_free(&arena);
    if (!is_listed)
        return ag_fail(err, AG_NOT_FOUND, "%s is not a Spark event log", operands.items[0]);
    return is_route(ag_buf_str(target), attempt_id.len) ||
           ag_fail(err, AG_BAD_REQUEST, "an application has no route \"%s\"; " AG_API_ROOT "/openapi.yaml lists all",
                   given);
}

static bool get(void *no_settings, ag_words operands, ag_error *err)
{
    (void)no_settings;
    ag_log_threshold(AG_WARNING);
    char *store = ag_scratch_directory(err);
    ag_catalog_options options = {.single_log = operands.items[0], .store_directory = store};
    ag_api api = ag_common.api;
    api.catalog = store ? ag_catalog_open(&options, err) : NULL;
    printer self = {{&api, print_part, wake}, .err = err};
    sem_init(&self.woken, 0, 0);
    ag_buf target = {0};
    bool printed =
        api.catalog && make_target(api.catalog, operands, &target, err) && print_answer(&self, ag_buf_str(&target));
    ag_buf_free(&target);
    ag_catalog_close(api.catalog);
    ag_exchange_free(&self.exchange);
    sem_destroy(&self.woken);
    free(store);
    return printed;
}

const ag_command ag_get_command = {
    .name = "get",
    .operands = "LOG ROUTE",
    .summary =
        "Prints one resource of one event log, with no server.\n\n"
        "LOG is a file, a rolling directory or a zip. ROUTE is relative to the log's application, such as jobs or\n"
        "'stages/3/0/taskList?length=5', unless it begins with applications or " AG_API_ROOT "/.",
    .fewest_operands = 2,
    .most_operands = 2,
    .run = get,
};
