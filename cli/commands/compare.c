#include "insight/compare/compare.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "base/url.h"
#include "cli/command.h"
#include "cli/commands/compare_text.h"
#include "cli/commands/gate_text.h"
#include "cli/history.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "redact/records.h"
#include "server/core/page_url.h"
#include "server/core/router.h"

typedef struct {
    ag_history_options history;
    bool unchanged, json, allows_first_run;
    int64_t limit, runs;
    ag_words budgets;
    const char *baseline, *markdown, *junit;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"limit", AG_OPTION_NUMBER, AT(limit), "N", "10", "queries or stages in each list"},
    {"unchanged", AG_OPTION_FLAG, AT(unchanged), NULL, NULL, "also list the pairs that have not changed"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print the answer of /api/v1/compare, or of the gate route"},
    {"fail-if", AG_OPTION_TEXTS, AT(budgets), "BUDGET", NULL,
     "such as 'duration>30%', 'cost>+2', 'spill>10G' or new:dataSkew; may repeat"},
    {"baseline", AG_OPTION_TEXT, AT(baseline), "WHICH", NULL, "for a gate: median, last, or a log to pin (median)"},
    {"baseline-runs", AG_OPTION_NUMBER, AT(runs), "N", AG_DEFAULT_BASELINE_RUNS, "good runs in the median",
     AG_MAX_BASELINE_RUNS, 1},
    {"allow-first-run", AG_OPTION_FLAG, AT(allows_first_run), NULL, NULL,
     "skip the relative budgets if there is no baseline"},
    {"markdown", AG_OPTION_TEXT, AT(markdown), "FILE", NULL, "write the gate as Markdown; - is standard output"},
    {"junit", AG_OPTION_TEXT, AT(junit), "FILE", NULL, "write the gate as JUnit XML; - is standard output"},
    {0},
};

typedef struct {
    const settings *options;
    bool is_gate;
    ag_gate_options gate;
    ag_single_log logs[2];
    size_t log_count; /* The last one is the run in question. */
    ag_arena arena;
} task;

static const ag_single_log *later_log(const task *t)
{
    return &t->logs[t->log_count - 1];
}

/* ---- showing the answer ---- */

static bool is_standard_output(const char *path)
{
    return path && !strcmp(path, "-");
}

static bool write_report(task *t, const ag_gate *gate, const char *option, const char *path,
                         __typeof__(ag_gate_junit) *format, ag_error *err)
{
    if (!path)
        return true;
    const ag_single_log *log = later_log(t);
    int fd = is_standard_output(path) ? dup(STDOUT_FILENO) : ag_output_file_open(path, option, log->path, err);
    if (fd < 0)
        return err->code ? false : ag_fail_errno(err, "cannot write the output");
    ag_str server = log->server.url;
    ag_buf text = {0};
    format(gate, t->gate.comparison.limit,
           server.ptr ? ag_page_url(server, log->app_id, log->attempt_id, "", &t->arena) : AG_NO_STR, &t->arena, &text);
    bool is_written = ag_write_all(fd, ag_buf_str(&text)) || ag_fail_errno(err, "cannot write %s", path);
    close(fd);
    ag_buf_free(&text);
    return is_written;
}

static bool show_gate(task *t, const ag_gate *found, ag_error *err)
{
    const settings *options = t->options;
    const ag_gate *gate = ag_masked_copy(&ag_gate_type, found, &t->arena);
    if (options->json)
        ag_print_json(&ag_gate_type, gate, false);
    else if (!is_standard_output(options->markdown) && !is_standard_output(options->junit))
        ag_print_gate(gate, t->gate.comparison.limit, &t->arena);
    if (!write_report(t, gate, "--markdown", options->markdown, ag_gate_markdown, err) ||
        !write_report(t, gate, "--junit", options->junit, ag_gate_junit, err))
        return false;
    if (!t->gate.budgets.count)
        return true;
    if (gate->result == AG_GATE_BROKEN)
        ag_exit_status = AG_EXIT_CHECK_FAILED;
    AG_EACH (check, gate->checks)
        if (gate->result == AG_GATE_UNDECIDED && check->result == AG_GATE_UNDECIDED)
            return ag_fail(err, AG_NOT_FOUND, "cannot judge %.*s. %.*s%s", AG_FMT(check->budget),
                           AG_FMT(check->statement),
                           check->value || gate->baseline.runs.count || check == gate->checks.items
                               ? ""
                               : " See --in, --baseline and --allow-first-run.");
    return true;
}

static bool show_comparison(task *t, const ag_comparison *comparison)
{
    if (t->options->json)
        ag_print_json(&ag_comparison_type, comparison, false);
    else
        ag_print_comparison(comparison, t->gate.comparison.limit, &t->arena);
    return true;
}

/* ---- on a server ---- */

static ag_str query_for_server(task *t, ag_buf *query)
{
    const settings *options = t->options;
    ag_buf_printf(query, "%s?limit=%" PRId64 "&unchanged=%s", t->is_gate ? "gate" : AG_API_ROOT "/compare",
                  options->limit, options->unchanged ? "true" : "false");
    if (t->log_count > 1) {
        ag_url_add_param(query, "before", t->logs[0].app_id);
        ag_url_add_param(query, "beforeAttempt", t->logs[0].attempt_id);
    }
    const ag_single_log *later = later_log(t);
    if (!t->is_gate) {
        ag_url_add_param(query, "after", later->app_id);
        ag_url_add_param(query, "afterAttempt", later->attempt_id);
        return ag_buf_str(query);
    }
    AG_EACH (budget, t->gate.budgets)
        ag_url_add_param(query, "failIf", budget->text);
    ag_buf_printf(query, "&baseline=%s&runs=%" PRId64 "&allowFirstRun=%s%c", ag_baseline_kind_type.names[t->gate.kind],
                  options->runs, options->allows_first_run ? "true" : "false", '\0');
    return ag_application_url(later->app_id, later->attempt_id, query->data, &t->arena);
}

