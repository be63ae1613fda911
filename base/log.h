/* The program's own log: one line a message, on standard error, from any thread. */
#pragma once

#include "base/arena.h"
#include "base/json_writer.h"

typedef enum { AG_INFO, AG_WARNING, AG_ERROR } ag_level;

/* Call these two before any thread starts. */
void ag_log_set_level(ag_level lowest);
void ag_log_set_json(void);

bool ag_log_is_json(void);

/* Begins a line's object with its time, level and message. The caller may add members, and ends it. */
void ag_log_begin_json(ag_json *line, ag_level level, ag_str message);

/* Control characters are escaped, so text from a log or request cannot forge a line or steer a terminal. */
void ag_log_message(ag_level level, const char *format, ...) AG_PRINTF(2);

/* Every message passes through the filter, which masks its secrets. Set it before any thread starts. */
typedef ag_str ag_log_filter(ag_str message, ag_arena *arena);
void ag_log_set_filter(ag_log_filter *function);
