#include "base/json_writer.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/simd.h"

enum { INTEGER_SIZE = 24, SMALL_LIMIT = 100000000 };

/* Writes what comes before a value, and leaves room for `size` bytes more. */
static inline char *begin_value(ag_json *json, size_t size)
{
    char *out = ag_buf_reserve(&json->out, size + 2);
    if (!json->after_key && json->containers) {
        if (!json->first)
            *out++ = ',';
        if (!json->compact)
            *out++ = ' ';
    }
    json->first = json->after_key = false;
    return out;
}

static inline void end_at(ag_json *json, const char *out)
{
    json->out.len = (size_t)(out - json->out.data);
}

static inline char *new_line(const ag_json *json, char *out)
{
    if (json->compact)
        return out;
    *out++ = '\n';
    for (int i = 0; i < json->objects; i += 16)
        memset(out + 2 * (size_t)i, ' ', 32);
    return out + 2 * (size_t)json->objects;
}

static void begin_container(ag_json *json, char bracket)
{
    char *out = begin_value(json, 1);
    *out++ = bracket;
    end_at(json, out);
    json->containers++;
    json->first = true;
}

static void end_container(ag_json *json, char bracket, bool on_new_line)
{
    char *out = ag_buf_reserve(&json->out, 2 * (size_t)json->objects + 2);
    if (on_new_line)
        out = new_line(json, out);
    else if (!json->compact)
        *out++ = ' ';
    *out++ = bracket;
    end_at(json, out);
    json->containers--;
    json->first = false;
}

void ag_json_begin_object(ag_json *json)
{
    begin_container(json, '{');
    json->objects++;
}

void ag_json_end_object(ag_json *json)
{
    json->objects--;
    end_container(json, '}', !json->first);
}

void ag_json_begin_array(ag_json *json)
{
    begin_container(json, '[');
}

void ag_json_end_array(ag_json *json)
{
    end_container(json, ']', false);
}

/* Leaves room for a quoted key, and for an integer after it. */
static inline char *begin_key(ag_json *json)
{
    char *out = ag_buf_reserve(&json->out, 2 * (size_t)json->objects + AG_JSON_KEY_SIZE + 8 + INTEGER_SIZE);
    if (!json->first)
        *out++ = ',';
    return new_line(json, out);
}

static inline char *put_colon(const ag_json *json, char *out)
{
    bool compact = json->compact;
    memcpy(out, compact ? ":  " : " : ", 4);
    return out + (compact ? 1 : 3);
}

static inline char *put_quoted_key(ag_json *json, const char *quoted, size_t length)
{
    char *out = begin_key(json);
    memcpy(out, quoted, AG_JSON_KEY_SIZE); /* A fixed size is a few vector moves. */
    return put_colon(json, out + length);
}

void ag_json_key(ag_json *json, ag_str key)
{
    end_at(json, begin_key(json));
    json->after_key = true;
    ag_json_string(json, key);
    end_at(json, put_colon(json, ag_buf_reserve(&json->out, 4)));
    json->after_key = true;
}

void ag_json_quoted_key(ag_json *json, const char *quoted, size_t length)
{
    end_at(json, put_quoted_key(json, quoted, length));
    json->after_key = true;
}

/* Returns how many bytes of the text it used. */
static size_t add_special(ag_buf *out, ag_str text)
{
    static const char plain[] = "\"\\\b\f\n\r\t", escaped[] = "\"\\bfnrt";
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    if (bytes[0] < 0x80) {
        const char *known = memchr(plain, bytes[0], sizeof plain - 1);
        if (known)
            ag_buf_add(out, (char[]){'\\', escaped[known - plain]}, 2);
        else
            ag_buf_printf(out, "\\u%04X", bytes[0]);
        return 1;
    }
    size_t length = ag_utf8_length(text.ptr, text.len);
    if (length < 4) {
        ag_buf_add_str(out, length ? ag_str_head(text, length) : AG_STR("\xEF\xBF\xBD"));
        return length ? length : 1;
    }
    unsigned beyond =
        ((bytes[0] & 7U) << 18 | (bytes[1] & 63U) << 12 | (bytes[2] & 63U) << 6 | (bytes[3] & 63U)) - 0x10000;
    ag_buf_printf(out, "\\u%04X\\u%04X", 0xD800 + (beyond >> 10), 0xDC00 + (beyond & 0x3FF));
    return length;
}

static size_t plain_length(ag_str text)
{
    size_t i = 0;
    while (i + 8 <= text.len && !ag_word_string_stops(ag_load64(text.ptr + i)))
        i += 8;
    while (i < text.len && (signed char)text.ptr[i] >= ' ' && text.ptr[i] != '"' && text.ptr[i] != '\\')
        i++;
    return i;
}

