/* Spark's lzf is a row of compress-lzf's chunks, with big-endian lengths and no checksum:
 *
 *   "ZV" 0  length (2)  text
 *   "ZV" 1  payload length (2)  text length (2)  payload */
#include "replay/codec/codec.h"

#include <liblzf/lzf.h>

enum { METHOD_AT = 2, STORED = 0, COMPRESSED = 1, STORED_HEADER = 5, COMPRESSED_HEADER = 7 };

static size_t length_at(const char *at)
{
    return (size_t)(uint8_t)at[0] << 8 | (uint8_t)at[1];
}

static ag_unit measure(ag_str bytes, size_t size)
{
    (void)size;
    if (!ag_may_start(bytes, AG_STR("ZV")) || (bytes.len > METHOD_AT && (uint8_t)bytes.ptr[METHOD_AT] > COMPRESSED))
        return AG_BAD_UNIT;
    if (bytes.len < STORED_HEADER)
        return ag_short_unit(STORED_HEADER);
    size_t payload = length_at(bytes.ptr + 3);
    if (bytes.ptr[METHOD_AT] == STORED)
        return ag_block_unit(bytes, STORED_HEADER + payload, payload);
    if (bytes.len < COMPRESSED_HEADER)
        return ag_short_unit(COMPRESSED_HEADER);
    size_t text = length_at(bytes.ptr + 5);
    return payload && text ? ag_block_unit(bytes, COMPRESSED_HEADER + payload, text) : AG_BAD_UNIT;
}

static const char *decode(const char *bytes, ag_unit unit, ag_piece *piece)
{
    char *text = ag_buf_reserve(&piece->text, unit.text);
    if (bytes[METHOD_AT] == STORED)
        memcpy(text, bytes + STORED_HEADER, unit.text);
    else if (lzf_decompress(bytes + COMPRESSED_HEADER, (unsigned)unit.packed - COMPRESSED_HEADER, text,
                            (unsigned)unit.text) != unit.text)
        return "the block does not decompress";
    piece->text.len += unit.text;
    return NULL;
}

const ag_codec ag_lzf = {"lzf", 'Z', measure, decode};
