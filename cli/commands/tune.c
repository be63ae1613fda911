#include <stdio.h>

#include "catalog/fleet/forecast.h"
#include "cli/command.h"
#include "cli/history.h"
#include "cli/output.h"
#include "insight/core/settings.h"
#include "insight/text/tuning_text.h"

typedef struct {
    ag_history_options history;
    const char *goal, *deadline, *format;
    bool json;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"goal", AG_OPTION_TEXT, AT(goal), "GOAL", NULL, "cost, time or deadline (cost, unless --deadline is given)"},
    {"deadline", AG_OPTION_TEXT, AT(deadline), "DURATION", NULL, "how long the run may take, such as 30m"},
    {"format", AG_OPTION_TEXT, AT(format), "FORMAT", "text", "text, conf for --conf lines, properties or json"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print the answer of the tune route, as --format json does"},
    {0},
};

static int64_t value_named(const ag_type *choices, const char *name)
{
    for (size_t i = 0; name && i < choices->count; i++)
        if (ag_str_is_nocase(ag_str_of(name), choices->names[i]))
            return (int64_t)i;
    return AG_NONE;
}

static bool make_question(const settings *options, ag_tuning_question *question, ag_error *err)
{
    const double max_millis = 0x1p50;
    int64_t goal = value_named(&ag_goal_type, options->goal);
    if (options->goal && goal == AG_NONE)
        return ag_fail(err, AG_BAD_REQUEST, "--goal takes cost, time or deadline, not \"%s\"", options->goal);
    ag_str text = ag_str_of(options->deadline);
    question->deadline = text.ptr ? (int64_t)fmin(ag_parse_millis(text, 0), max_millis) : AG_NONE;
    if (!question->deadline || (text.len && !ag_is_letter(text.ptr[text.len - 1])))
        return ag_fail(err, AG_BAD_REQUEST, "--deadline takes a time above 0 with its unit, such as 30m, not \"%s\"",
                       text.ptr);
    return ag_choose_goal(goal, question, err);
}

static void print_tuning(const ag_tuning *tuning, int64_t style, ag_arena *arena)
{
    if (style == AG_NONE) {
        ag_print_json(&ag_tuning_type, tuning, false);
        return;
    }
    ag_buf text = {0};
    ag_print_tuning(tuning, (ag_tuning_style)style, arena, &text);
    fwrite(ag_buf_str(&text).ptr, 1, text.len, stdout);
    ag_buf_free(&text);
}

static bool tune_here(const settings *options, ag_single_log *log, ag_tuning_question question, int64_t style,
                      ag_error *err)
{
    ag_local_run run;
    ag_local_history history = {0};
    bool is_tuned =
        ag_local_run_open(&run, log, &log->arena, err) && ag_local_history_open(&history, &run, &options->history, err);
    if (is_tuned) {
        ag_tuning tuning =
            ag_tune_run(&(ag_forecast_subject){&history.history, run.opened.log, run.opened.side.app}, question);
        if (run.reader.err.code)
            *err = run.reader.err;
        is_tuned = !run.reader.err.code && ag_local_history_check(&history, err);
        if (is_tuned)
            print_tuning(&tuning, style, &log->arena);
    }
    ag_local_history_close(&history);
    ag_local_run_close(&run);
    return is_tuned;
}

static bool tune_on_server(ag_single_log *log, ag_tuning_question question, int64_t style, ag_error *err)
{
    ag_buf route = {0}, target = {0};
    ag_buf_printf(&route, "tune%s?goal=%s", style == AG_NONE ? "" : "/text", ag_goal_type.names[question.goal]);
    if (question.deadline != AG_NONE)
        ag_buf_printf(&route, "&deadline=%" PRId64, question.deadline);
    if (style != AG_NONE)
        ag_buf_printf(&route, "&style=%s", ag_tuning_style_type.names[style]);
    bool is_printed = ag_single_log_target(log, ag_arena_str(&log->arena, ag_buf_str(&route)).ptr, &target, err) &&
                      ag_single_log_print(log, ag_buf_str(&target), err);
    ag_buf_free(&route);
    ag_buf_free(&target);
    return is_printed;
}

static bool tune(void *given, ag_words operands, ag_error *err)
{
    const settings *options = given;
    ag_single_log log = {operands.items[0]};
    ag_tuning_question question = {0};
    int64_t style = value_named(&ag_tuning_style_type, options->format);
    if (style == AG_NONE && strcmp(options->format, "json") != 0)
        return ag_fail(err, AG_BAD_REQUEST, "--format takes text, conf, properties or json, not \"%s\"",
                       options->format);
    if (ag_single_log_is_remote(&log) && (options->history.directories.count || options->history.recursive))
        return ag_fail(err, AG_BAD_REQUEST, "--in and --recursive are for a log that is named by its path");
    style = options->json ? AG_NONE : style;
    bool is_tuned = make_question(options, &question, err) && ag_single_logs_open(&log, 1, err) &&
                    (log.server.url.ptr ? tune_on_server(&log, question, style, err)
                                        : tune_here(options, &log, question, style, err));
    ag_single_log_close(&log);
    return is_tuned;
}

const ag_command ag_tune_command = {
    .name = "tune",
    .operands = "LOG",
    .summary =
        "Proposes settings for an application's next run, with their reasons and the predicted time and cost.\n\n"
        "It also goes by the job's earlier runs, and proposes nothing for a healthy one.\n" AG_LOG_HELP,
    .min_operands = 1,
    .max_operands = 1,
    .takes_logs = true,
    .settings_size = sizeof(settings),
    .groups = {{rows}, {ag_history_option_rows, AT(history)}},
    .run = tune,
};
