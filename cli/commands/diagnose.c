#include "cli/command.h"
#include "cli/single_log.h"

typedef struct {
    bool json;
} settings;

static const ag_option rows[] = {
    {"json", AG_OPTION_FLAG, offsetof(settings, json), NULL, NULL, "print the answer of the diagnosis route"},
    {0},
};

static bool print_route(const char *path, const char *route, ag_error *err)
{
    ag_single_log log = {path};
    ag_buf target = {0};
    bool printed = ag_single_logs_open(&log, 1, err) && ag_single_log_target(&log, route, &target, err) &&
                   ag_print_answer(&log.api, ag_buf_str(&target), err);
    ag_buf_free(&target);
    ag_single_log_close(&log);
    return printed;
}

static bool diagnose(void *given, ag_words operands, ag_error *err)
{
    return print_route(operands.items[0], ((const settings *)given)->json ? "diagnosis" : "diagnosis/text", err);
}

static bool report(void *given, ag_words operands, ag_error *err)
{
    (void)given;
    return print_route(operands.items[0], "report", err);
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

const ag_command ag_report_command = {
    .name = "report",
    .operands = "LOG",
    .summary = "Prints one HTML file about an application, which has no secrets and needs no server.\n\n"
               "It has the diagnosis, the tables, the costliest stages and the plans of the longest queries.",
    .min_operands = 1,
    .max_operands = 1,
    .run = report,
};
