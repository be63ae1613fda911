#include "tools/output.h"

#include <stdio.h>

static void print_and_free(ag_buf *line)
{
    ag_buf_add_char(line, '\n');
    fwrite(line->data, 1, line->len, stdout);
    fflush(stdout);
    ag_buf_free(line);
}

void ag_print_line(const char *format, ...)
{
    char *text = AG_FORMAT_ARGUMENTS(format);
    ag_buf line = {0};
    ag_buf_add_printable(&line, ag_str_of(text));
    print_and_free(&line);
    free(text);
}

void ag_print_json_line(ag_json *json)
{
    print_and_free(&json->out);
}
