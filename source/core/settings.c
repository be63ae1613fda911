#include "source/core/settings.h"

#include <stdio.h>

#include "base/amount.h"

enum { MAX_RETRIES = 1000 };

static const char *(*find_setting)(const char *name);
static const ag_error *files_problem;

void ag_hadoop_settings_init(const char *(*find)(const char *name), const ag_error *problem)
{
    find_setting = find;
    files_problem = problem;
}

bool ag_hadoop_settings_check(ag_error *err)
{
    return !files_problem || ag_fail(err, AG_BAD_REQUEST, "%s", files_problem->message);
}

const char *ag_hadoop_setting(const char *format, ...)
{
    static const char PREFIX[] = "spark.hadoop.";
    char name[1024], *bare = stpcpy(name, PREFIX);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bare, sizeof name - strlen(PREFIX), format, arguments);
    va_end(arguments);
    const char *value = find_setting ? AG_EITHER(find_setting(name), find_setting(bare)) : NULL;
    return value && *value ? value : NULL;
}

const char *ag_getenv(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool ag_setting_parse_flag(const char *name, const char *text, bool *value, ag_error *err)
{
    ag_str word = ag_str_trim(ag_str_of(text));
    if (!word.len)
        return true;
    *value = ag_str_is_nocase(word, "true");
    return *value || ag_str_is_nocase(word, "false") ||
           ag_fail(err, AG_BAD_REQUEST, "%s must be true or false, not \"%.*s\"", name, AG_FMT(word));
}

bool ag_setting_parse_amount(const char *name, const char *text, ag_setting_unit unit, int64_t *value, ag_error *err)
{
    const ag_unit_row bare[] = {{"", unit == AG_SECONDS_SETTING ? 1000 : 1}, {0}};
    const ag_unit_row *units = unit == AG_COUNT_SETTING   ? bare
                               : unit == AG_BYTES_SETTING ? ag_size_units
                                                          : ag_time_units;
    ag_str amount = ag_str_trim(ag_str_of(text));
    return !amount.len || ag_whole_amount_parse(amount, bare, value) || ag_whole_amount_parse(amount, units, value) ||
           ag_fail(err, AG_BAD_REQUEST, "%s cannot be \"%.*s\"", name, AG_FMT(amount));
}

typedef struct {
    ag_setting_finder *find;
    const void *context;
    ag_error *err;
} limit_reader;

static bool read_limit(const limit_reader *reader, const char *names, ag_setting_unit unit, int64_t *value)
{
    for (ag_str rest = ag_str_of(names), each; ag_str_split(&rest, ' ', &each);) {
        char name[128];
        snprintf(name, sizeof name, "%.*s", AG_FMT(each));
        const char *text = reader->find ? reader->find(reader->context, name) : ag_hadoop_setting("%s", name);
        if (!text)
            continue;
        if (!ag_setting_parse_amount(name, text, unit, value, reader->err))
            return false;
        *value = AG_MIN(*value, unit == AG_COUNT_SETTING ? MAX_RETRIES : INT32_MAX);
        break;
    }
    return true;
}

bool ag_limits_read(const ag_limit_names *names, ag_setting_finder *find, const void *context,
                    ag_client_request *defaults, ag_error *err)
{
    limit_reader reader = {find, context, err};
    int64_t retries = -1, throttled_retries = -1;
    if (!read_limit(&reader, names->retries, AG_COUNT_SETTING, &retries) ||
        !read_limit(&reader, names->throttled_retries, AG_COUNT_SETTING, &throttled_retries))
        return false;
    if (retries >= 0)
        defaults->max_tries = defaults->max_throttled_tries = (int)retries + 1;
    if (throttled_retries >= 0)
        defaults->max_throttled_tries = (int)throttled_retries + 1;
    defaults->is_patient |= retries >= 0 || throttled_retries >= 0;
    return read_limit(&reader, names->first_pause, AG_MILLIS_SETTING, &defaults->first_pause_millis) &&
           read_limit(&reader, names->first_throttled_pause, AG_MILLIS_SETTING,
                      &defaults->first_throttled_pause_millis) &&
           read_limit(&reader, names->max_pause, AG_MILLIS_SETTING, &defaults->max_pause_millis) &&
           read_limit(&reader, names->connect_timeout, AG_MILLIS_SETTING, &defaults->connect_millis) &&
           read_limit(&reader, names->read_timeout, AG_MILLIS_SETTING, &defaults->stall_millis) &&
           read_limit(&reader, names->request_timeout, AG_MILLIS_SETTING, &defaults->timeout_millis);
}
