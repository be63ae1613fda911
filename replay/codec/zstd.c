/* Standard zstd frames. Spark ends one at every flush and gives none a content size, so a log is a mix of thousands of
 * tiny frames and a few huge ones, and a running log ends within one. Integers are little-endian:
 *
 *   magic (4)  descriptor (1)  fields that the descriptor names  blocks  checksum (4, if the descriptor says so)
 *   a block:  length << 3 | type << 1 | is last (3)  payload
 *   a skippable frame:  0x5? "*M" 0x18  length (4)  payload */
#include "replay/codec/codec.h"

#include <stdatomic.h>
#include <zstd.h>

enum { MAGIC = 4, SKIPPABLE_HEADER = 8, BLOCK_HEADER = 3, CHECKSUM = 4, FULL_BLOCK = ZSTD_BLOCKSIZE_MAX };
enum { HAS_CHECKSUM = 0x04, RESERVED_BIT = 0x08, SINGLE_SEGMENT = 0x20 };
enum { RUN_BLOCK = 1, RESERVED_BLOCK = 3 };

/* A frame's last block is taken to hold this much. The floor bounds how far a piece can exceed its size. */
enum { DEFAULT_RATIO = 12, MIN_ESTIMATE = FULL_BLOCK / 32 };

/* Contexts outlive their users, because a listing opens thousands of logs a second, and a new context's buffers cost
 * more in page faults than the reading does. */
enum { MAX_SPARE = 4 << 20 };
static _Atomic(ZSTD_DCtx *) spares[8];

static ZSTD_DCtx *take_context(void)
{
    ZSTD_DCtx *context = NULL;
    for (size_t i = 0; i < AG_COUNT(spares) && !context; i++)
        context = atomic_exchange(&spares[i], NULL);
    if (!context)
        context = ZSTD_createDCtx();
    AG_ASSERT(context);
    ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
    return context;
}

void ag_zstd_release(void *context)
{
    if (ZSTD_sizeof_DCtx(context) <= MAX_SPARE)
        for (size_t i = 0; i < AG_COUNT(spares) && context; i++)
            context = atomic_exchange(&spares[i], context);
    ZSTD_freeDCtx(context);
}

static size_t frame_header_length(const char *frame)
{
    static const uint8_t dictionary_id[] = {0, 1, 2, 4}, content_size[] = {0, 2, 4, 8};
    uint8_t descriptor = (uint8_t)frame[MAGIC];
    size_t fields = dictionary_id[descriptor & 3] + content_size[descriptor >> 6];
    bool has_one_byte_field = !(descriptor & SINGLE_SEGMENT) || descriptor >> 6 == 0; /* the window, or the size */
    return MAGIC + 1 + fields + has_one_byte_field;
}

typedef struct {
    size_t length; /* It includes the header, and is 0 if the header is invalid. */
    bool is_last;
} block;

static block block_at(const char *at)
{
    uint32_t header = 0;
    memcpy(&header, at, BLOCK_HEADER);
    uint32_t type = header >> 1 & 3, length = header >> 3;
    if (type == RESERVED_BLOCK || length > FULL_BLOCK)
        return (block){0};
    return (block){BLOCK_HEADER + (type == RUN_BLOCK ? 1 : length), header & 1};
}

static ag_unit measure_skippable(ag_str bytes)
{
    if ((bytes.ptr[0] & 0xF0) != 0x50 || !ag_may_start(ag_str_from(bytes, 1), AG_STR("*M\x18")))
        return AG_BAD_UNIT;
    if (bytes.len < SKIPPABLE_HEADER)
        return ag_short_unit(SKIPPABLE_HEADER);
    size_t length = ag_load32(bytes.ptr + MAGIC);
    return length > AG_MAX_BLOCK ? AG_BAD_UNIT : ag_block_unit(bytes, SKIPPABLE_HEADER + length, 0);
}

