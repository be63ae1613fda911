/* Where a value ends in a text, and whether it can be a secret. */
#pragma once

#include "redact/names.h"

#define AG_REDACTED "*********(redacted)"

/* The byte at a place, or 0 outside the text. A place before the start has wrapped round, so it is outside too. */
static inline char ag_byte_at(ag_str text, size_t place)
{
    return place < text.len ? text.ptr[place] : '\0';
}

static inline bool ag_is_in_name(char c)
{
    return ag_is_alphanumeric(c) || c == '_' || c == '.' || c == '-';
}

/* The first place from `place` on whose byte is not in the set. */
size_t ag_skip_any(ag_str text, size_t place, const char *set);

/* The length of the quotation mark at a place, with the backslashes that escape it. It is 0 if there is none. */
size_t ag_quote_length(ag_str text, size_t place);

/* What stands between the quotes or braces that open at `start`. Unclosed, as in a statement that Spark has cut short,
 * it runs to the end of the line. It is absent if none open there. */
ag_str ag_enclosed_value(ag_str text, size_t start);

/* A value without quotes. One that is known to be a value may hold punctuation. One in prose or code ends at any. */
ag_str ag_bare_value(ag_str text, size_t start, bool is_known_value);

/* Says how surely the text puts a value to a name. */
typedef enum {
    AG_MENTIONED, /* token x */
    AG_COMPARED,  /* token = 'x', or token: x */
    AG_ASSIGNED,  /* token=x, "token": "x", or a setting */
} ag_binding;

/* The less its name and binding say, the more a value must look like a key rather than a word. */
bool ag_is_secret_value(ag_str value, ag_secrecy secrecy, ag_binding binding);

/* Whether no one would take it for a word, a name in code or a number. */
bool ag_looks_random(ag_str value);
