/* Borrowed text: a pointer and a length, with no terminator. A NULL pointer means "absent", which is not "". */
#pragma once

#include <string.h>

#include "base/alloc.h"

typedef struct {
    const char *ptr;
    size_t len;
} ag_str;

#define AG_STR(literal) ((ag_str){"" literal, sizeof(literal) - 1})
#define AG_NO_STR ((ag_str){NULL, 0})
#define AG_FMT(text) (int)AG_MIN((text).len, (size_t)INT32_MAX), (text).ptr ? (text).ptr : "" /* for "%.*s" */

static inline ag_str ag_str_of(const char *text)
{
    return (ag_str){text, text ? strlen(text) : 0};
}

static inline ag_str ag_str_or(ag_str text, ag_str fallback)
{
    return text.ptr ? text : fallback;
}

static inline bool ag_str_eq(ag_str a, ag_str b)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an absent text has no length */
    return a.len == b.len && (!b.len || !memcmp(a.ptr, b.ptr, b.len));
}

static inline bool ag_str_is(ag_str text, const char *other)
{
    return ag_str_eq(text, ag_str_of(other));
}

static inline ag_str ag_str_head(ag_str text, size_t count)
{
    return (ag_str){text.ptr, AG_MIN(count, text.len)};
}

static inline ag_str ag_str_from(ag_str text, size_t start)
{
    start = AG_MIN(start, text.len);
    return start ? (ag_str){text.ptr + start, text.len - start} : text;
}

static inline bool ag_str_starts(ag_str text, const char *prefix)
{
    return ag_str_is(ag_str_head(text, strlen(prefix)), prefix);
}

/* Unlike those of <ctype.h>, these take a plain char and need no call. */
static inline bool ag_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool ag_is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool ag_is_alphanumeric(char c)
{
    return ag_is_letter(c) || ag_is_digit(c);
}

static inline bool ag_is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

bool ag_str_ends(ag_str text, const char *suffix);
bool ag_str_is_nocase(ag_str text, const char *other);
const char *ag_str_find(ag_str text, ag_str part); /* NULL if it is not there */
const char *ag_str_find_nocase(ag_str text, ag_str part);
bool ag_str_contains_nocase(ag_str text, ag_str part);
ag_str ag_str_cut(ag_str text, size_t count); /* Unlike ag_str_head, it never splits a character. */
ag_str ag_str_trim(ag_str text);
ag_str ag_str_first_line(ag_str text);

/* Orders as Java does, by UTF-16 code units. */
int ag_str_compare(ag_str a, ag_str b);

/* Orders as people do: without regard to case, and with "9" before "10". Only equal texts compare equal. */
int ag_str_compare_naturally(ag_str a, ag_str b);

/* These qsort comparators also take structs that begin with an ag_str or an int64_t. */
int ag_compare_strs(const void *a, const void *b);
int ag_compare_i64s(const void *a, const void *b);

/* Moves the text up to the next separator from *rest to *part. False once *rest is used up. */
bool ag_str_split(ag_str *rest, char separator, ag_str *part);

/* The whole text as a decimal integer with an optional sign. False on anything else, overflow included. */
bool ag_str_to_i64(ag_str text, int64_t *value);

/* The length of the well-formed UTF-8 sequence that starts at a byte above 127, or 0. */
size_t ag_utf8_length(const char *at, size_t available);
size_t ag_utf8_encode(char out[4], uint32_t code_point);
