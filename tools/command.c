#include "tools/command.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/clock.h"

enum { FIRST_OPTION = 256 }; /* getopt's codes for our rows, clear of all characters */

typedef struct {
    const ag_option *row;
    void *member;
} bound_option;

typedef struct {
    bound_option *items;
    size_t count;
} bound_options;

typedef struct {
    const char *name;
    int64_t factor;
} unit;

#define SIZE_UNIT(letter, shift)                                          \
    {letter, INT64_C(1) << (shift)}, {letter "B", INT64_C(1) << (shift)}, \
    {                                                                     \
        letter "iB", INT64_C(1) << (shift)                                \
    }
static const unit size_units[] = {
    {"", 1}, {"B", 1}, SIZE_UNIT("K", 10), SIZE_UNIT("M", 20), SIZE_UNIT("G", 30), SIZE_UNIT("T", 40), {0}};
static const unit time_units[] = {{"ms", 1},      {"s", 1000},     {"m", 60000}, {"min", 60000},
                                  {"h", 3600000}, {"d", 86400000}, {0}};

static bool parse_amount(const char *text, const unit *units, int64_t *value)
{
    size_t digits = strspn(text, "0123456789");
    int64_t count;
    if (!ag_str_to_i64((ag_str){text, digits}, &count))
        return false;
    for (; units->name; units++)
        if (ag_str_is_nocase(ag_str_of(text + digits), units->name))
            return !__builtin_mul_overflow(count, units->factor, value);
    return false;
}

static bool parse_time(const char *text, int64_t *time)
{
    int64_t ago;
    if (!parse_amount(text, time_units, &ago))
        return ag_date_parse(ag_str_of(text), time);
    *time = ag_now() - ago;
    return true;
}

static bool refuse_value(const ag_option *row, const char *expected, const char *text, ag_error *err)
{
    return ag_fail(err, AG_BAD_REQUEST, "--%s takes %s, not \"%s\"", row->name, expected, text);
}

static bool set_option(bound_option option, const char *text, ag_arena *arena, ag_error *err)
{
    const ag_option *row = option.row;
    int64_t *number = option.member;
    if (row->kind != AG_OPTION_FLAG && !*text)
        return ag_fail(err, AG_BAD_REQUEST, "--%s needs a value", row->name);
    switch (row->kind) {
    case AG_OPTION_FLAG:
        *(bool *)option.member = true;
        break;
    case AG_OPTION_TEXT:
        *(const char **)option.member = text;
        break;
    case AG_OPTION_TEXTS:
        AG_APPEND(arena, *(ag_words *)option.member, text);
        break;
    case AG_OPTION_NUMBER:
        if (!ag_str_to_i64(ag_str_of(text), number) || *number < 0)
            return refuse_value(row, "a whole number from 0", text, err);
        if (row->most && *number > row->most)
            return refuse_value(row, ag_arena_printf(arena, "a number up to %" PRId64, row->most).ptr, text, err);
        break;
    case AG_OPTION_SIZE:
        return parse_amount(text, size_units, number) || refuse_value(row, "a size such as 500M or 10G", text, err);
    case AG_OPTION_DURATION:
        return parse_amount(text, time_units, number) ||
               refuse_value(row, "a duration such as 500ms, 30s, 5m, 2h or 7d", text, err);
    case AG_OPTION_TIME:
        return parse_time(text, number) ||
               refuse_value(row, "a date such as 2026-02-03, or a duration such as 12h", text, err);
    }
    return true;
}

static void print_help(const ag_command *command, bound_options options)
{
    enum { NAME_WIDTH = 27 };
    printf("Usage: afterglow %s %s%s\n\n%s\n", command->name, command->operands, options.count ? " [OPTION]..." : "",
           command->summary);
    if (options.count)
        printf("\nOptions:\n");
    AG_EACH (option, options) {
        const ag_option *row = option->row;
        int width = printf("  --%s %s", row->name, row->value_name ? row->value_name : "");
        printf("%*s  %s", AG_MAX(NAME_WIDTH - width, 0), "", row->help);
        if (row->fallback)
            printf(" (%s)", row->fallback);
        printf("\n");
    }
}

static bound_options bind_options(const ag_command *command, char *settings, ag_arena *arena)
{
    bound_options options = {0};
    for (const ag_option_group *group = command->groups; group < command->groups + AG_COUNT(command->groups); group++)
        for (const ag_option *row = group->rows; row && row->name; row++) {
            bound_option option = {row, settings + group->offset + row->offset};
            AG_APPEND(arena, options, option);
            AG_ASSERT(!row->fallback || set_option(option, row->fallback, arena, &(ag_error){0}));
        }
    return options;
}

static struct option *getopt_table(bound_options options, ag_arena *arena)
{
    struct option *table = AG_ARENA_NEW(arena, struct option, options.count + 2);
    for (size_t i = 0; i < options.count; i++) {
        const ag_option *row = options.items[i].row;
        table[i] = (struct option){row->name, row->kind != AG_OPTION_FLAG, NULL, FIRST_OPTION + (int)i};
    }
    table[options.count] = (struct option){"help", no_argument, NULL, 'h'};
    return table;
}

/* getopt has refused `word`, and left in optopt what it took that for. */
static bool refuse_option(bound_options options, const char *word, ag_error *err)
{
    if (optopt >= FIRST_OPTION) {
        const ag_option *row = options.items[optopt - FIRST_OPTION].row;
        return ag_fail(err, AG_BAD_REQUEST, "--%s %s value", row->name,
                       row->kind == AG_OPTION_FLAG ? "takes no" : "needs a");
    }
    if (optopt && optopt != 'h')
        return ag_fail(err, AG_BAD_REQUEST, "unknown option -%c", optopt);
    return ag_fail(err, AG_BAD_REQUEST, "unknown option %s", word);
}

static bool parse_and_run(const ag_command *command, int argc, char **argv, ag_arena *arena, ag_error *err)
{
    void *settings = ag_arena_alloc(arena, command->settings_size);
    bound_options options = bind_options(command, settings, arena);
    const struct option *table = getopt_table(options, arena);
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, "h", table, NULL)) != -1;) {
        if (code == 'h') {
            print_help(command, options);
            return true;
        }
        if (code < FIRST_OPTION)
            return refuse_option(options, argv[optind - 1], err);
        if (!set_option(options.items[code - FIRST_OPTION], optarg, arena, err))
            return false;
    }
    ag_words operands = {(const char **)argv + optind, (size_t)(argc - optind)};
    if (operands.count < command->fewest_operands)
        return ag_fail(err, AG_BAD_REQUEST, "%s needs %s", command->name, command->operands);
    if (operands.count > command->most_operands)
        return ag_fail(err, AG_BAD_REQUEST, "unexpected argument \"%s\"", operands.items[command->most_operands]);
    return command->run(settings, operands, err);
}

bool ag_command_run(const ag_command *command, int argc, char **argv, ag_error *err)
{
    ag_arena arena = {0};
    bool succeeded = parse_and_run(command, argc, argv, &arena, err);
    ag_arena_free(&arena);
    return succeeded;
}
