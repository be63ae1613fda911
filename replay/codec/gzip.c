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

static ag_step step(ag_flow *flow)
{
    z_stream *stream = flow->state;
    stream->next_in = (const Bytef *)flow->input.ptr;
    stream->avail_in = (uInt)AG_MIN(flow->input.len, (size_t)MAX_AT_ONCE);
    stream->avail_out = (uInt)AG_MIN(flow->room, (size_t)MAX_AT_ONCE);
    stream->next_out = (Bytef *)ag_buf_reserve(flow->text, stream->avail_out);
    int result = inflate(stream, Z_NO_FLUSH);
    flow->input = ag_str_from(flow->input, (size_t)((const char *)stream->next_in - flow->input.ptr));
    flow->text->len = (size_t)((char *)stream->next_out - flow->text->data);
    switch (result) {
    case Z_OK:
        return AG_STEP_MORE;
    case Z_BUF_ERROR:
        return AG_STEP_HUNGRY;
    case Z_STREAM_END:
        return AG_STEP_DONE;
    default:
        flow->cause = stream->msg ? stream->msg : zError(result);
        return AG_STEP_BAD;
    }
}

static void close_member(void *state)
{
    inflateEnd(state);
    free(state);
}

const ag_codec ag_gzip = {"gzip", 0x1F, measure, NULL, open_member, step, close_member};
