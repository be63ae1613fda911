#include "server/http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

/* A weight refuses when it is all zeros: q=0, q=0.000. */
static bool is_refused(ag_str parameters)
{
    for (ag_str value, name; ag_str_split(&parameters, ';', &value);) {
        ag_str_split(&value, '=', &name);
        if (!ag_str_is_nocase(ag_str_trim(name), "q"))
            continue;
        for (size_t i = 0; i < value.len; i++)
            if (value.ptr[i] >= '1' && value.ptr[i] <= '9')
                return false;
        return true;
    }
    return false;
}

bool ag_gzip_is_accepted(ag_str header)
{
    bool by_wildcard = false;
    for (ag_str item, coding; ag_str_split(&header, ',', &item);) {
        ag_str_split(&item, ';', &coding);
        coding = ag_str_trim(coding);
        if (ag_str_is_nocase(coding, "gzip") || ag_str_is_nocase(coding, "x-gzip"))
            return !is_refused(item);
        if (ag_str_is(coding, "*"))
            by_wildcard = !is_refused(item);
    }
    return by_wildcard;
}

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
