#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

void ag_buf_grow(ag_buf *buf, size_t more)
{
    buf->capacity = AG_MAX(buf->len + more + 1, buf->capacity * 2);
    buf->data = ag_realloc(buf->data, buf->capacity + AG_PADDING);
}

void ag_buf_free(ag_buf *buf)
{
    free(buf->data);
    *buf = (ag_buf){0};
}

void ag_buf_printf(ag_buf *buf, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(ag_buf_reserve(buf, room), room, format, arguments);
        va_end(arguments);
        if (length < 0)
            return;
        if ((size_t)length < room) {
            buf->len += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

bool ag_buf_add_utf8(ag_buf *buf, ag_str text)
{
    size_t copied = 0, i = 0;
    while (i + 8 <= text.len && !(ag_load64(text.ptr + i) & UINT64_C(0x8080808080808080))) /* ASCII, by words */
        i += 8;
    while (i < text.len) {
        size_t length = text.ptr[i] & 0x80 ? ag_utf8_length(text.ptr + i, text.len - i) : 1;
        if (!length) {
            ag_buf_add(buf, text.ptr + copied, i - copied);
            ag_buf_add_str(buf, AG_STR("\xEF\xBF\xBD"));
            copied = ++i;
        }
        i += length;
    }
    ag_buf_add_str(buf, ag_str_from(text, copied));
    return !copied;
}

void ag_buf_add_printable(ag_buf *buf, ag_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte < ' ' || byte == 0x7F)
            ag_buf_printf(buf, "\\x%02X", byte);
        else
            ag_buf_add_char(buf, text.ptr[i]);
    }
}

void ag_buf_set_for_other_core(ag_buf *buf, ag_str bytes)
{
    buf->len = 0;
    char *out = ag_buf_reserve(buf, bytes.len);
    size_t done = 0;
#ifdef __SSE2__ /* malloc aligns to 16 bytes */
    for (; done + 64 <= bytes.len; done += 64)
        for (size_t i = done; i < done + 64; i += 16)
            _mm_stream_si128((__m128i *)(out + i), _mm_loadu_si128((const __m128i *)(bytes.ptr + i)));
    _mm_sfence();
#endif
    memcpy(out + done, bytes.ptr + done, bytes.len - done);
    buf->len = bytes.len;
}

static bool is_octal(ag_str text, size_t place)
{
    return place < text.len && text.ptr[place] >= '0' && text.ptr[place] <= '7';
}

void ag_buf_add_unescaped(ag_buf *buf, ag_str text)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    for (size_t i = 0; i < text.len;) {
        char c = text.ptr[i++];
        if (c == '\\' && is_octal(text, i)) { /* This is one byte of a character outside ASCII. */
            unsigned byte = 0;
            for (size_t end = i + 3; i < end && is_octal(text, i); i++)
                byte = byte * 8 + (unsigned)(text.ptr[i] - '0');
            c = (char)byte;
        } else if (c == '\\' && i < text.len) {
            c = text.ptr[i++];
            const char *letter = memchr(letters, c, sizeof letters - 1);
            if (letter)
                c = controls[letter - letters];
        }
        ag_buf_add_char(buf, c);
    }
}
