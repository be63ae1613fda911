#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/buf.h"
#include "base/clock.h"

static ag_level threshold = AG_INFO;

void ag_log_threshold(ag_level lowest)
{
    threshold = lowest;
}

void ag_say(ag_level level, const char *format, ...)
{
    static const char *const names[] = {"info", "warning", "error"};
    if (level < threshold)
        return;
    char message[2048], date[AG_DATE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ag_buf line = {0};
    ag_date_format(date, ag_now());
    ag_buf_printf(&line, "%s %s: ", date, names[level]);
    ag_buf_add_printable(&line, ag_str_of(message));
    ag_buf_add_char(&line, '\n');
    fwrite(line.data, 1, line.len, stderr);
    ag_buf_free(&line);
}
