/* A decoder is a stack of layers on an input. It starts with none, and adds one for as long as what comes out of the
 * top begins with a magic. Only the top layer's blocks are left for other threads. */
#include "replay/codec/decoder.h"

enum { MAX_LAYERS = 4, FIRST_READ = 4096 };

/* Layers multiply their ratios, so that a small file could keep one read busy for hours on bytes that make no text. */
enum { FREE_EXPANSION = 64 << 20, MAX_EXPANSION = 1024 };

typedef struct {
    ag_layer layer; /* first, so that `pull` finds the rest */
    ag_decoder *decoder;
    ag_piece pulled;
} level;

struct ag_decoder {
    char *name;
    ag_input input;
    level levels[MAX_LAYERS];
    int depth;
    bool gives_text;     /* The top is known to give text. */
    ag_buf undecided;    /* the top's first bytes, while they are too few to tell */
    bool is_short;       /* A lower layer has ended within a block, in the current read. */
    bool is_zip_damaged; /* A zip member is damaged, and has no more to give. */
    ag_error damage;     /* from below the top, waiting for a piece */
    ag_error failure;
};

typedef struct {
    bool is_unsure;          /* The bytes are too few. */
    const ag_codec *codec;   /* both NULL for text */
    const char *unsupported; /* The name of a format that we know and do not read. */
} file_type;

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
    {MAGIC("PK\3\4"), NULL, "nested zip"}, /* The outermost is opened before it comes to this. */
#undef MAGIC
};

static file_type file_type_of(ag_str first_bytes)
{
    for (size_t i = 0; i < AG_COUNT(types); i++)
        if (ag_may_start(first_bytes, (ag_str){types[i].magic, types[i].length}))
            return first_bytes.len < types[i].length ? (file_type){.is_unsure = true}
                                                     : (file_type){false, types[i].codec, types[i].unsupported};
    /* zstd may also begin with a skippable frame, which has sixteen magics. */
    if (ag_zstd.measure(ag_str_head(first_bytes, 4), 0).kind == AG_UNIT_BAD)
        return (file_type){0};
    return first_bytes.len < 4 ? (file_type){.is_unsure = true} : (file_type){.codec = &ag_zstd};
}

static void keep_damage(ag_decoder *decoder, const ag_error *damage)
{
    if (damage->code && !decoder->damage.code)
        decoder->damage = *damage;
}

static bool read_input(ag_decoder *decoder, ag_buf *into, size_t count)
{
    if (decoder->is_zip_damaged || decoder->failure.code)
        return false;
    ag_error err;
    int64_t got = ag_input_read(&decoder->input, into, count, &err);
    if (got < 0 && err.code == AG_CORRUPT && decoder->input.offset) {
        keep_damage(decoder, &err);
        decoder->is_zip_damaged = true;
    } else if (got < 0)
        decoder->failure = err;
    return got > 0;
}

/* Reads what the lowest `depth` layers make of the input. */
static ag_read_status read_at(ag_decoder *decoder, int depth, ag_piece *piece, size_t size)
{
    piece->text.len = piece->packed.len = 0;
    piece->damage.code = AG_OK;
    ag_buf_reserve(&piece->text, 0); /* so that even an empty text has its padding */
    if (depth)
        return ag_layer_read(&decoder->levels[depth - 1].layer, piece, size);
    return read_input(decoder, &piece->text, size) ? AG_READ_PIECE : AG_READ_END;
}

static bool pull(ag_layer *layer, size_t count)
{
    level *self = (level *)layer;
    ag_decoder *decoder = self->decoder;
    int below = (int)(self - decoder->levels);
    if (!below)
        return read_input(decoder, &layer->window, count);
    if (layer->offset > FREE_EXPANSION + decoder->input.offset * MAX_EXPANSION)
        return ag_fail(&decoder->failure, AG_CORRUPT, "%s expands more than %d times before its last layer",
                       decoder->name, MAX_EXPANSION);
    ag_read_status result = read_at(decoder, below, &self->pulled, count);
    decoder->is_short |= result == AG_READ_TRUNCATED;
    ag_piece_unpack(&self->pulled);
    keep_damage(decoder, &self->pulled.damage);
    ag_buf_add_str(&layer->window, ag_buf_str(&self->pulled.text));
    return result == AG_READ_PIECE;
}

static void add_layer(ag_decoder *decoder, const ag_codec *codec)
{
    level *top = &decoder->levels[decoder->depth++];
    top->decoder = decoder;
    top->layer = (ag_layer){codec, pull, decoder->undecided};
    decoder->undecided = (ag_buf){0};
}

