#include "base/json_writer.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/simd.h"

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

static inline char *begin_key(ag_json *json)
{
    char *out = ag_buf_reserve(&json->out, 2 * (size_t)json->objects + AG_JSON_KEY_SIZE + 8);
    if (!json->first)
        *out++ = ',';
    json->after_key = true;
    return new_line(json, out);
}

static inline void end_key(ag_json *json, char *out)
{
    memcpy(out, json->compact ? ":  " : " : ", 4);
    end_at(json, out + (json->compact ? 1 : 3));
    json->after_key = true;
}

void ag_json_key(ag_json *json, ag_str key)
{
    end_at(json, begin_key(json));
    ag_json_string(json, key);
    end_key(json, ag_buf_reserve(&json->out, 4));
}

void ag_json_quoted_key(ag_json *json, const char *quoted, size_t length)
{
    char *out = begin_key(json);
    memcpy(out, quoted, AG_JSON_KEY_SIZE); /* a fixed size is a few vector moves */
    end_key(json, out + length);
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

void ag_json_integer(ag_json *json, int64_t value)
{
    char *out = begin_value(json, 24), digits[44] = {0}, *start = digits + 20;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0)
        *out++ = '-';
    if (magnitude < 10) {
        *out = (char)('0' + magnitude);
        end_at(json, out + 1);
        return;
    }
    for (; magnitude; magnitude /= 10)
        *--start = (char)('0' + magnitude % 10);
    memcpy(out, start, 24);
    end_at(json, out + (digits + 20 - start));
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
