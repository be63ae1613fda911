#include "server/export/flatbuffer.h"

static void add_u16(ag_buf *buf, size_t value)
{
    ag_buf_add(buf, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
}

/* A table and a vector both begin with four bytes, after which their content is aligned. Returns where that begins. */
static size_t begin_object(ag_buf *buf, size_t reference)
{
    ag_add_zeros(buf, ag_padding_to_8(buf->len + sizeof(uint32_t)));
    uint32_t distance = (uint32_t)(buf->len - reference);
    memcpy(buf->data + reference, &distance, sizeof distance);
    return buf->len + sizeof(uint32_t);
}

static void add_u32(ag_buf *buf, size_t value)
{
    ag_buf_add(buf, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

size_t ag_flat_table(ag_buf *buf, size_t reference, const int64_t *fields, size_t count)
{
    /* The vtable: its own size, the table's, and the place of each field in the table. */
    ag_add_zeros(buf, ag_padding_to_8(buf->len));
    size_t vtable = buf->len;
    add_u16(buf, (2 + count) * sizeof(uint16_t));
    add_u16(buf, ag_flat_field(sizeof(uint32_t), count));
    for (size_t i = 0; i < count; i++)
        add_u16(buf, fields[i] == AG_FLAT_ABSENT ? 0 : ag_flat_field(sizeof(uint32_t), i));

    size_t first = begin_object(buf, reference);
    add_u32(buf, buf->len - vtable);
    ag_buf_add(buf, fields, count * sizeof *fields);
    return first;
}

size_t ag_flat_vector(ag_buf *buf, size_t reference, const void *items, size_t count, size_t item_size)
{
    size_t first = begin_object(buf, reference);
    add_u32(buf, count);
    if (items)
        ag_buf_add(buf, items, count * item_size);
    else
        ag_add_zeros(buf, count * item_size);
    return first;
}

void ag_flat_string(ag_buf *buf, size_t reference, ag_str text)
{
    ag_flat_vector(buf, reference, text.ptr, text.len, 1);
    ag_buf_add_char(buf, '\0');
}
