#include "base/str.h"

#include <strings.h>

bool ag_str_ends(ag_str text, const char *suffix)
{
    size_t length = strlen(suffix);
    return text.len >= length && ag_str_is(ag_str_from(text, text.len - length), suffix);
}

bool ag_str_is_nocase(ag_str text, const char *other)
{
    return text.len == strlen(other) && (!text.len || !strncasecmp(text.ptr, other, text.len));
}

const char *ag_str_find(ag_str text, ag_str part)
{
    return text.ptr && part.ptr ? memmem(text.ptr, text.len, part.ptr, part.len) : NULL;
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static bool starts_nocase(const char *text, ag_str part)
{
    size_t same = 0;
    while (same < part.len && lower(text[same]) == lower(part.ptr[same]))
        same++;
    return same == part.len;
}

/* Sixteen places are tried at once by the part's first and last bytes, and few get past that. */
const char *ag_str_find_nocase(ag_str text, ag_str part)
{
    typedef char bytes __attribute__((vector_size(16)));
    size_t start = 0;
    for (; part.len && start + part.len - 1 + sizeof(bytes) <= text.len; start += sizeof(bytes)) {
        bytes firsts, lasts;
        memcpy(&firsts, text.ptr + start, sizeof firsts);
        memcpy(&lasts, text.ptr + start + part.len - 1, sizeof lasts);
        bytes fits =
            ((firsts | 32) == (char)(part.ptr[0] | 32)) & ((lasts | 32) == (char)(part.ptr[part.len - 1] | 32));
        uint64_t halves[2];
        memcpy(halves, &fits, sizeof halves);
        for (size_t i = 0; (halves[0] | halves[1]) && i < sizeof fits; i++)
            if (fits[i] && starts_nocase(text.ptr + start + i, part))
                return text.ptr + start + i;
    }
    for (; start + part.len <= text.len; start++)
        if (starts_nocase(ag_str_from(text, start).ptr, part))
            return ag_str_from(text, start).ptr;
    return NULL;
}

bool ag_str_contains_nocase(ag_str text, ag_str part)
{
    return !part.len || ag_str_find_nocase(text, part);
}

ag_str ag_str_cut(ag_str text, size_t count)
{
    while (count < text.len && count && (text.ptr[count] & 0xC0) == 0x80)
        count--;
    return ag_str_head(text, count);
}

ag_str ag_str_trim(ag_str text)
{
    while (text.len && (unsigned char)text.ptr[0] <= ' ')
        text = ag_str_from(text, 1);
    while (text.len && (unsigned char)text.ptr[text.len - 1] <= ' ')
        text.len--;
    return text;
}

ag_str ag_str_first_line(ag_str text)
{
    ag_str rest = ag_str_trim(text), line = text;
    ag_str_split(&rest, '\n', &line);
    return ag_str_trim(line);
}

/* UTF-16 puts surrogate pairs (lead bytes from 0xF0) before U+E000..U+FFFF (0xEE and 0xEF). */
static int utf16_rank(char c)
{
    unsigned char byte = (unsigned char)c;
    return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte;
}

int ag_str_compare(ag_str a, ag_str b)
{
    for (size_t i = 0; i < AG_MIN(a.len, b.len); i++)
        if (a.ptr[i] != b.ptr[i])
            return utf16_rank(a.ptr[i]) - utf16_rank(b.ptr[i]);
    return AG_COMPARE(a.len, b.len);
}

int ag_compare_strs(const void *a, const void *b)
{
    return ag_str_compare(*(const ag_str *)a, *(const ag_str *)b);
}

int ag_compare_i64s(const void *a, const void *b)
{
    return AG_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

bool ag_str_split(ag_str *rest, char separator, ag_str *part)
{
    if (!rest->ptr)
        return false;
    const char *found = memchr(rest->ptr, separator, rest->len);
    *part = found ? ag_str_head(*rest, (size_t)(found - rest->ptr)) : *rest;
    *rest = found ? ag_str_from(*rest, part->len + 1) : AG_NO_STR;
    return true;
}

bool ag_str_to_i64(ag_str text, int64_t *value)
{
    bool negative = text.len && text.ptr[0] == '-';
    size_t start = negative || (text.len && text.ptr[0] == '+');
    int64_t sum = 0;
    for (size_t i = start; i < text.len; i++) {
        int digit = text.ptr[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, negative ? -digit : digit, &sum))
            return false;
    }
    if (text.len == start)
        return false;
    *value = sum;
    return true;
}

size_t ag_utf8_length(const char *at, size_t available)
{
    const unsigned char *bytes = (const unsigned char *)at;
    unsigned lead = bytes[0];
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || length > available)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and code points past U+10FFFF. */
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

size_t ag_utf8_encode(char out[4], uint32_t code_point)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)(lead[length] | code_point);
    return length;
}

static size_t digits_at(ag_str text, size_t start)
{
    size_t end = start;
    while (end < text.len && ag_is_digit(text.ptr[end]))
        end++;
    return end - start;
}

int ag_str_compare_naturally(ag_str a, ag_str b)
{
    for (size_t i = 0; i < a.len && i < b.len; i++) {
        bool begins_numbers = ag_is_digit(a.ptr[i]) && ag_is_digit(b.ptr[i]) && !(i && ag_is_digit(a.ptr[i - 1]));
        int order = begins_numbers ? AG_COMPARE(digits_at(a, i), digits_at(b, i)) : 0;
        int left = (unsigned char)a.ptr[i] | (ag_is_letter(a.ptr[i]) ? 0x20 : 0),
            right = (unsigned char)b.ptr[i] | (ag_is_letter(b.ptr[i]) ? 0x20 : 0);
        if (order || left != right)
            return order ? order : AG_COMPARE(left, right);
    }
    return a.len != b.len ? AG_COMPARE(a.len, b.len) : ag_str_compare(a, b);
}
