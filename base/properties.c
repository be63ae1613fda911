/* The file format is that of java.util.Properties: a key ends at the first unescaped "=", ":" or blank, a line that
 * ends with a backslash goes on, and one that begins with "#" or "!" is a comment. */
#include "base/properties.h"

#include <ctype.h>

const ag_property *ag_property_find(const ag_properties *properties, const char *key)
{
    for (size_t i = properties ? properties->count : 0; i--;)
        if (!strcmp(properties->items[i].key, key))
            return &properties->items[i];
    return NULL;
}

const char *ag_property_value(const ag_properties *properties, const char *key)
{
    const ag_property *property = ag_property_find(properties, key);
    return property ? property->value : NULL;
}

static bool is_utf8_text(ag_str line)
{
    ag_buf copy = {0};
    bool is_valid = ag_buf_add_utf8(&copy, line) && !memchr(line.ptr, 0, line.len);
    ag_buf_free(&copy);
    return is_valid;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f';
}

static ag_str skip_blanks(ag_str text)
{
    while (text.len && is_blank(*text.ptr))
        text = ag_str_from(text, 1);
    return text;
}

/* Without its leading blanks and its LF, CR or CRLF. */
static ag_str take_line(ag_str *rest, int *number)
{
    size_t length = 0;
    while (length < rest->len && rest->ptr[length] != '\n' && rest->ptr[length] != '\r')
        length++;
    ag_str line = ag_str_head(*rest, length), end = ag_str_from(*rest, length);
    *rest = ag_str_from(end, ag_str_starts(end, "\r\n") ? 2 : 1);
    ++*number;
    return skip_blanks(line);
}

static bool is_continued(ag_str line)
{
    size_t backslashes = 0;
    while (backslashes < line.len && line.ptr[line.len - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2;
}

/* Takes a \uXXXX off the front. */
static bool take_code_unit(ag_str *text, uint32_t *unit)
{
    char digits[5] = {0};
    if (!ag_str_starts(*text, "\\u") || text->len < 6)
        return false;
    memcpy(digits, text->ptr + 2, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") < 4)
        return false;
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    *text = ag_str_from(*text, 6);
    return true;
}

static bool take_code_point(ag_str *text, uint32_t *point)
{
    if (!take_code_unit(text, point))
        return false;
    if ((*point & 0xF800) != 0xD800)
        return *point;
    uint32_t high = *point, low;
    if (high >= 0xDC00 || !take_code_unit(text, &low) || (low & 0xFC00) != 0xDC00)
        return false;
    *point = 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    return true;
}

/* NULL if a \u stands for no character. */
static char *unescape(ag_str text, ag_arena *arena)
{
    static const char letters[] = "tnrf", meanings[] = "\t\n\r\f";
    char *start = ag_arena_alloc(arena, text.len + 1), *out = start;
    while (text.len) {
        if (ag_str_starts(text, "\\u")) {
            uint32_t point;
            if (!take_code_point(&text, &point))
                return NULL;
            out += ag_utf8_encode(out, point);
            continue;
        }
        bool is_escaped = *text.ptr == '\\' && text.len > 1;
        const char *letter = is_escaped ? strchr(letters, text.ptr[1]) : NULL;
        *out++ = *(letter ? &meanings[letter - letters] : &text.ptr[is_escaped]);
        text = ag_str_from(text, 1 + is_escaped);
    }
    return start;
}

/* Java keeps blanks at a value's end. Spark drops them, and nobody sees them. */
static char *trim(char *value)
{
    for (size_t length = strlen(value); length && is_blank(value[length - 1]);)
        value[--length] = 0;
    return (char *)skip_blanks(ag_str_of(value)).ptr;
}

static bool parse_line(ag_str line, const char *origin, ag_arena *arena, ag_properties *properties, ag_error *err)
{
    size_t length = 0;
    while (length < line.len && !strchr("=: \t\f", line.ptr[length]))
        length += 1 + (line.ptr[length] == '\\');
    ag_str rest = skip_blanks(ag_str_from(line, length));
    if (ag_str_starts(rest, "=") || ag_str_starts(rest, ":"))
        rest = ag_str_from(rest, 1);
    char *key = unescape(ag_str_head(line, length), arena), *value = unescape(rest, arena);
    if (!key || !value)
        return ag_fail(err, AG_BAD_REQUEST,
                       "%s: \\u needs the four hex digits of a character; write \\\\ for a backslash", origin);
    AG_APPEND(arena, *properties, (ag_property){key, trim(value), origin});
    return true;
}

bool ag_properties_parse(ag_str content, const char *file, ag_arena *arena, ag_properties *properties, ag_error *err)
{
    ag_str rest = content;
    for (int number = 0; rest.len;)
        if (!is_utf8_text(take_line(&rest, &number)))
            return ag_fail(err, AG_BAD_REQUEST,
                           "%s:%d: the line is not UTF-8 text: convert the file, as with iconv -t UTF-8 -f "
                           "WINDOWS-1252 (or -f UTF-16)",
                           file, number);
    rest = ag_str_from(content, ag_str_starts(content, "\xEF\xBB\xBF") ? 3 : 0);
    ag_buf joined = {0};
    bool is_parsed = true;
    for (int number = 0; rest.len && is_parsed;) {
        ag_str line = take_line(&rest, &number);
        if (!line.len || *line.ptr == '#' || *line.ptr == '!')
            continue;
        const char *origin = ag_arena_printf(arena, "%s:%d", file, number).ptr;
        for (joined.len = 0; is_continued(line); line = take_line(&rest, &number))
            ag_buf_add(&joined, line.ptr, line.len - 1);
        ag_buf_add_str(&joined, line);
        is_parsed = !joined.len || parse_line(ag_buf_str(&joined), origin, arena, properties, err);
    }
    ag_buf_free(&joined);
    return is_parsed;
}

void ag_properties_add(ag_str assignment, const char *origin, ag_arena *arena, ag_properties *properties)
{
    char *key = (char *)ag_arena_str(arena, assignment).ptr, *value = strchrnul(key, '=');
    if (*value)
        *value++ = 0;
    AG_APPEND(arena, *properties, (ag_property){trim(key), trim(value), origin});
}

/* False if a quote is not closed. */
static bool take_word(ag_str *rest, ag_buf *word)
{
    char quote = 0;
    size_t i = 0;
    for (word->len = 0; i < rest->len && (quote || !isspace((unsigned char)rest->ptr[i])); i++) {
        char c = rest->ptr[i];
        if (c == '\\' && quote != '\'' && i + 1 < rest->len)
            ag_buf_add_char(word, rest->ptr[++i]);
        else if (quote && c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else
            ag_buf_add_char(word, c);
    }
    *rest = ag_str_from(*rest, i + 1);
    return !quote;
}

bool ag_properties_parse_options(ag_str options, const char *origin, ag_arena *arena, ag_properties *properties,
                                 ag_error *err)
{
    ag_buf word = {0};
    bool is_closed = true;
    while (options.len && (is_closed = take_word(&options, &word)))
        if (ag_str_starts(ag_buf_str(&word), "-D"))
            ag_properties_add(ag_str_from(ag_buf_str(&word), 2), origin, arena, properties);
    ag_buf_free(&word);
    return is_closed || ag_fail(err, AG_BAD_REQUEST, "%s has a quote that is not closed", origin);
}
