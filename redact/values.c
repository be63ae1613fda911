#include "redact/values.h"

/* A longer value is a secret whatever it looks like, and a word in prose is read no further. So nothing long is read
 * only to be passed over, and the search stays linear. */
enum { MAX_HARMLESS_VALUE = 256 };

size_t ag_skip_any(ag_str text, size_t place, const char *set)
{
    while (ag_is_one_of(ag_byte_at(text, place), set))
        place++;
    return place;
}

size_t ag_quote_length(ag_str text, size_t place)
{
    size_t mark = ag_skip_any(text, place, "\\");
    return ag_is_one_of(ag_byte_at(text, mark), "'\"`") ? mark + 1 - place : 0;
}

static ag_str between(ag_str text, size_t start, size_t end)
{
    return ag_str_from(ag_str_head(text, end), start);
}

/* Each level of escaping doubles the backslashes and adds one, so the closing quote is told by their number. */
static ag_str quoted_value(ag_str text, size_t start, size_t quote_length)
{
    char quote = text.ptr[start + quote_length - 1];
    start += quote_length;
    ag_str triple = ag_str_head(ag_str_from(text, start - 1), 3);
    if (triple.len == 3 && triple.ptr[1] == quote && triple.ptr[2] == quote &&
        (unsigned char)ag_byte_at(text, start + 2) > ' ') {
        const char *end = ag_str_find(ag_str_from(text, start + 2), triple);
        return between(text, start + 2, end ? (size_t)(end - text.ptr) : text.len);
    }
    size_t end = start, backslashes = 0;
    for (; end < text.len && text.ptr[end] != '\n'; end++) {
        if (text.ptr[end] == quote && backslashes % (2 * quote_length) == quote_length - 1) {
            bool is_doubled = ag_quote_length(text, end + 1) == quote_length && text.ptr[end + quote_length] == quote;
            if (!is_doubled)
                return between(text, start, end - (quote_length - 1));
            end += quote_length; /* SQL writes a quote twice to escape it. */
        }
        backslashes = text.ptr[end] == '\\' ? backslashes + 1 : 0;
    }
    return between(text, start, end);
}

static ag_str bracketed_value(ag_str text, size_t start, char opener, char closer)
{
    size_t end = start + 1;
    for (size_t depth = 1; end < text.len && text.ptr[end] != '\n'; end++) {
        char c = text.ptr[end], next = ag_byte_at(text, end + 1);
        if (c == '}' && next == '}' && depth == 1) /* ODBC writes a brace twice to escape it. */
            end++;
        else if (c == opener)
            depth++;
        else if (c == closer && !ag_is_alphanumeric(next) && !--depth)
            break;
    }
    return between(text, start + 1, end);
}

ag_str ag_enclosed_value(ag_str text, size_t start)
{
    if (ag_str_starts(ag_str_from(text, start), "Some("))
        return bracketed_value(text, start + strlen("Some"), '(', ')');
    if (ag_byte_at(text, start) == '{' && ag_byte_at(text, start + 1) != '{')
        return bracketed_value(text, start, '{', '}');
    if (ag_is_one_of(ag_byte_at(text, start), "bfru") && ag_is_one_of(ag_byte_at(text, start + 1), "'\""))
        start++; /* Python has these prefixes. */
    size_t quote_length = ag_quote_length(text, start);
    return quote_length ? quoted_value(text, start, quote_length) : AG_NO_STR;
}

static bool begins_parameter(ag_str text, size_t place)
{
    enum { MAX_PARAMETER_NAME = 64 };
    size_t end = place;
    while (end < place + MAX_PARAMETER_NAME && ag_is_in_name(ag_byte_at(text, end)))
        end++;
    return end > place && ag_byte_at(text, end) == '=';
}

