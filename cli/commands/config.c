#include "base/arena.h"
#include "cli/command.h"
#include "cli/options/common.h"
#include "cli/options/ignored_settings.h"
#include "cli/options/storage_settings.h"
#include "cli/output.h"
#include "redact/masker.h"

extern const ag_command ag_serve_command;

typedef struct {
    const char *name, *value, *origin;
} line;

typedef struct {
    line *items;
    size_t count;
} lines;

static void print_section(const char *title, lines section)
{
    enum { MAX_NAME_WIDTH = 48, MAX_VALUE_WIDTH = 32 }; /* A wider cell is not aligned. */
    size_t name_width = 0, value_width = 0;
    AG_EACH (item, section) {
        size_t name = strlen(item->name), value = strlen(item->value);
        name_width = name > MAX_NAME_WIDTH ? name_width : AG_MAX(name_width, name);
        value_width = value > MAX_VALUE_WIDTH ? value_width : AG_MAX(value_width, value);
    }
    if (section.count)
        ag_print_line("%s:", title);
    AG_EACH (item, section)
        ag_print_line("  %-*s  %-*s  %s", (int)name_width, item->name, (int)value_width, item->value, item->origin);
}

static const char *origin_of(const ag_property *setting, ag_arena *arena)
{
    return setting ? ag_arena_printf(arena, "%s from %s", setting->key, setting->origin).ptr : "command line";
}

/* A default that is computed at the start is described in the brackets that end the option's help. */
static const char *default_of(const ag_option *row, ag_arena *arena)
{
    if (row->default_value || row->kind == AG_OPTION_FLAG)
        return row->default_value ? row->default_value : "false";
    const char *bracket = ag_str_ends(ag_str_of(row->help), ")") ? strrchr(row->help, '(') : NULL;
    return bracket ? ag_arena_str(arena, (ag_str){bracket + 1, strlen(bracket) - 2}).ptr : "none";
}

static line option_line(const ag_bound_option *option, ag_arena *arena)
{
    const ag_option *row = option->row;
    const char *name = row->name ? ag_arena_printf(arena, "--%s", row->name).ptr
                                 : ag_arena_str(arena, (ag_str){row->setting, strcspn(row->setting, " ")}).ptr;
    if (option->text)
        return (line){name, row->is_secret ? AG_REDACTED : option->text, origin_of(option->setting, arena)};
    const char *computed = row->kind == AG_OPTION_TEXT ? *(const char **)option->member : NULL;
    bool is_found_file = computed && option->member == &ag_common.properties_file;
    return (line){name, computed ? computed : default_of(row, arena),
                  is_found_file ? "$SPARK_CONF_DIR or $SPARK_HOME" : "default"};
}

static line setting_line(const ag_property *setting, const char *why_ignored, ag_arena *arena)
{
    return (line){setting->key, ag_mask_setting(NULL, ag_str_of(setting->key), ag_str_of(setting->value), arena).ptr,
                  why_ignored ? ag_arena_printf(arena, "%s: %s", setting->origin, why_ignored).ptr : setting->origin};
}

static bool print_config(const ag_invocation *invocation, ag_error *err)
{
    ag_arena *arena = invocation->arena;
    (void)err;
    lines directories = {0}, options = {0}, storage = {0}, ignored = {0};
    ag_error problem = {0};
    bool would_start = ag_serve_command.check(invocation->settings, invocation->operands, arena, &problem);
    AG_EACH (directory, invocation->operands)
        AG_APPEND(arena, directories, (line){"DIR", *directory, origin_of(invocation->operand_setting, arena)});
    AG_EACH (option, invocation->options)
        if (option->member != &ag_common.assignments)
            AG_APPEND(arena, options, option_line(option, arena));
    AG_EACH (setting, ag_common.spark_settings) {
        const char *reason = ag_why_setting_is_ignored(invocation, setting);
        if (reason && ag_property_find(&ag_common.spark_settings, setting->key) == setting)
            AG_APPEND(arena, ignored, setting_line(setting, reason, arena));
    }
    ag_storage_settings judged = ag_storage_settings_judge(invocation);
    AG_EACH (item, judged) {
        lines *section = item->why_ignored ? &ignored : &storage;
        AG_APPEND(arena, *section, setting_line(item->setting, item->why_ignored, arena));
    }
    print_section("Log directories", directories);
    print_section("Options", options);
    print_section("Read for storage", storage);
    print_section("Settings with no effect", ignored);
    if (judged.others)
        ag_print_line("Other settings in Hadoop's files, which have no effect either: %zu", judged.others);
    if (!would_start)
        ag_print_line("serve would not start: %s", problem.message);
    return true;
}

const ag_command ag_config_command = {
    .name = "config",
    .operands = "[DIR...]",
    .summary = "Prints the settings that serve would run with, and where each came from.\n\n"
               "It takes the arguments of serve, and starts nothing. Secrets are masked.",
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .subject = &ag_serve_command,
    .inspect = print_config,
};