void ag_json_string(ag_json *json, ag_str text)
{
    char *out = begin_value(json, 1);
    *out++ = '"';
    end_at(json, out);
    while (text.len) {
        size_t plain = plain_length(text);
        ag_buf_add(&json->out, text.ptr, plain);
        text = ag_str_from(text, plain);
        if (text.len)
            text = ag_str_from(text, add_special(&json->out, text));
    }
    ag_buf_add_char(&json->out, '"');
}

/* A number below 10^8 as eight digits' values, the first in the lowest byte. Each step divides all lanes at once. */
static inline uint64_t eight_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 5243 >> 19 & 0x0000007F0000007F, twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

static inline char *put_digits(char *out, uint64_t digits, unsigned count)
{
    digits = digits >> 8 * (8 - count) | 0x3030303030303030;
    memcpy(out, &digits, sizeof digits);
    return out + count;
}

static inline char *put_small(char *out, uint64_t number)
{
    if (number < 10) {
        *out = (char)('0' + number);
        return out + 1;
    }
    uint64_t digits = eight_digits(number);
    return put_digits(out, digits, 8 - (unsigned)__builtin_ctzll(digits) / 8);
}

static char *put_large(char *out, uint64_t number)
{
    uint64_t high = number / SMALL_LIMIT;
    out = high < SMALL_LIMIT ? put_small(out, high) : put_large(out, high);
    return put_digits(out, eight_digits(number % SMALL_LIMIT), 8);
}

static inline char *put_integer(char *out, int64_t value)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0)
        *out++ = '-';
    return magnitude < SMALL_LIMIT ? put_small(out, magnitude) : put_large(out, magnitude);
}

void ag_json_integer(ag_json *json, int64_t value)
{
    end_at(json, put_integer(begin_value(json, INTEGER_SIZE), value));
}

void ag_json_integer_member(ag_json *json, const char *quoted, size_t length, int64_t value)
{
    end_at(json, put_integer(put_quoted_key(json, quoted, length), value));
    json->first = json->after_key = false;
}

void ag_json_raw(ag_json *json, ag_str value)
{
    end_at(json, (char *)memcpy(begin_value(json, value.len), value.ptr, value.len) + value.len);
}

void ag_json_bool(ag_json *json, bool value)
{
    ag_json_raw(json, value ? AG_STR("true") : AG_STR("false"));
}

void ag_json_date(ag_json *json, int64_t time)
{
    char *out = begin_value(json, AG_DATE_SIZE + 2);
    *out++ = '"';
    out += ag_date_format(out, time);
    *out++ = '"';
    end_at(json, out);
}

size_t ag_double_format(char out[AG_DOUBLE_SIZE], double value)
{
    double magnitude = fabs(value);
    if (magnitude < 1e7 && value == trunc(value))
        return (size_t)snprintf(out, AG_DOUBLE_SIZE, "%s%d.0", signbit(value) ? "-" : "", (int)magnitude);
    char text[AG_DOUBLE_SIZE];
    for (int decimals = 14; decimals <= 16; decimals++) {
        snprintf(text, sizeof text, "%.*e", decimals, value);
        if (strtod(text, NULL) == value)
            break;
    }
    const char *point = strchr(text, '.'), *mark = strchr(text, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10), decimals = (int)(mark - point - 1);
    while (decimals > 0 && point[decimals] == '0')
        decimals--;
    if (magnitude >= 1e-3 && magnitude < 1e7)
        return (size_t)snprintf(out, AG_DOUBLE_SIZE, "%.*f", decimals - exponent, value);
    return (size_t)snprintf(out, AG_DOUBLE_SIZE, "%.*sE%d", (int)(point - text) + 1 + AG_MAX(decimals, 1), text,
                            exponent);
}

void ag_json_double(ag_json *json, double value)
{
    char text[AG_DOUBLE_SIZE];
    if (isfinite(value))
        ag_json_raw(json, (ag_str){text, ag_double_format(text, value)});
    else
        ag_json_string(json, isnan(value) ? AG_STR("NaN") : value > 0 ? AG_STR("Infinity") : AG_STR("-Infinity"));
}

void ag_json_text_member(ag_json *json, const char *key, ag_str text)
{
    ag_json_key(json, ag_str_of(key));
    ag_json_string(json, text);
}

void ag_json_raw_member(ag_json *json, const char *key, const char *value)
{
    ag_json_key(json, ag_str_of(key));
    ag_json_raw(json, ag_str_of(value));
}
