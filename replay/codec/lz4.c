/* Spark's lz4 is lz4-java's block stream. Integers are little-endian:
 *
 *   "LZ4Block"  method | n (1)  payload length (4)  text length (4)  checksum (4)  payload
 *
 * A block holds at most 1024 << n bytes. One without text ends a stream, and another stream may follow.
 * The frame format of the lz4 command is a different thing, and comes second in this file. */
#include "replay/codec/codec.h"

#include <lz4.h>
#include <lz4frame.h>
#include <xxhash.h>

enum { METHOD_AT = 8, PAYLOAD_LENGTH_AT = 9, TEXT_LENGTH_AT = 13, CHECKSUM_AT = 17, HEADER = 21 };
enum { STORED = 0x10, COMPRESSED = 0x20, BEST_RATIO = 255, CHECKSUM_MASK = 0x0FFFFFFF };
static const uint32_t CHECKSUM_SEED = 0x9747B28C;

static ag_unit measure_block(ag_str bytes, size_t size)
{
    (void)size;
    if (!ag_may_start(bytes, AG_STR("LZ4Block")))
        return AG_BAD_UNIT;
    if (bytes.len < HEADER)
        return ag_short_unit(HEADER);
    int method = bytes.ptr[METHOD_AT] & 0xF0;
    size_t payload = ag_load32(bytes.ptr + PAYLOAD_LENGTH_AT), text = ag_load32(bytes.ptr + TEXT_LENGTH_AT);
    if (text > (size_t)1024 << (bytes.ptr[METHOD_AT] & 0x0F))
        return AG_BAD_UNIT;
    bool is_possible = method == STORED ? payload == text
                                        : method == COMPRESSED && payload <= (size_t)LZ4_compressBound((int)text) &&
                                              text <= payload * BEST_RATIO;
    return is_possible ? ag_block_unit(bytes, HEADER + payload, text) : AG_BAD_UNIT;
}

static const char *decode_block(const char *bytes, ag_unit unit, ag_piece *piece)
{
    if (!unit.text)
        return NULL;
    char *text = ag_buf_reserve(&piece->text, unit.text);
    if ((bytes[METHOD_AT] & 0xF0) == STORED)
        memcpy(text, bytes + HEADER, unit.text);
    else if (LZ4_decompress_safe(bytes + HEADER, text, (int)unit.packed - HEADER, (int)unit.text) != (int)unit.text)
        return "the block does not decompress";
    if ((XXH32(text, unit.text, CHECKSUM_SEED) & CHECKSUM_MASK) != ag_load32(bytes + CHECKSUM_AT))
        return "the block's checksum is wrong";
    piece->text.len += unit.text;
    return NULL;
}

const ag_codec ag_lz4 = {"lz4", 'L', measure_block, decode_block};

static ag_unit measure_frame(ag_str bytes, size_t size)
{
    (void)size;
    return ag_stream_unit(bytes, AG_STR("\x04\x22\x4D\x18"));
}

static void *open_frame(void)
{
    LZ4F_dctx *context;
    AG_ASSERT(!LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)));
    return context;
}

static ag_step step_frame(ag_stream_io *io)
{
    /* A call that fails does not tell what it wrote, so each gets too little input to finish a block and fail on the
     * next, unless blocks are tiny. */
    size_t used = AG_MIN(io->input.len, (size_t)512), made = io->room;
    size_t result = LZ4F_decompress(io->state, ag_buf_reserve(io->text, made), &made, io->input.ptr, &used, NULL);
    if (LZ4F_isError(result)) {
        io->cause = LZ4F_getErrorName(result);
        return AG_STEP_BAD;
    }
    io->input = ag_str_from(io->input, used);
    io->text->len += made;
    return !result ? AG_STEP_DONE : used || made ? AG_STEP_MORE : AG_STEP_NEEDS_INPUT;
}

static void close_frame(void *state)
{
    LZ4F_freeDecompressionContext(state);
}

const ag_codec ag_lz4_frame = {"lz4", 0x04, measure_frame, NULL, open_frame, step_frame, close_frame};
