#include "replay/codec/codec.h"

static const struct {
    const char *magic;
    size_t length;
    const ag_codec *codec;
    const char *unsupported;
} types[] = {
#define MAGIC(literal) literal, sizeof(literal) - 1
    {MAGIC("\x28\xB5\x2F\xFD"), &ag_zstd},
    {MAGIC("LZ4Block"), &ag_lz4},
    {MAGIC("\x04\x22\x4D\x18"), &ag_lz4_frame},
    {MAGIC("ZV\0"), &ag_lzf},
    {MAGIC("ZV\1"), &ag_lzf},
    {MAGIC("\x82SNAPPY\0"), &ag_snappy},
    {MAGIC("\x1F\x8B\x08"), &ag_gzip},
    {MAGIC("\xFF\xFE"), &ag_utf16_le},
    {MAGIC("\xFE\xFF"), &ag_utf16_be},
    {MAGIC("BZh"), NULL, "bzip2"},
    {MAGIC("\xFD\x37zXZ\0"), NULL, "xz"},
    {MAGIC("LZIP"), NULL, "lzip"},
    {MAGIC("\x89LZO\0"), NULL, "lzop"},
    {MAGIC("\x1F\x9D"), NULL, "compress (.Z)"},
    {MAGIC("\x02\x21\x4C\x18"), NULL, "legacy lz4"},
    {MAGIC("\xFF\x06\0\0sNaPpY"), NULL, "framed snappy"},
    {MAGIC("7z\xBC\xAF\x27\x1C"), NULL, "7z"},
    {MAGIC("Rar!\x1A\x07"), NULL, "rar"},
    {MAGIC("PK\3\4"), NULL, "nested zip"}, /* the outermost is opened before it comes to this */
#undef MAGIC
};

ag_file_type ag_file_type_of(ag_str first_bytes)
{
    for (size_t i = 0; i < AG_COUNT(types); i++)
        if (ag_may_start(first_bytes, (ag_str){types[i].magic, types[i].length}))
            return first_bytes.len < types[i].length ? (ag_file_type){.is_unsure = true}
                                                     : (ag_file_type){false, types[i].codec, types[i].unsupported};
    /* zstd may also begin with a skippable frame, which has sixteen magics. */
    if (ag_zstd.measure(ag_str_head(first_bytes, 4), 0).kind == AG_UNIT_BAD)
        return (ag_file_type){0};
    return first_bytes.len < 4 ? (ag_file_type){.is_unsure = true} : (ag_file_type){.codec = &ag_zstd};
}
