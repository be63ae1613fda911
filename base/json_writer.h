/* A streaming JSON writer with the layout and number formats of Spark's server (Jackson's pretty printer).
 * It keeps no stack and does not check that calls nest. Zeroed is ready. */
#pragma once

#include "base/buf.h"

typedef struct {
    ag_buf out;
    bool compact;
    bool first, after_key;
    int objects, containers; /* These count the open brackets. */
    void *tap;               /* Exports use this to take rows before they become text. See ag_tap. */
} ag_json;

void ag_json_begin_object(ag_json *json);
void ag_json_end_object(ag_json *json);
void ag_json_begin_array(ag_json *json);
void ag_json_end_array(ag_json *json);

void ag_json_key(ag_json *json, ag_str key);

/* These two take a key that is already "quoted", in an array of AG_JSON_KEY_SIZE bytes. */
enum { AG_JSON_KEY_SIZE = 64 };
void ag_json_quoted_key(ag_json *json, const char *quoted, size_t length);
void ag_json_integer_member(ag_json *json, const char *quoted, size_t length, int64_t value);

void ag_json_string(ag_json *json, ag_str text); /* Ill-formed UTF-8 becomes U+FFFD. */
void ag_json_integer(ag_json *json, int64_t value);
void ag_json_double(ag_json *json, double value); /* NaN and the infinities are strings */
void ag_json_bool(ag_json *json, bool value);
void ag_json_date(ag_json *json, int64_t time);
void ag_json_raw(ag_json *json, ag_str value); /* The value must be valid JSON. */

/* These two write a key and its value. */
void ag_json_text_member(ag_json *json, const char *key, ag_str text);
void ag_json_raw_member(ag_json *json, const char *key, const char *value);

/* Java's Double.toString, for finite values. */
enum { AG_DOUBLE_SIZE = 32 };
size_t ag_double_format(char out[AG_DOUBLE_SIZE], double value);
