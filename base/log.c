#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/buf.h"
#include "base/clock.h"

static const char *const level_names[] = {"info", "warning", "error"};
static ag_level threshold = AG_INFO;
static bool is_json;
static ag_log_filter *filter;

void ag_log_set_filter(ag_log_filter *function)
{
    filter = function;
}

void ag_log_set_level(ag_level lowest)
{
    threshold = lowest;
}

void ag_log_set_json(void)
{
    is_json = true;
}

bool ag_log_is_json(void)
{
    return is_json;
}

void ag_log_begin_json(ag_json *line, ag_level level, ag_str message)
{
    char date[AG_DATE_SIZE];
    size_t length = ag_date_format(date, ag_now()) - strlen("GMT");
    date[length++] = 'Z'; /* RFC 3339, which log collectors read */
    line->compact = true;
    ag_json_begin_object(line);
    ag_json_key(line, AG_STR("time"));
    ag_json_string(line, (ag_str){date, length});
    ag_json_key(line, AG_STR("level"));
    ag_json_string(line, ag_str_of(level_names[level]));
    ag_json_key(line, AG_STR("message"));
    ag_json_string(line, message);
}

static void format_text(ag_buf *line, ag_level level, ag_str message)
{
    char date[AG_DATE_SIZE];
    ag_date_format(date, ag_now());
    ag_buf_printf(line, "%s %s: ", date, level_names[level]);
    ag_buf_add_printable(line, message);
}

void ag_log_message(ag_level level, const char *format, ...)
{
    if (level < threshold)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ag_arena arena = {0};
    ag_str text = filter ? filter(ag_str_of(message), &arena) : ag_str_of(message);
    ag_json line = {0};
    if (is_json) {
        ag_log_begin_json(&line, level, text);
        ag_json_end_object(&line);
    } else {
        format_text(&line.out, level, text);
    }
    ag_buf_add_char(&line.out, '\n');
    fwrite(line.out.data, 1, line.out.len, stderr);
    ag_buf_free(&line.out);
    ag_arena_free(&arena);
}
