/* What the decoder needs to know of a format. A file is a row of units (blocks, frames or members), each of which
 * either decodes alone, on any thread, or has to be streamed. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

typedef struct ag_codec ag_codec;

/* A thread keeps one piece and reuses it. Zeroed is ready. */
typedef struct {
    ag_buf text;
    /* Set if damaged bytes were passed over, with the offset and cause. A line break stands in their place. */
    ag_error damage;
    /* What ag_piece_unpack has left to do. */
    const ag_codec *codec;
    ag_buf packed;
    int64_t packed_offset;
    void *zstd;
} ag_piece;

/* The largest block that lz4-java writes, and the most that one unit can make us hold. */
enum { AG_MAX_BLOCK = 32 << 20 };

typedef enum {
    AG_UNIT_BLOCK,  /* all there, and decodes alone */
    AG_UNIT_STREAM, /* too large to hold, or of unknown length */
    AG_UNIT_SHORT,  /* takes more bytes, or more bytes to tell */
    AG_UNIT_BAD,
} ag_unit_kind;

typedef struct {
    ag_unit_kind kind;
    size_t packed; /* a block's length in the file; for a short unit, how many bytes to come back with */
    size_t text;   /* a block's decoded length, or an estimate; 0 for a mark that holds no text */
} ag_unit;

typedef enum {
    AG_STEP_MORE,
    AG_STEP_NEEDS_INPUT, /* cannot go on without more input */
    AG_STEP_DONE,        /* The unit has ended. */
    AG_STEP_BAD,
} ag_step;

typedef struct {
    void *state;
    ag_str input; /* A step takes what it has used off the front. */
    ag_buf *text;
    size_t room;       /* how much text is wanted; a step may add a block more */
    const char *cause; /* of AG_STEP_BAD */
} ag_stream_io;

struct ag_codec {
    const char *name;
    char lead; /* the first byte of a unit that holds text */

    /* Reads the headers of the unit that `bytes` begin with. One of much more than `size` bytes of text is streamed, if
     * the codec can. */
    ag_unit (*measure)(ag_str bytes, size_t size);

    /* Adds a block's text, or what can be saved of it, to the piece. Returns NULL, or what is wrong. */
    const char *(*decode)(const char *bytes, ag_unit unit, ag_piece *piece);

    /* Streams one unit. A codec without state has only `step`. */
    void *(*open)(void);
    ag_step (*step)(ag_stream_io *io);
    void (*close)(void *state);
};

extern const ag_codec ag_lz4, ag_lz4_frame, ag_lzf, ag_snappy, ag_zstd, ag_gzip, ag_utf16_le, ag_utf16_be;

void ag_zstd_release(void *context); /* a piece's; accepts NULL */

#define AG_BAD_UNIT ((ag_unit){AG_UNIT_BAD})

/* Whether the bytes begin with the magic, as far as they go. */
static inline bool ag_may_start(ag_str bytes, ag_str magic)
{
    return ag_str_eq(ag_str_head(bytes, magic.len), ag_str_head(magic, bytes.len));
}

static inline ag_unit ag_short_unit(size_t needed)
{
    return (ag_unit){AG_UNIT_SHORT, needed};
}

static inline ag_unit ag_block_unit(ag_str bytes, size_t packed, size_t text)
{
    return (ag_unit){bytes.len < packed ? AG_UNIT_SHORT : AG_UNIT_BLOCK, packed, text};
}

/* For a codec that only streams, and whose units begin with a magic. */
static inline ag_unit ag_stream_unit(ag_str bytes, ag_str magic)
{
    if (!ag_may_start(bytes, magic))
        return AG_BAD_UNIT;
    return bytes.len < magic.len ? ag_short_unit(magic.len) : (ag_unit){AG_UNIT_STREAM};
}
