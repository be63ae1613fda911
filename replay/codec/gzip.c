/* gzip, of one member or many. */
#include "replay/codec/codec.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WRAPPER = 16, MAX_AT_ONCE = 1 << 30 };

static ag_unit measure(ag_str bytes, size_t size)
{
    (void)size;
    return ag_stream_unit(bytes, AG_STR("\x1F\x8B\x08"));
}

static void *open_member(void)
{
    z_stream *stream = AG_NEW(z_stream);
    AG_ASSERT(inflateInit2(stream, GZIP_WRAPPER + MAX_WBITS) == Z_OK);
    return stream;
}

static ag_step step(ag_stream_io *io)
{
    z_stream *stream = io->state;
    stream->next_in = (const Bytef *)io->input.ptr;
    stream->avail_in = (uInt)AG_MIN(io->input.len, (size_t)MAX_AT_ONCE);
    stream->avail_out = (uInt)AG_MIN(io->room, (size_t)MAX_AT_ONCE);
    stream->next_out = (Bytef *)ag_buf_reserve(io->text, stream->avail_out);
    int result = inflate(stream, Z_NO_FLUSH);
    io->input = ag_str_from(io->input, (size_t)((const char *)stream->next_in - io->input.ptr));
    io->text->len = (size_t)((char *)stream->next_out - io->text->data);
    switch (result) {
    case Z_OK:
        return AG_STEP_MORE;
    case Z_BUF_ERROR:
        return AG_STEP_NEEDS_INPUT;
    case Z_STREAM_END:
        return AG_STEP_DONE;
    default:
        io->cause = stream->msg ? stream->msg : zError(result);
        return AG_STEP_BAD;
    }
}

static void close_member(void *state)
{
    inflateEnd(state);
    free(state);
}

const ag_codec ag_gzip = {"gzip", 0x1F, measure, NULL, open_member, step, close_member};
