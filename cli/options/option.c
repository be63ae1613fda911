#include "cli/options/option.h"

#include <inttypes.h>

#include "base/amount.h"
#include "base/clock.h"

static const ag_unit_row seconds[] = {{"", 1000}, {0}}, microseconds[] = {{"us", 1}, {0}};

static bool parse_amount(const char *text, const ag_unit_row *units, int64_t *value)
{
    return ag_whole_amount_parse(ag_str_of(text), units, value);
}

static bool parse_spark_duration(const char *text, int64_t *millis)
{
    if (!parse_amount(text, microseconds, millis))
        return parse_amount(text, seconds, millis);
    *millis /= 1000;
    return true;
}

static bool parse_time(const char *text, int64_t *time)
{
    int64_t ago;
    if (!parse_amount(text, ag_time_units, &ago))
        return ag_date_parse(ag_str_of(text), time);
    *time = ag_now() - ago;
    return true;
}

static bool refuse(const ag_bound_option *option, const char *expected, const char *text, ag_error *err)
{
    const ag_property *setting = option->setting;
    if (setting)
        return ag_fail(err, AG_BAD_REQUEST, "%s: %s takes %s, not \"%s\"", setting->origin, setting->key, expected,
                       text);
    return ag_fail(err, AG_BAD_REQUEST, "--%s takes %s, not \"%s\"", option->row->name, expected, text);
}

static bool set_flag(const ag_bound_option *option, const char *text, ag_error *err)
{
    bool *flag = option->member;
    *flag = !text || ag_str_is_nocase(ag_str_of(text), "true");
    return *flag || ag_str_is_nocase(ag_str_of(text), "false") || refuse(option, "true or false", text, err);
}

static void add_texts(const ag_bound_option *option, const char *text, ag_arena *arena)
{
    ag_words *words = option->member;
    if (!option->setting) {
        AG_APPEND(arena, *words, text);
        return;
    }
    for (ag_str rest = ag_str_of(text), item; ag_str_split(&rest, ',', &item);)
        if (ag_str_trim(item).len)
            AG_APPEND(arena, *words, ag_arena_str(arena, ag_str_trim(item)).ptr);
}

static bool set_number(const ag_bound_option *option, const char *text, ag_arena *arena, ag_error *err)
{
    const ag_option *row = option->row;
    int64_t *number = option->member;
    if (!ag_str_to_i64(ag_str_of(text), number) || *number < row->min)
        return refuse(option, ag_arena_printf(arena, "a whole number from %" PRId64, row->min).ptr, text, err);
    if (row->max && *number > row->max)
        return refuse(option, ag_arena_printf(arena, "a number up to %" PRId64, row->max).ptr, text, err);
    return true;
}

static bool set_member(const ag_bound_option *option, const char *text, ag_arena *arena, ag_error *err)
{
    int64_t *number = option->member;
    switch (option->row->kind) {
    case AG_OPTION_FLAG:
        return set_flag(option, text, err);
    case AG_OPTION_TEXT:
        *(const char **)option->member = text;
        break;
    case AG_OPTION_TEXTS:
        add_texts(option, text, arena);
        break;
    case AG_OPTION_NUMBER:
        return set_number(option, text, arena, err);
    case AG_OPTION_SIZE:
        return parse_amount(text, ag_size_units, number) || refuse(option, "a size such as 500M or 10G", text, err);
    case AG_OPTION_DURATION:
        return parse_amount(text, ag_time_units, number) || (option->setting && parse_spark_duration(text, number)) ||
               refuse(option, "a duration such as 500ms, 30s, 5m, 2h or 7d", text, err);
    case AG_OPTION_TIME:
        return parse_time(text, number) ||
               refuse(option, "a date such as 2026-02-03, or a duration such as 12h", text, err);
    }
    return true;
}

bool ag_option_set(ag_bound_option *option, const char *text, ag_arena *arena, ag_error *err)
{
    if (text && !*text)
        return ag_fail(err, AG_BAD_REQUEST, "--%s needs a value", option->row->name);
    bool repeats = option->text && option->row->kind == AG_OPTION_TEXTS;
    option->text = repeats ? ag_arena_printf(arena, "%s,%s", option->text, text).ptr : text ? text : "true";
    return set_member(option, text, arena, err);
}

bool ag_option_set_from(ag_bound_option *option, const ag_properties *settings, ag_arena *arena, ag_error *err)
{
    for (ag_str rest = ag_str_of(option->row->setting), key; !option->text && ag_str_split(&rest, ' ', &key);) {
        const ag_property *setting = ag_property_find(settings, ag_arena_str(arena, key).ptr);
        if (setting && *setting->value) {
            option->setting = setting;
            return ag_option_set(option, setting->value, arena, err);
        }
    }
    return true;
}
