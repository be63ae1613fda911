#include "errors/pattern.h"

enum { MAX_LINE = 4000, MAX_PATTERN = 300 };

static const char *const units[] = {"B",   "KB",    "KiB", "MB", "MiB",  "GB",      "GiB",          "TB",
                                    "TiB", "bytes", "ms",  "s",  "secs", "seconds", "milliseconds", NULL};
static const char *const before_code[] = {"code", "status", "errno", "SQLSTATE", "exitCode", NULL};
static const char *const before_name[] = {"host", "node", "pod", NULL};

static bool is_among(ag_str word, const char *const *words)
{
    while (*words && !ag_str_is_nocase(word, *words))
        words++;
    return *words;
}

static bool ends_word(char c)
{
    return (unsigned char)c <= ' ' || strchr("()[]{}<>,;='\"`", c);
}

/* The punctuation after the word is left out. */
static ag_str leading_word(ag_str text)
{
    size_t length = 0;
    while (length < text.len && !ends_word(text.ptr[length]))
        length++;
    while (length && (text.ptr[length - 1] == '.' || text.ptr[length - 1] == ':'))
        length--;
    return ag_str_head(text, length);
}

static bool varies(ag_str word)
{
    if (ag_str_ends(word, "Exception") || ag_str_ends(word, "Error"))
        return false;
    for (size_t i = 0; i < word.len; i++)
        if (ag_is_digit(word.ptr[i]) || word.ptr[i] == '/')
            return true;
    return false;
}

/* Returns the length of the quotation that begins at `place`, or 0. An apostrophe begins none. */
static size_t quotation_at(ag_str line, size_t place)
{
    char quote = line.ptr[place];
    if ((quote != '\'' && quote != '"') || (place && ag_is_alphanumeric(line.ptr[place - 1])))
        return 0;
    const char *end = memchr(line.ptr + place + 1, quote, line.len - place - 1);
    return end ? (size_t)(end - line.ptr) - place + 1 : 0;
}

static void add_word(ag_str word, ag_str previous, bool follows_colon, ag_buf *out)
{
    enum { MAX_CODE = 5 };
    if (varies(word)) {
        bool is_code = word.len <= MAX_CODE && is_among(previous, before_code);
        ag_buf_add_str(out, is_code ? word : AG_STR("*"));
    } else if (follows_colon && is_among(previous, before_name)) {
        ag_buf_add_char(out, '*');
    } else if (ag_str_ends(ag_buf_str(out), "* ") && is_among(word, units)) {
        out->len--;
    } else {
        ag_buf_add_str(out, word);
    }
}

void ag_error_pattern(ag_str line, ag_buf *out)
{
    line = ag_str_cut(line, MAX_LINE);
    size_t start = out->len, place = 0;
    ag_str error_class = ag_error_class(line), previous = AG_NO_STR;
    if (error_class.ptr) {
        ag_buf_printf(out, "[%.*s", AG_FMT(error_class));
        place = (size_t)(error_class.ptr - line.ptr) + error_class.len;
    }
    while (place < line.len && out->len - start <= MAX_PATTERN) {
        size_t quoted = quotation_at(line, place);
        ag_str word = leading_word(ag_str_from(line, place));
        if (quoted) {
            ag_buf_add_char(out, '*');
            place += quoted;
        } else if (word.len) {
            add_word(word, previous, place > 1 && line.ptr[place - 2] == ':', out);
            previous = word;
            place += word.len;
        } else {
            ag_buf_add_char(out, line.ptr[place++]);
        }
    }
    out->len = start + ag_str_cut(ag_str_from(ag_buf_str(out), start), MAX_PATTERN).len;
}
