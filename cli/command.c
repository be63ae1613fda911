#include "cli/command.h"

#include <getopt.h>
#include <stdio.h>

#include "base/spelling.h"
#include "cli/options/common.h"
#include "cli/options/ignored_settings.h"
#include "cli/options/log_directories.h"
#include "cli/options/server.h"
#include "cli/options/spark_settings.h"
#include "source/remote.h"

enum { FIRST_OPTION = 256 }; /* getopt's codes for our rows, clear of all characters */

int ag_exit_status;

static void bind_group(ag_invocation *invocation, const ag_option *rows, char *group)
{
    for (const ag_option *row = rows; row && (row->name || row->setting); row++) {
        ag_bound_option option = {row, group + row->offset};
        AG_APPEND(invocation->arena, invocation->options, option);
        AG_ASSERT(!row->default_value || ag_option_set(&option, row->default_value, invocation->arena, &(ag_error){0}));
    }
}

/* Binds the command's own options, and then those of every command. */
static ag_invocation bind_options(const ag_command *command, ag_arena *arena)
{
    if (command->subject)
        command = command->subject;
    ag_invocation invocation = {.settings = ag_arena_alloc(arena, command->settings_size), .arena = arena};
    for (const ag_option_group *group = command->groups; group < command->groups + AG_COUNT(command->groups); group++)
        bind_group(&invocation, group->rows, (char *)invocation.settings + group->offset);
    if (command->takes_logs || command->takes_server)
        bind_group(&invocation, ag_server_option_rows, (char *)&ag_asked_server);
    if (command->takes_logs)
        bind_group(&invocation, ag_wait_option_rows, (char *)&ag_asked_server);
    bind_group(&invocation, ag_common_option_rows, (char *)&ag_common);
    return invocation;
}

static struct option *getopt_table(const ag_invocation *invocation)
{
    struct option *table = AG_ARENA_NEW(invocation->arena, struct option, invocation->options.count + 2), *next = table;
    for (size_t i = 0; i < invocation->options.count; i++) {
        const ag_option *row = invocation->options.items[i].row;
        if (row->name)
            *next++ = (struct option){row->name, row->kind != AG_OPTION_FLAG, NULL, FIRST_OPTION + (int)i};
    }
    *next = (struct option){"help", no_argument, NULL, 'h'};
    return table;
}

/* getopt has refused `word`, and left in optopt what it took that for. A value after "=" may be a secret. */
static bool refuse_option(const ag_invocation *invocation, const char *word, ag_error *err)
{
    if (optopt >= FIRST_OPTION) {
        const ag_option *row = invocation->options.items[optopt - FIRST_OPTION].row;
        return ag_fail(err, AG_BAD_REQUEST, "--%s %s value", row->name,
                       row->kind == AG_OPTION_FLAG ? "takes no" : "needs a");
    }
    ag_str typed = {word, strcspn(word, "=")};
    if (ag_str_starts(typed, "-D"))
        return ag_fail(err, AG_BAD_REQUEST, "unknown option -D; did you mean --conf KEY=VALUE?");
    ag_suggestion guess = {ag_str_from(typed, strspn(word, "-"))};
    ag_suggestion_offer(&guess, AG_STR("help"));
    AG_EACH (option, invocation->options)
        ag_suggestion_offer(&guess, ag_str_of(option->row->name));
    const char *hint = ag_suggestion_hint(&guess, "--", invocation->arena);
    return ag_fail(err, AG_BAD_REQUEST, "unknown option %.*s%s", AG_FMT(typed), hint);
}

static bool parse_flags(ag_invocation *invocation, int argc, char **argv, bool *wants_help, ag_error *err)
{
    const struct option *table = getopt_table(invocation);
    opterr = 0;
    /* With the leading "-", getopt keeps the words in order, so the one that it refuses is known. */
    for (int code, word = 1; (code = getopt_long(argc, argv, "-h", table, NULL)) != -1; word = optind) {
        if (code == 'h')
            return *wants_help = true;
        if (code == 1)
            AG_APPEND(invocation->arena, invocation->operands, optarg);
        else if (code < FIRST_OPTION)
            return refuse_option(invocation, argv[word], err);
        else if (!ag_option_set(&invocation->options.items[code - FIRST_OPTION], optarg, invocation->arena, err))
            return false;
    }
    while (optind < argc)
        AG_APPEND(invocation->arena, invocation->operands, argv[optind++]);
    return true;
}

static bool take_spark_settings(const ag_command *command, ag_invocation *invocation, ag_error *err)
{
    ag_properties *settings = &ag_common.spark_settings;
    if (!ag_spark_settings_read(&ag_common.properties_file, ag_common.assignments, invocation->arena, settings, err))
        return false;
    AG_EACH (option, invocation->options)
        if (!ag_option_set_from(option, settings, invocation->arena, err))
            return false;
    if (command->takes_log_directories && !ag_asked_server.url &&
        invocation->operands.count == command->leading_operands)
        ag_log_directories_take(invocation);
    return true;
}

static bool check_operands(const ag_command *command, ag_words operands, ag_error *err)
{
    if (command->takes_server && ag_asked_server.url)
        return !operands.count || ag_fail(err, AG_BAD_REQUEST, "with --server, %s takes no directory", command->name);
    if (operands.count < command->min_operands)
        return ag_fail(err, AG_BAD_REQUEST, "%s needs %s%s", command->name, command->operands,
                       command->takes_log_directories && !command->leading_operands
                           ? " or the setting " AG_LOG_DIRECTORY_SETTING
                           : "");
    return operands.count <= command->max_operands ||
           ag_fail(err, AG_BAD_REQUEST, "unexpected argument \"%s\"", operands.items[command->max_operands]);
}

static void print_help(const ag_command *command, const ag_invocation *defaults)
{
    enum { NAME_WIDTH = 29 };
    printf("Usage: afterglow %s %s [OPTION]...\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->summary);
    AG_EACH (option, defaults->options) {
        const ag_option *row = option->row;
        if (!row->name)
            continue;
        int width = printf("  --%s %s", row->name, row->value_name ? row->value_name : "");
        printf("%*s  %s", AG_MAX(NAME_WIDTH - width, 0), "", row->help);
        if (row->default_value)
            printf(" (%s)", row->default_value);
        printf("\n");
    }
}

static bool parse_and_run(const ag_command *command, int argc, char **argv, ag_arena *arena, ag_error *err)
{
    ag_invocation invocation = bind_options(command, arena);
    bool wants_help = false;
    if (!parse_flags(&invocation, argc, argv, &wants_help, err))
        return false;
    if (wants_help) {
        print_help(command, &invocation);
        return true;
    }
    if (!take_spark_settings(command, &invocation, err) || !check_operands(command, invocation.operands, err) ||
        !ag_common_options_apply(arena, err))
        return false;
    bool is_server = (command->subject ? command->subject : command)->reports_ignored_settings;
    if (command->takes_log_directories &&
        !ag_log_directories_apply(&invocation, command->leading_operands, is_server, err))
        return false;
    if (command->reports_ignored_settings)
        ag_report_ignored_settings(&invocation);
    if (command->inspect)
        return command->inspect(&invocation, err);
    return command->run(invocation.settings, invocation.operands, err);
}

bool ag_command_run(const ag_command *command, int argc, char **argv, ag_error *err)
{
    ag_arena arena = {0};
    bool succeeded = parse_and_run(command, argc, argv, &arena, err);
    ag_remote_end();
    ag_arena_free(&arena);
    return succeeded;
}