/* Punctuation ends a known value only where something other than more of it follows. */
static bool ends_known_value(ag_str text, size_t place, size_t open_brackets)
{
    char c = text.ptr[place], next = ag_byte_at(text, place + 1);
    if (ag_is_one_of(c, "&;,"))
        return (unsigned char)next <= ' ' || ag_is_one_of(next, "'\"\\)]") || begins_parameter(text, place + 1);
    if (c == '\\')
        return ag_is_one_of(next, "nr'\"");
    if (c == '<')
        return next == '/';
    if (c == '%')
        return ag_str_starts(ag_str_from(text, place), "%26") &&
               ag_str_find(between(text, place, place + 64), AG_STR("%3D"));
    return (ag_is_one_of(c, "'\"`") || (ag_is_one_of(c, ")]}") && !open_brackets)) && !ag_is_alphanumeric(next);
}

ag_str ag_bare_value(ag_str text, size_t start, bool is_known_value)
{
    size_t end = start, open_brackets = 0;
    if (!is_known_value)
        text = ag_str_head(text, start + MAX_HARMLESS_VALUE);
    for (; end < text.len && (unsigned char)text.ptr[end] > ' '; end++) {
        char c = text.ptr[end];
        if (is_known_value ? ends_known_value(text, end, open_brackets) : ag_is_one_of(c, ",;'\"`\\<>()[]{}"))
            break;
        open_brackets += ag_is_one_of(c, "([{");
        open_brackets -= open_brackets && ag_is_one_of(c, ")]}");
    }
    if (end > start && ag_is_one_of(text.ptr[end - 1], ".:")) /* It belongs to the sentence. */
        end--;
    return between(text, start, end);
}

bool ag_looks_random(ag_str value)
{
    enum { MIN_LENGTH = 6 };
    bool has_letter = false, has_digit = false, has_symbol = false, has_odd_case = false;
    size_t capitals = 0;
    for (size_t i = 0; i < value.len; i++) {
        char c = value.ptr[i];
        if (c == ' ')
            return false;
        has_letter |= ag_is_letter(c);
        has_digit |= ag_is_digit(c);
        has_symbol |= ag_is_one_of(c, "!@#%^&*+=~");
        has_odd_case |= capitals > 2 && c >= 'a' && c <= 'z';
        capitals = c >= 'A' && c <= 'Z' ? capitals + 1 : 0;
    }
    has_odd_case &= !ag_str_ends(value, "Exception") && !ag_str_ends(value, "Error");
    return value.len >= MIN_LENGTH && has_letter && (has_digit || has_symbol || has_odd_case);
}

/* These are switches, types in a schema, and what others have put in a secret's place. */
static bool is_placeholder(ag_str value)
{
    static const char *const words[] = {"true",       "false",      "null",     "none",   "nil",      "yes",
                                        "no",         "string",     "str",      "binary", "int",      "bigint",
                                        "boolean",    "?",          "%s",       "hidden", "[hidden]", "redacted",
                                        "[redacted]", "<redacted>", AG_REDACTED};
    for (size_t i = 0; i < AG_COUNT(words); i++)
        if (ag_str_is_nocase(value, words[i]))
            return true;
    bool is_template = (ag_str_starts(value, "${") || ag_str_starts(value, "{{")) && ag_str_ends(value, "}");
    return is_template || ag_skip_any(value, 0, "* ") == value.len;
}

bool ag_is_secret_value(ag_str value, ag_secrecy secrecy, ag_binding binding)
{
    enum { MAX_COUNT_DIGITS = 11 };
    if (secrecy == AG_NOT_SECRET || is_placeholder(value))
        return false;
    if (value.len > MAX_HARMLESS_VALUE)
        return true;
    if (secrecy != AG_SURELY_SECRET && value.len <= MAX_COUNT_DIGITS &&
        ag_skip_any(value, 0, "0123456789.-") == value.len)
        return false;
    return (int)secrecy + (int)binding > AG_SURELY_SECRET || (value.ptr[0] != '/' && ag_looks_random(value));
}
