/* Spark's snappy is snappy-java's stream, with big-endian integers and no checksum:
 *
 *   0x82 "SNAPPY" 0  version (4)  compatible version (4)      first, and again wherever streams were joined
 *   payload length (4)  payload                               a raw block, which begins with its text length */
#include "replay/codec/codec.h"

#include <snappy-c.h>

enum { STREAM_HEADER = 16, HEADER = 4, MAX_VARINT = 5, BEST_RATIO = 22 };

static ag_unit measure(ag_str bytes, size_t size)
{
    (void)size;
    if (bytes.len <= HEADER)
        return ag_short_unit(HEADER + 1);
    if (ag_may_start(bytes, AG_STR("\x82SNAPPY\0")))
        return ag_block_unit(bytes, STREAM_HEADER, 0);
    size_t payload = __builtin_bswap32(ag_load32(bytes.ptr));
    size_t room = AG_MIN(payload, (size_t)MAX_VARINT);
    ag_str varint = ag_str_head(ag_str_from(bytes, HEADER), room);
    uint64_t text;
    if (!ag_take_varint(&varint, &text))
        return varint.len < room ? ag_short_unit(bytes.len + 1) : AG_BAD_UNIT;
    if (text > AG_MAX_BLOCK || text > payload * BEST_RATIO || payload > snappy_max_compressed_length(text))
        return AG_BAD_UNIT;
    return ag_block_unit(bytes, HEADER + payload, text);
}

static const char *decode(const char *bytes, ag_unit unit, ag_piece *piece)
{
    size_t made = unit.text;
    if (made && snappy_uncompress(bytes + HEADER, unit.packed - HEADER, ag_buf_reserve(&piece->text, made), &made))
        return "the block does not decompress";
    piece->text.len += made;
    return NULL;
}

const ag_codec ag_snappy = {"snappy", 0, measure, decode};
