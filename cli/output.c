#include "cli/output.h"

#include <stdio.h>

#include "redact/records.h"

static ag_buf *collector;

void ag_print_into(ag_buf *buffer)
{
    collector = buffer;
}

static void print_and_free(ag_buf *line)
{
    ag_buf_add_char(line, '\n');
    if (collector)
        ag_buf_add_str(collector, ag_buf_str(line));
    else
        fwrite(line->data, 1, line->len, stdout);
    fflush(stdout);
    ag_buf_free(line);
}

void ag_print_line(const char *format, ...)
{
    char *text = AG_FORMAT_ARGUMENTS(format);
    ag_buf line = {0};
    ag_arena arena = {0};
    ag_buf_add_printable(&line, ag_mask_message(ag_str_of(text), &arena));
    ag_arena_free(&arena);
    print_and_free(&line);
    free(text);
}

void ag_print_json(const ag_type *type, const void *value, bool is_compact)
{
    ag_arena arena = {0};
    ag_json json = {.compact = is_compact};
    ag_mask_printed_values(&json, &arena);
    ag_value_print(type, value, &json);
    print_and_free(&json.out);
    ag_arena_free(&arena);
}

void ag_print_json_event(const char *name, const ag_type *type, const void *record)
{
    ag_arena arena = {0};
    ag_json json = {.compact = true};
    ag_json_begin_object(&json);
    ag_json_key(&json, AG_STR("event"));
    ag_json_string(&json, ag_str_of(name));
    ag_record_print_fields(type, ag_masked_copy(type, record, &arena), &json);
    ag_json_end_object(&json);
    print_and_free(&json.out);
    ag_arena_free(&arena);
}
