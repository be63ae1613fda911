#include "tests/unit/packing.h"

#include <archive.h>
#include <archive_entry.h>
#include <liblzf/lzf.h>
#include <lz4.h>
#include <lz4frame.h>
#include <snappy-c.h>
#include <stdio.h>
#include <xxhash.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/files.h"
#include "replay/codec/unzip.h"

static ag_arena results;

static ag_str keep(ag_buf *buf)
{
    ag_str kept = ag_arena_str(&results, ag_buf_str(buf));
    ag_buf_free(buf);
    return kept;
}

static size_t room_for(ag_str text)
{
    return text.len * 2 + 1024;
}

static void add_lz4(ag_buf *file, ag_str text)
{
    char *out = ag_buf_reserve(file, room_for(text));
    int packed = LZ4_compress_default(text.ptr, out + 21, (int)text.len, (int)text.len - 1);
    if (!packed)
        memcpy(out + 21, text.ptr, text.len);
    uint32_t words[] = {packed ? (size_t)packed : text.len, text.len, XXH32(text.ptr, text.len, 0x9747B28C) << 4 >> 4};
    const char header[] = {'L', 'Z', '4', 'B', 'l', 'o', 'c', 'k', packed ? 0x26 : 0x16};
    memcpy(out, header, sizeof header);
    memcpy(out + 9, words, sizeof words);
    file->len += 21 + words[0];
}

static void add_lzf(ag_buf *file, ag_str text)
{
    char payload[1 << 16];
    unsigned packed = lzf_compress(text.ptr, (unsigned)text.len, payload, (unsigned)text.len - 1);
    uint8_t lengths[] = {packed >> 8, packed, text.len >> 8, text.len};
    ag_buf_add(file, packed ? "ZV\1" : "ZV\0", 3);
    ag_buf_add(file, packed ? lengths : lengths + 2, packed ? 4 : 2);
    ag_buf_add_str(file, packed ? (ag_str){payload, packed} : text);
}

static void add_snappy(ag_buf *file, ag_str text)
{
    size_t packed = room_for(text);
    char *out = ag_buf_reserve(file, 4 + packed);
    assert_int_equal(snappy_compress(text.ptr, text.len, out + 4, &packed), SNAPPY_OK);
    memcpy(out, &(uint32_t){__builtin_bswap32((uint32_t)packed)}, 4);
    file->len += 4 + packed;
}

static void add_zstd_frame(ag_buf *file, ag_str text, bool is_checked)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, is_checked);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, is_checked);
    size_t packed = ZSTD_compress2(context, ag_buf_reserve(file, room_for(text)), room_for(text), text.ptr, text.len);
    assert_false(ZSTD_isError(packed));
    file->len += packed;
    ZSTD_freeCCtx(context);
}

static void add_zstd(ag_buf *file, ag_str text)
{
    add_zstd_frame(file, text, false);
}

static void add_zstd_checked(ag_buf *file, ag_str text)
{
    add_zstd_frame(file, text, true);
}

static void add_gzip(ag_buf *file, ag_str text)
{
    z_stream stream = {.next_in = (const Bytef *)text.ptr,
                       .avail_in = (uInt)text.len,
                       .next_out = (Bytef *)ag_buf_reserve(file, room_for(text)),
                       .avail_out = (uInt)room_for(text)};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    file->len += stream.total_out;
    deflateEnd(&stream);
}

static void add_lz4_frame(ag_buf *file, ag_str text)
{
    size_t packed = LZ4F_compressFrame(ag_buf_reserve(file, room_for(text)), room_for(text), text.ptr, text.len, NULL);
    assert_false(LZ4F_isError(packed));
    file->len += packed;
}

