#include "server/http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

struct ag_gzip {
    z_stream stream;
};

ag_gzip *ag_gzip_new(void)
{
    enum { WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };
    ag_gzip *gzip = AG_NEW(ag_gzip);
    /* Our JSON repeats itself so much that slower levels gain little. */
    int result = deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    if (result == Z_OK)
        return gzip;
    free(gzip);
    return NULL;
}

void ag_gzip_free(ag_gzip *gzip)
{
    if (gzip)
        deflateEnd(&gzip->stream);
    free(gzip);
}

void ag_gzip_add(ag_gzip *gzip, ag_str bytes, bool is_last, ag_buf *out)
{
    enum { MAX_INPUT_SIZE = 1 << 30, ROOM = 16 << 10 }; /* zlib counts in 32 bits */
    z_stream *stream = &gzip->stream;
    do {
        if (!stream->avail_in) {
            stream->next_in = (const Bytef *)bytes.ptr;
            stream->avail_in = (uInt)ag_str_head(bytes, MAX_INPUT_SIZE).len;
            bytes = ag_str_from(bytes, MAX_INPUT_SIZE);
        }
        stream->next_out = (Bytef *)ag_buf_reserve(out, ROOM);
        stream->avail_out = ROOM;
        deflate(stream, bytes.len ? Z_NO_FLUSH : is_last ? Z_FINISH : Z_SYNC_FLUSH);
        out->len += ROOM - stream->avail_out;
    } while (bytes.len || !stream->avail_out);
}