static bool compare_on_server(task *t, ag_error *err)
{
    ag_buf query = {0};
    ag_str target = query_for_server(t, &query);
    ag_gate gate;
    ag_comparison comparison;
    bool is_read = t->is_gate
                       ? ag_single_log_read(later_log(t), target, &ag_gate_type, &gate, &t->arena, err)
                       : ag_single_log_read(later_log(t), target, &ag_comparison_type, &comparison, &t->arena, err);
    ag_buf_free(&query);
    return is_read && (t->is_gate ? show_gate(t, &gate, err) : show_comparison(t, &comparison));
}

/* ---- here ---- */

typedef struct {
    ag_local_run before, after;
    ag_local_history history;
} local_runs;

static bool were_read(const local_runs *runs, ag_error *err)
{
    const ag_error *failure = runs->before.reader.err.code ? &runs->before.reader.err : &runs->after.reader.err;
    if (failure->code)
        *err = *failure;
    return !failure->code && ag_local_history_check(&runs->history, err);
}

static bool compare_open_runs(task *t, local_runs *runs, ag_error *err)
{
    ag_opened_run *before = &runs->before.opened, *after = &runs->after.opened;
    const ag_history *history = &runs->history.history;
    if (t->is_gate) {
        ag_gate gate = t->log_count > 1 ? ag_gate_against_run(before, after, &t->gate)
                                        : ag_gate_against_history(history, after, &t->gate);
        return were_read(runs, err) && show_gate(t, &gate, err);
    }
    bool has_both = t->log_count > 1 || ag_find_baseline(history, after->log, &before->side, &after->side, err);
    if (!were_read(runs, err) || !has_both)
        return false;
    ag_comparison comparison = ag_compare_runs(&before->side, &after->side, t->gate.comparison);
    return were_read(runs, err) && show_comparison(t, &comparison);
}

static bool compare_here(task *t, ag_error *err)
{
    local_runs runs = {0};
    bool is_compared =
        (t->log_count == 1 || ag_local_run_open(&runs.before, t->logs, &t->arena, err)) &&
        ag_local_run_open(&runs.after, later_log(t), &t->arena, err) &&
        (t->log_count > 1 || ag_local_history_open(&runs.history, &runs.after, &t->options->history, err)) &&
        compare_open_runs(t, &runs, err);
    ag_local_history_close(&runs.history);
    ag_local_run_close(&runs.before);
    ag_local_run_close(&runs.after);
    return is_compared;
}

/* ---- the command ---- */

static bool plan_task(task *t, ag_words operands, ag_error *err)
{
    const settings *options = t->options;
    ag_str baseline = ag_str_or(ag_str_of(options->baseline), AG_STR("median"));
    bool pins = !ag_str_is(baseline, "median") && !ag_str_is(baseline, "last");
    if (options->baseline && operands.count > 1)
        return ag_fail(err, AG_BAD_REQUEST, "--baseline is for a single log: BEFORE is a pinned baseline already");
    if (is_standard_output(options->markdown) + is_standard_output(options->junit) + options->json > 1)
        return ag_fail(err, AG_BAD_REQUEST, "only one of --json, --markdown and --junit can go to standard output");
    if (pins)
        t->logs[t->log_count++].path = options->baseline;
    AG_EACH (operand, operands)
        t->logs[t->log_count++].path = *operand;
    t->is_gate = options->budgets.count || options->baseline || options->markdown || options->junit;
    t->gate = (ag_gate_options){.kind = t->log_count > 1              ? AG_BASELINE_PINNED
                                        : ag_str_is(baseline, "last") ? AG_BASELINE_LAST
                                                                      : AG_BASELINE_MEDIAN,
                                .runs = (size_t)options->runs,
                                .allows_first_run = options->allows_first_run,
                                .comparison = {(size_t)options->limit, options->unchanged}};
    AG_EACH (text, options->budgets)
        if (!ag_budgets_parse(ag_str_of(*text), &t->gate.budgets, &t->arena, err))
            return false;
    bool has_history_options = options->history.directories.count || options->history.recursive;
    return !has_history_options || (t->log_count == 1 && !ag_single_log_is_remote(t->logs)) ||
           ag_fail(err, AG_BAD_REQUEST, "--in and --recursive are for a single log that is on no server");
}

static bool compare(void *given, ag_words operands, ag_error *err)
{
    task t = {given};
    bool is_compared = plan_task(&t, operands, err) && ag_single_logs_open(t.logs, t.log_count, err) &&
                       (t.logs[0].server.url.ptr ? compare_on_server(&t, err) : compare_here(&t, err));
    for (size_t i = 0; i < t.log_count; i++)
        ag_single_log_close(&t.logs[i]);
    ag_arena_free(&t.arena);
    return is_compared;
}

const ag_command ag_compare_command = {
    .name = "compare",
    .operands = "[BEFORE] AFTER",
    .summary =
        "Says what changed from one event log to another: arguments, settings, versions, queries and "
        "stages.\n\n" AG_LOG_HELP "\n"
        "A single log is compared with the last good run of its job. With --fail-if it is a gate: the status is\n"
        "3 if the run failed or broke a budget, and 1 if the logs cannot tell.",
    .min_operands = 1,
    .max_operands = 2,
    .takes_logs = true,
    .settings_size = sizeof(settings),
    .groups = {{ag_history_option_rows, AT(history)}, {rows}},
    .run = compare,
};