const format plain = {"plain", ag_buf_add_str};
const format lz4 = {"lz4", add_lz4};
const format lzf = {"lzf", add_lzf};
const format snappy = {"snappy", add_snappy, {"\x82SNAPPY\0\0\0\0\1\0\0\0\1", 16}};
const format zstd = {"zstd", add_zstd};
const format zstd_checked = {"zstd", add_zstd_checked, {"\x5A*M\x18\3\0\0\0abc", 11}}; /* after a skippable frame */
const format gzip = {"gzip", add_gzip};
const format lz4_frame = {"lz4", add_lz4_frame};

ag_str some_text(uint64_t seed, size_t length)
{
    ag_buf text = {0};
    while (text.len < length)
        ag_buf_printf(&text, "{\"Event\":\"SparkListenerTaskEnd\",\"Task Info\":{\"Task ID\":%zu,\"Host\":\"h%zu\"}}\n",
                      random_below(&seed, 1000000), random_below(&seed, 20));
    text.len = length;
    return keep(&text);
}

ag_str pack(const format *as, ag_str text, size_t unit_size)
{
    ag_buf file = {0};
    ag_buf_add_str(&file, as->header);
    for (; text.len; text = ag_str_from(text, unit_size))
        as->add_unit(&file, ag_str_head(text, unit_size));
    return keep(&file);
}

ag_str join(ag_str first, ag_str second)
{
    ag_buf both = {0};
    ag_buf_add_str(&both, first);
    ag_buf_add_str(&both, second);
    return keep(&both);
}

ag_str read_whole(const char *path)
{
    ag_buf content = {0};
    ag_error err;
    assert_true(ag_read_file(path, &content, &err));
    return keep(&content);
}

ag_str zip_of(const char *name, ...)
{
    const char *path = scratch_path("made.zip");
    locale_t before = ag_use_utf8_locale();
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    assert_int_equal(archive_write_open_filename(zip, path), ARCHIVE_OK);
    va_list arguments;
    va_start(arguments, name);
    for (; name; name = va_arg(arguments, const char *)) {
        ag_str content = va_arg(arguments, ag_str);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, name);
        archive_entry_set_mode(entry, ag_str_ends(ag_str_of(name), "/") ? AE_IFDIR : AE_IFREG);
        assert_int_equal(archive_write_header(zip, entry), ARCHIVE_OK);
        assert_int_equal(archive_write_data(zip, content.ptr, content.len), content.len);
        archive_entry_free(entry);
    }
    va_end(arguments);
    archive_write_free(zip);
    uselocale(before);
    return read_whole(path);
}

ag_logs logs_at(const char *path)
{
    ag_logs logs;
    ag_error err;
    if (!ag_logs_at(path, &results, &logs, &err))
        fail_msg("%s", err.message);
    return logs;
}

ag_log_file file_at(const char *path)
{
    ag_logs logs = logs_at(path);
    assert_int_equal(logs.count, 1);
    assert_int_equal(logs.items->parts.count, 1);
    return logs.items->parts.items[0];
}

decoded drain(ag_decoder *decoder, size_t piece_size)
{
    decoded result = {0};
    ag_buf text = {0};
    ag_piece piece = {0};
    while ((result.end = ag_decoder_read(decoder, &piece, piece_size, &result.failure)) == AG_READ_PIECE) {
        ag_piece_unpack(&piece);
        ag_buf_add_str(&text, ag_buf_str(&piece.text));
        result.largest_piece = AG_MAX(result.largest_piece, piece.text.len);
        if (piece.damage.code && !result.damages++)
            result.first_damage = piece.damage;
    }
    ag_piece_free(&piece);
    result.text = keep(&text);
    return result;
}

decoded decode_file(const ag_log_file *file, size_t piece_size)
{
    ag_error err;
    ag_decoder *decoder = ag_decoder_open(file, &err);
    assert_non_null(decoder);
    decoded result = drain(decoder, piece_size);
    ag_decoder_close(decoder);
    return result;
}

decoded decode(ag_str bytes)
{
    const char *path = scratch_path("decoded");
    remove(path); /* overwriting makes ext4 wait for the disk */
    write_file(path, bytes);
    ag_log_file file = file_at(path);
    return decode_file(&file, 64 << 10);
}
