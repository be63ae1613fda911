/* Lines on standard output, flushed one by one for whoever follows them. */
#pragma once

#include "schemas/schema.h"

/* Control characters are escaped, so text from a log cannot steer a terminal. */
void ag_print_line(const char *format, ...) AG_PRINTF(1);

/* Collects the lines in a buffer from now on, or with NULL prints them again. */
void ag_print_into(ag_buf *buffer);

void ag_print_json(const ag_type *type, const void *value, bool is_compact);

/* Prints one line with the record's fields, after the key "event" with the name. */
void ag_print_json_event(const char *name, const ag_type *type, const void *record);