static ag_unit measure(ag_str bytes, size_t size)
{
    if (!ag_may_start(bytes, AG_STR("\x28\xB5\x2F\xFD")))
        return measure_skippable(bytes);
    if (bytes.len <= MAGIC)
        return ag_short_unit(MAGIC + 1);
    if (bytes.ptr[MAGIC] & RESERVED_BIT)
        return AG_BAD_UNIT;
    size_t at = frame_header_length(bytes.ptr);
    for (size_t text = 0;; text += FULL_BLOCK) {
        if (text / 2 > size)
            return (ag_unit){AG_UNIT_STREAM};
        if (bytes.len < at + BLOCK_HEADER)
            return ag_short_unit(at + BLOCK_HEADER);
        block next = block_at(bytes.ptr + at);
        if (!next.length) /* Streaming saves the blocks before it. */
            return text ? (ag_unit){AG_UNIT_STREAM} : AG_BAD_UNIT;
        at += next.length;
        if (next.is_last)
            return ag_block_unit(bytes, at + (bytes.ptr[MAGIC] & HAS_CHECKSUM ? CHECKSUM : 0),
                                 text + AG_MIN(MIN_ESTIMATE + next.length * DEFAULT_RATIO, (size_t)FULL_BLOCK));
        if (bytes.len < at)
            return ag_short_unit(at);
    }
}

typedef struct {
    ZSTD_DCtx *context;
    enum { AT_HEADER, AT_BLOCK, AT_CHECKSUM } place;
} frame;

static void *open_frame(void)
{
    frame *opened = AG_NEW(frame);
    opened->context = take_context();
    return opened;
}

static void close_frame(void *state)
{
    ag_zstd_release(((frame *)state)->context);
    free(state);
}

/* The library gets one whole part of the frame at a time. A call that fails then loses no earlier text, and leaves the
 * input at the faulty part, where the search for the next frame has to begin. */
static ag_step step(ag_stream_io *io)
{
    frame *current = io->state;
    block part = {CHECKSUM};
    if (io->input.len < (current->place == AT_HEADER ? MAGIC + 1 : BLOCK_HEADER))
        return AG_STEP_NEEDS_INPUT;
    if (current->place == AT_HEADER)
        part.length = frame_header_length(io->input.ptr);
    else if (current->place == AT_BLOCK)
        part = block_at(io->input.ptr);
    if (!part.length) {
        io->cause = "the block's header is impossible";
        return AG_STEP_BAD;
    }
    if (io->input.len < part.length)
        return AG_STEP_NEEDS_INPUT;
    ZSTD_inBuffer input = {io->input.ptr, part.length, 0};
    ZSTD_outBuffer output = {ag_buf_reserve(io->text, FULL_BLOCK), FULL_BLOCK, 0};
    size_t result = ZSTD_decompressStream(current->context, &output, &input);
    if (ZSTD_isError(result)) {
        io->cause = ZSTD_getErrorName(result);
        return AG_STEP_BAD;
    }
    io->input = ag_str_from(io->input, part.length);
    io->text->len += output.pos;
    current->place = part.is_last ? AT_CHECKSUM : AT_BLOCK;
    return result ? AG_STEP_MORE : AG_STEP_DONE;
}

static const char *decode(const char *bytes, ag_unit unit, ag_piece *piece)
{
    if (!unit.text)
        return NULL;
    if (!piece->zstd)
        piece->zstd = take_context();
    size_t room = unit.text + FULL_BLOCK; /* Only the last block's length was a guess. */
    size_t result = ZSTD_decompressDCtx(piece->zstd, ag_buf_reserve(&piece->text, room), room, bytes, unit.packed);
    if (!ZSTD_isError(result)) {
        piece->text.len += result;
        return NULL;
    }
    ag_stream_io salvage = {open_frame(), {bytes, unit.packed}, &piece->text};
    while (step(&salvage) == AG_STEP_MORE)
        continue;
    close_frame(salvage.state);
    return ZSTD_getErrorName(result);
}

const ag_codec ag_zstd = {"zstd", 0x28, measure, decode, open_frame, step, close_frame};
