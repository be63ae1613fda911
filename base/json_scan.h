/* The pieces of a JSON scanner for text that ends in a line break, followed by AG_PADDING bytes.
 *
 * Each function takes a position and returns the position after what it read, or NULL when it is unsure. It accepts
 * only strict JSON in valid UTF-8, and never passes a line break, so it needs no bounds checks. They are inline so that
 * a file compiled for wider vectors gets its own copies. */
#pragma once

#include "base/arena.h"
#include "base/simd.h"

/* Whether a literal of up to 64 bytes comes next. The compiler turns a short memcmp into one or two comparisons. */
#define AG_AT(at, literal)                                                 \
    (sizeof(literal) - 1 <= 12 ? !memcmp(at, literal, sizeof(literal) - 1) \
                               : ag_same_bytes(at, literal AG_ZEROS, sizeof(literal) - 1))
#define AG_ZEROS "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

AG_INLINE const char *ag_scan_space(const char *at)
{
    while (AG_UNLIKELY(*at <= ' ') && (*at == ' ' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

/* The next quote, backslash, control character or byte above 127. */
AG_INLINE const char *ag_scan_plain(const char *at)
{
    unsigned count;
    while ((count = ag_plain_count(at)) == AG_VECTOR)
        at += AG_VECTOR;
    return at + count;
}

static inline const char *ag_scan_hex4(const char *at, uint32_t *value)
{
    *value = 0;
    for (int i = 0; i < 4; i++, at++) {
        int letter = (*at | 0x20) - 'a';
        if (!ag_is_digit(*at) && (letter < 0 || letter > 5))
            return NULL;
        *value = *value * 16 + (uint32_t)(ag_is_digit(*at) ? *at - '0' : letter + 10);
    }
    return at;
}

static inline const char *ag_scan_unicode_escape(const char *at, char **out)
{
    uint32_t unit, low;
    if (!(at = ag_scan_hex4(at + 2, &unit)) || (unit & 0xFC00) == 0xDC00)
        return NULL;
    if ((unit & 0xFC00) == 0xD800) {
        if (!AG_AT(at, "\\u") || !(at = ag_scan_hex4(at + 2, &low)) || (low & 0xFC00) != 0xDC00)
            return NULL;
        unit = 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF);
    }
    *out += ag_utf8_encode(*out, unit);
    return at;
}

/* One escape or multi-byte character of a string; up to four bytes go to *out. */
AG_INLINE const char *ag_scan_special(const char *at, char **out)
{
    static const char unescaped[256] = {
        ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    if (*at == '\\') {
        if (AG_UNLIKELY(!(**out = unescaped[(unsigned char)at[1]])))
            return at[1] == 'u' ? ag_scan_unicode_escape(at, out) : NULL;
        ++*out;
        return at + 2;
    }
    size_t length = *at & 0x80 ? ag_utf8_length(at, 4) : 0;
    memcpy(*out, at, 4);
    *out += length;
    return length ? at + length : NULL;
}

/* `at` is the opening quote. */
AG_INLINE const char *ag_skip_string(const char *at)
{
    for (at = ag_scan_plain(at + 1); *at != '"'; at = ag_scan_plain(at)) {
        char unused[4], *out = unused;
        if (!(at = ag_scan_special(at, &out)))
            return NULL;
    }
    return at + 1;
}

/* Copies the string into the arena, with its escapes undone. `at` is the opening quote. */
AG_INLINE const char *ag_scan_string(const char *at, ag_arena *arena, ag_str *text)
{
    enum { STEP = AG_VECTOR + 16, LONG = 256 << 10 };
    const char *opening = at;
    char *start = ag_arena_reserve(arena, STEP), *out = start, *limit = arena->end - STEP;
    for (at++;;) {
        if (AG_UNLIKELY(out > limit)) {
            size_t length = (size_t)(out - start);
            /* Each doubling leaves a copy in the arena, so a long string is measured instead. */
            const char *end = length > LONG ? ag_skip_string(opening) : NULL;
            ag_arena_grow(arena, (end ? (size_t)(end - opening) + STEP : 2 * length) + STEP);
            start = memcpy(arena->next, start, length);
            out = start + length;
            limit = arena->end - STEP;
        }
        unsigned count = ag_plain_count(at);
        memcpy(out, at, AG_VECTOR);
        if (count == AG_VECTOR) {
            at += AG_VECTOR;
            out += AG_VECTOR;
            continue;
        }
        at += count;
        out += count;
        if (*at == '"')
            break;
        if (!(at = ag_scan_special(at, &out)))
            return NULL;
    }
    *text = (ag_str){start, (size_t)(out - start)};
    arena->next += (text->len + 7) & ~(size_t)7;
    return at + 1;
}

AG_INLINE const char *ag_skip_digits(const char *at)
{
    unsigned count;
    while (AG_UNLIKELY((count = ag_digit_count(at)) == AG_DIGIT_STEP))
        at += AG_DIGIT_STEP;
    return at + count;
}

static __attribute__((noinline, unused)) const char *ag_scan_rare_integer(const char *at, int64_t *value)
{
    const char *digits = at + (*at == '-'), *end = ag_skip_digits(digits);
    return *digits != '0' && ag_str_to_i64((ag_str){at, (size_t)(end - at)}, value) ? end : NULL;
}

/* Digits with an optional minus, if they fit 64 bits. What follows them is the caller's to check. */
AG_INLINE const char *ag_scan_integer(const char *at, int64_t *value)
{
    if (*at == '0') { /* by far the commonest; a leading zero leaves a digit that the caller rejects */
        *value = 0;
        return at + 1;
    }
    unsigned count = (unsigned)(ag_skip_digits(at) - at);
    if (AG_UNLIKELY(count - 1 >= 16))
        return ag_scan_rare_integer(at, value);
    if (count <= 8)
        *value = (int64_t)ag_word_digit_value(ag_load64(at), count);
    else
        *value = (int64_t)(ag_word_digit_value(ag_load64(at), count - 8) * 100000000 +
                           ag_word_digit_value(ag_load64(at + count - 8), 8));
    return at + count;
}

AG_INLINE const char *ag_skip_number(const char *at)
{
    at += *at == '-';
    if (!ag_is_digit(*at))
        return NULL;
    at = *at == '0' ? at + 1 : ag_skip_digits(at);
    if (*at == '.') {
        if (!ag_is_digit(at[1]))
            return NULL;
        at = ag_skip_digits(at + 1);
    }
    if ((*at | 0x20) == 'e') {
        at += 1 + (at[1] == '+' || at[1] == '-');
        return ag_is_digit(*at) ? ag_skip_digits(at) : NULL;
    }
    return at;
}

AG_INLINE const char *ag_skip_scalar(const char *at)
{
    if (*at == '"')
        return ag_skip_string(at);
    if (AG_AT(at, "true") || AG_AT(at, "null"))
        return at + 4;
    return AG_AT(at, "false") ? at + 5 : ag_skip_number(at);
}

/* A colon and the space around it. */
AG_INLINE const char *ag_scan_colon(const char *at)
{
    at = ag_scan_space(at);
    return *at == ':' ? ag_scan_space(at + 1) : NULL;
}

/* Any value, nested at most `depth` deep. */
static inline const char *ag_skip_value(const char *at, int depth)
{
    if (*at != '{' && *at != '[')
        return ag_skip_scalar(at);
    char closer = *at == '{' ? '}' : ']';
    at = ag_scan_space(at + 1);
    if (*at == closer)
        return at + 1;
    for (; depth > 0; at = ag_scan_space(at + 1)) {
        if (closer == '}' && (*at != '"' || !(at = ag_skip_string(at)) || !(at = ag_scan_colon(at))))
            return NULL;
        if (!(at = *at == '"' ? ag_skip_string(at) : ag_skip_value(at, depth - 1)))
            return NULL;
        at = ag_scan_space(at);
        if (*at != ',')
            return *at == closer ? at + 1 : NULL;
    }
    return NULL;
}
