#include "catalog/fleet/gate.h"
#include "cli/command.h"
#include "cli/single_log.h"
#include "server/core/router.h"

typedef struct {
    bool json, sets_status;
} settings;

static const ag_option option_rows[] = {
    {"json", AG_OPTION_FLAG, offsetof(settings, json), NULL, NULL, "print the answer of the diagnosis route"},
    {"exit-status", AG_OPTION_FLAG, offsetof(settings, sets_status), NULL, NULL,
     "exit with 3 if the run failed or was abandoned, and with 1 if it has not ended"},
    {0},
};

#define JUDGED_RUN_FIELDS(X) X(outcome, "outcome", outcome, 0)
AG_DECLARE(judged_run, JUDGED_RUN_FIELDS);
AG_DEFINE(judged_run, NULL, JUDGED_RUN_FIELDS);

static bool print_route(const ag_single_log *log, const char *route, ag_error *err)
{
    ag_buf target = {0};
    bool printed = ag_single_log_target(log, route, &target, err) && ag_single_log_print(log, ag_buf_str(&target), err);
    ag_buf_free(&target);
    return printed;
}

static bool set_status(ag_single_log *log, ag_error *err)
{
    ag_judged_run run;
    ag_str target = ag_application_url(log->app_id, log->attempt_id, "diagnosis", &log->arena);
    if (!ag_single_log_read(log, target, &ag_judged_run_type, &run, &log->arena, err))
        return false;
    ag_gate_result result = ag_result_of_outcome(run.outcome);
    if (result == AG_GATE_BROKEN)
        ag_exit_status = AG_EXIT_CHECK_FAILED;
    return result != AG_GATE_UNDECIDED ||
           ag_fail(err, AG_UNAVAILABLE, "the run has not ended, as far as its log shows");
}

static bool diagnose(void *given, ag_words operands, ag_error *err)
{
    const settings *options = given;
    ag_single_log log = {operands.items[0]};
    bool is_done = ag_single_logs_open(&log, 1, err) &&
                   print_route(&log, options->json ? "diagnosis" : "diagnosis/text", err) &&
                   (!options->sets_status || set_status(&log, err));
    ag_single_log_close(&log);
    return is_done;
}

static bool report(void *given, ag_words operands, ag_error *err)
{
    (void)given;
    ag_single_log log = {operands.items[0]};
    bool printed = ag_single_logs_open(&log, 1, err) && print_route(&log, "report", err);
    ag_single_log_close(&log);
    return printed;
}

const ag_command ag_diagnose_command = {
    .name = "diagnose",
    .operands = "LOG",
    .summary = "Says why an application failed or was slow, in text that can be pasted into a ticket.\n\n" AG_LOG_HELP
               "\nWithout --exit-status, the status is 0 however the application ended.",
    .min_operands = 1,
    .max_operands = 1,
    .takes_logs = true,
    .settings_size = sizeof(settings),
    .groups = {{option_rows}},
    .run = diagnose,
};

const ag_command ag_report_command = {
    .name = "report",
    .operands = "LOG",
    .summary =
        "Prints one HTML file about an application, which has no secrets and needs no server.\n\n"
        "It has the diagnosis, the tables, the costliest stages and the plans of the longest queries.\n" AG_LOG_HELP,
    .min_operands = 1,
    .max_operands = 1,
    .takes_logs = true,
    .run = report,
};
