#include "cli/command.h"
#include "cli/single_log.h"
#include "server/core/router.h"

static bool get(void *no_settings, ag_words operands, ag_error *err)
{
    (void)no_settings;
    ag_single_log log = {operands.items[0]};
    ag_buf target = {0};
    bool printed = ag_single_logs_open(&log, 1, err) && ag_single_log_route(&log, operands.items[1], &target, err) &&
                   ag_single_log_print(&log, ag_buf_str(&target), err);
    ag_buf_free(&target);
    ag_single_log_close(&log);
    return printed;
}

const ag_command ag_get_command = {
    .name = "get",
    .operands = "LOG ROUTE",
    .summary =
        "Prints one resource of one event log.\n\n" AG_LOG_HELP "\n"
        "ROUTE is relative to the log's application, such as jobs or 'stages/3/0/taskList?length=5', unless it begins\n"
        "with applications or " AG_API_ROOT "/.",
    .min_operands = 2,
    .max_operands = 2,
    .takes_logs = true,
    .run = get,
};
