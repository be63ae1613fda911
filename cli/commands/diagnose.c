#include "cli/command.h"
#include "cli/single_log.h"

typedef struct {
    bool json;
} settings;

static const ag_option rows[] = {
    {"json", AG_OPTION_FLAG, offsetof(settings, json), NULL, NULL, "print the answer of the diagnosis route"},
    {0},
};

static bool diagnose(void *given, ag_words operands, ag_error *err)
{
    const char *route = ((const settings *)given)->json ? "diagnosis" : "diagnosis/text";
    ag_single_log log = {operands.items[0]};
    ag_buf target = {0};
    bool printed = ag_single_logs_open(&log, 1, err) && ag_single_log_target(&log, route, &target, err) &&
                   ag_print_answer(&log.api, ag_buf_str(&target), err);
    ag_buf_free(&target);
    ag_single_log_close(&log);
    return printed;
}

const ag_command ag_diagnose_command = {
    .name = "diagnose",
    .operands = "LOG",
    .summary = "Says why an application failed or was slow, in text that can be pasted into a ticket.\n\n"
               "LOG is a file, a rolling directory or a zip. The status is 0 however the application ended.",
    .min_operands = 1,
    .max_operands = 1,
    .settings_size = sizeof(settings),
    .groups = {{rows, 0}},
    .run = diagnose,
};
