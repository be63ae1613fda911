/* A growable byte buffer, and the varints that stored values are made of. Zeroed is empty. */
#pragma once

#include "base/str.h"

/* Vector code may read or scribble this far past the bytes that it needs. */
enum { AG_PADDING = 128 };

typedef struct {
    char *data; /* AG_PADDING spare bytes always follow the capacity. */
    size_t len, capacity;
} ag_buf;

void ag_buf_grow(ag_buf *buf, size_t more);
void ag_buf_free(ag_buf *buf);
void ag_buf_printf(ag_buf *buf, const char *format, ...) AG_PRINTF(2);

/* Appends text with each ill-formed byte as U+FFFD. Returns whether it was valid UTF-8. */
bool ag_buf_add_utf8(ag_buf *buf, ag_str text);

/* Replaces the content with bytes that another core is going to read, writing past the caches where that is possible.
 */
void ag_buf_set_for_other_core(ag_buf *buf, ag_str bytes);

/* Appends text with each control character as \xNN. */
void ag_buf_add_printable(ag_buf *buf, ag_str text);

/* Appends text with its backslash escapes undone, as C and protobuf write them. */
void ag_buf_add_unescaped(ag_buf *buf, ag_str text);

/* Room for `more` bytes at the end; the caller adds what it wrote to len. */
static inline char *ag_buf_reserve(ag_buf *buf, size_t more)
{
    if (AG_UNLIKELY(buf->capacity - buf->len <= more))
        ag_buf_grow(buf, more);
    return buf->data + buf->len;
}

static inline void ag_buf_add(ag_buf *buf, const void *bytes, size_t count)
{
    if (count) /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an absent text has no length */
        memcpy(ag_buf_reserve(buf, count), bytes, count);
    buf->len += count;
}

static inline void ag_buf_add_str(ag_buf *buf, ag_str text)
{
    ag_buf_add(buf, text.ptr, text.len);
}

static inline void ag_buf_add_char(ag_buf *buf, char c)
{
    *ag_buf_reserve(buf, 1) = c;
    buf->len++;
}

static inline ag_str ag_buf_str(const ag_buf *buf)
{
    return (ag_str){buf->data ? buf->data : "", buf->len};
}

static inline void ag_buf_add_varint(ag_buf *buf, uint64_t value)
{
    char *out = ag_buf_reserve(buf, 10);
    for (; value >= 0x80; value >>= 7)
        *out++ = (char)(value | 0x80);
    *out++ = (char)value;
    buf->len = (size_t)(out - buf->data);
}

/* Takes a varint off the front of *bytes. False if it is cut or too long. */
static inline bool ag_take_varint(ag_str *bytes, uint64_t *value)
{
    if (bytes->len && !(bytes->ptr[0] & 0x80)) {
        *value = (unsigned char)*bytes->ptr++;
        bytes->len--;
        return true;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < bytes->len && i < 10; i++) {
        sum |= (uint64_t)(bytes->ptr[i] & 0x7F) << (7 * i);
        if (!(bytes->ptr[i] & 0x80)) {
            *bytes = (ag_str){bytes->ptr + i + 1, bytes->len - i - 1};
            *value = sum;
            return true;
        }
    }
    return false;
}

static inline uint64_t ag_zigzag(int64_t value)
{
    return ((uint64_t)value << 1) ^ (uint64_t)(value >> 63);
}

static inline int64_t ag_unzigzag(uint64_t value)
{
    return (int64_t)((value >> 1) ^ -(value & 1));
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns and the scanner assume little-endian words");

static inline uint64_t ag_load64(const void *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline uint32_t ag_load32(const void *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}
