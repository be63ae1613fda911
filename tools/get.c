#include "server/api/router.h"
#include "tools/command.h"
#include "tools/single_log.h"

static bool is_route(ag_str target, size_t attempt_length)
{
    ag_request request = {0};
    ag_route_request(&request, target);
    ag_arena_free(&request.arena);
    return request.route && request.attempt_id.len == attempt_length; /* any unknown word would pass for an attempt */
}

static bool make_target(const ag_single_log *log, const char *given, ag_buf *target, ag_error *err)
{
    const char *route = given + (*given == '/');
    bool has_root = ag_str_starts(ag_str_of(route), "api/v1/");
    if (has_root || ag_str_starts(ag_str_of(route), "applications")) {
        ag_buf_printf(target, "%s/%s", has_root ? "" : AG_API_ROOT, route);
        return true;
    }
    if (!ag_single_log_target(log, route, target, err))
        return false;
    return is_route(ag_buf_str(target), log->attempt_id.len) ||
           ag_fail(err, AG_BAD_REQUEST, "an application has no route \"%s\"; " AG_API_ROOT "/openapi.yaml lists all",
                   given);
}

static bool get(void *no_settings, ag_words operands, ag_error *err)
{
    (void)no_settings;
    ag_single_log log = {operands.items[0]};
    ag_buf target = {0};
    bool printed = ag_single_logs_open(&log, 1, err) && make_target(&log, operands.items[1], &target, err) &&
                   ag_print_answer(&log.api, ag_buf_str(&target), err);
    ag_buf_free(&target);
    ag_single_log_close(&log);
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