/* Looks at a piece of the top's first bytes. Leaves the piece empty unless they are text. */
static void examine(ag_decoder *decoder, ag_piece *piece)
{
    ag_piece_unpack(piece);
    ag_buf_add_str(&decoder->undecided, ag_buf_str(&piece->text));
    piece->text.len = 0;
    file_type type = file_type_of(ag_buf_str(&decoder->undecided));
    if (type.unsupported)
        ag_fail(&decoder->failure, AG_CORRUPT, "%s is in the %s format, which is not supported: unpack it first",
                decoder->name, type.unsupported);
    else if (type.codec && decoder->depth == MAX_LAYERS)
        ag_fail(&decoder->failure, AG_CORRUPT, "%s is compressed more than %d times over", decoder->name, MAX_LAYERS);
    else if (type.codec)
        add_layer(decoder, type.codec);
    else if (!type.is_unsure) {
        ag_buf_add_str(&piece->text, ag_buf_str(&decoder->undecided));
        ag_buf_free(&decoder->undecided);
        decoder->gives_text = true;
    }
}

ag_read_status ag_decoder_read(ag_decoder *decoder, ag_piece *piece, size_t size, ag_error *err)
{
    decoder->is_short = false;
    bool is_first_read = !decoder->gives_text && !decoder->depth;
    ag_read_status result =
        read_at(decoder, decoder->depth, piece, is_first_read ? FIRST_READ : AG_MAX(size, (size_t)1));
    /* To the layers, a failed read is the file's present end. What came before it is handed out first, so that
     * nothing is lost if the decoder is resumed. */
    bool defers_failure = decoder->failure.code == AG_IO && result == AG_READ_PIECE;
    if (result == AG_READ_PIECE && !decoder->gives_text && (!decoder->failure.code || defers_failure))
        examine(decoder, piece);
    if (decoder->failure.code && !defers_failure) {
        *err = decoder->failure;
        return AG_READ_FAILED;
    }
    if (decoder->damage.code) { /* A lower layer's is the cause of any that the top has found. */
        piece->damage = decoder->damage;
        decoder->damage.code = AG_OK;
        if (result != AG_READ_PIECE)
            ag_buf_add_char(&piece->text, '\n');
        return AG_READ_PIECE;
    }
    return result == AG_READ_END && (decoder->is_short || decoder->undecided.len) ? AG_READ_TRUNCATED : result;
}

ag_decoder *ag_decoder_open(const ag_log_file *file, ag_error *err)
{
    ag_decoder *decoder = AG_NEW(ag_decoder);
    decoder->name = ag_strdup(file->name);
    if (ag_input_open(&decoder->input, file, err))
        return decoder;
    ag_decoder_close(decoder);
    return NULL;
}

/* Whether the file is text, or one layer of blocks on text. Only its first bytes can tell. */
static bool can_start_anywhere(ag_decoder *decoder)
{
    ag_piece piece = {0};
    ag_error ignored; /* Whoever reads from the start meets it again. */
    while (!decoder->gives_text && decoder->depth <= 1 &&
           ag_decoder_read(decoder, &piece, 1, &ignored) == AG_READ_PIECE)
        continue;
    ag_piece_free(&piece);
    return decoder->gives_text && (!decoder->depth || decoder->levels[0].layer.codec->decode);
}

static bool move_to_tail(ag_decoder *decoder, int64_t size, int64_t reach)
{
    for (int64_t searched = size; reach < size; reach *= 4) {
        ag_input_seek(&decoder->input, size - reach);
        if (!decoder->depth || ag_layer_find_unit(&decoder->levels[0].layer, size - reach, searched))
            return true;
        searched = size - reach;
    }
    return false;
}

ag_decoder *ag_decoder_open_tail(const ag_log_file *file, int64_t reach, bool *is_whole, ag_error *err)
{
    *is_whole = true;
    ag_decoder *decoder = ag_decoder_open(file, err);
    if (!decoder || file->member >= 0 || file->size <= reach)
        return decoder;
    *is_whole = !can_start_anywhere(decoder) || !move_to_tail(decoder, file->size, AG_MAX(reach, 1));
    if (!*is_whole)
        return decoder;
    ag_decoder_close(decoder);
    return ag_decoder_open(file, err);
}

void ag_decoder_close(ag_decoder *decoder)
{
    if (!decoder)
        return;
    for (int i = 0; i < decoder->depth; i++) {
        ag_layer_free(&decoder->levels[i].layer);
        ag_piece_free(&decoder->levels[i].pulled);
    }
    ag_input_close(&decoder->input);
    ag_buf_free(&decoder->undecided);
    free(decoder->name);
    free(decoder);
}

int64_t ag_decoder_offset(const ag_decoder *decoder)
{
    return decoder->depth ? decoder->levels[0].layer.offset : decoder->input.offset;
}

bool ag_decoder_resume(ag_decoder *decoder, const ag_log_file *file, ag_error *err)
{
    bool can_recover = decoder->failure.code == AG_IO && !decoder->input.zip;
    if ((decoder->failure.code && !can_recover) || !ag_input_resume(&decoder->input, file, err))
        return false;
    decoder->failure.code = AG_OK;
    return true;
}
