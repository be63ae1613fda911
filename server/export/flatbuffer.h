/* As much of FlatBuffers as Arrow's messages need, written front to back: each object is appended after the one that
 * refers to it, and fills in that reference. The buffer begins with four bytes that refer to the root table.
 *
 * Each field of a table takes eight aligned bytes. A reader finds a narrower value in the first of them. */
#pragma once

#include "base/buf.h"

#define AG_FLAT_ABSENT INT64_MIN

enum { AG_FLAT_LATER = 0 }; /* a reference, until its object is appended */

/* Each takes the place of the reference, and the first two return that of the first field or item. */
size_t ag_flat_table(ag_buf *buf, size_t reference, const int64_t *fields, size_t count);
size_t ag_flat_vector(ag_buf *buf, size_t reference, const void *items, size_t count, size_t item_size); /* NULL: 0s */
void ag_flat_string(ag_buf *buf, size_t reference, ag_str text);

#define AG_FLAT_TABLE(buf, reference, ...) \
    ag_flat_table(buf, reference, (const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static inline size_t ag_flat_field(size_t table, size_t number)
{
    return table + number * sizeof(int64_t);
}

static inline void ag_add_zeros(ag_buf *buf, size_t count)
{
    memset(ag_buf_reserve(buf, count), 0, count);
    buf->len += count;
}

static inline size_t ag_padding_to_8(size_t length)
{
    return -length & 7;
}
