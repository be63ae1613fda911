#include "replay/codec/layer.h"

#include <inttypes.h>

enum { MAX_MAGIC = 4, MIN_READ = 4096, SEARCH_STRIDE = 64 << 10 };

/* Trying a false unit costs up to its length, and hostile bytes may hold one every few bytes. Past this allowance,
 * candidates are passed over untried, which keeps the work linear. */
enum { FREE_WASTE = 64 << 20, WASTE_PER_BYTE = 64, STREAM_TRIAL = 128 << 10 };

static ag_str unused(const ag_layer *layer)
{
    return ag_str_from(ag_buf_str(&layer->window), layer->used);
}

static void consume(ag_layer *layer, size_t count)
{
    layer->used += count;
    layer->offset += (int64_t)count;
}

/* Whether `count` unused bytes can be had. Moves the window. */
static bool fill(ag_layer *layer, size_t count)
{
    while (unused(layer).len < count && !layer->is_exhausted) {
        ag_str rest = unused(layer);
        if (layer->used > rest.len) {
            memcpy(layer->window.data, rest.ptr, rest.len);
            layer->window.len = rest.len;
            layer->used = 0;
        }
        layer->is_exhausted = !layer->pull(layer, AG_MAX(count - rest.len, MIN_READ + layer->size / 8));
    }
    return unused(layer).len >= count;
}

/* The unit at a place in the unused bytes. It is short only where the input ends. */
static ag_unit look(ag_layer *layer, size_t at)
{
    for (;;) {
        ag_str bytes = ag_str_from(unused(layer), at);
        ag_unit unit = layer->codec->measure(bytes, layer->size);
        if (unit.kind != AG_UNIT_SHORT || layer->is_exhausted)
            return unit;
        fill(layer, at + unit.packed);
    }
}

static void note_damage(ag_piece *piece, const ag_codec *codec, int64_t offset, const char *cause)
{
    ag_buf_add_char(&piece->text, '\n');
    if (!piece->damage.code)
        ag_fail(&piece->damage, AG_CORRUPT, "damaged %s data at byte %" PRId64 ": %s", codec->name, offset, cause);
}

static void end_stream(ag_layer *layer)
{
    if (layer->stream)
        layer->codec->close(layer->stream);
    layer->stream = NULL;
    layer->is_streaming = false;
}

/* Reports damage at the present place, and gives up the unit there. */
static ag_read_status begin_resync(ag_layer *layer, ag_piece *piece, const char *cause)
{
    note_damage(piece, layer->codec, layer->offset, cause);
    if (!layer->is_streaming || layer->offset == layer->stream_offset)
        consume(layer, 1);
    end_stream(layer);
    layer->is_resyncing = true;
    return AG_READ_PIECE;
}

static bool stream_starts_valid(const ag_codec *codec, ag_str bytes, ag_buf *text)
{
    ag_stream_io io = {codec->open(), ag_str_head(bytes, 2 * STREAM_TRIAL), text, MIN_READ};
    ag_step step;
    do
        step = codec->step(&io);
    while (step == AG_STEP_MORE && !text->len);
    codec->close(io.state);
    return step != AG_STEP_BAD;
}

/* Magics are short, so a candidate has to decode, and a block has to be followed by what may be another. */
static bool is_valid_unit(ag_layer *layer, size_t at, ag_unit unit)
{
    bool is_block = unit.kind == AG_UNIT_BLOCK;
    if (layer->wasted > FREE_WASTE + (layer->offset + (int64_t)at) * WASTE_PER_BYTE ||
        (is_block && (!unit.text || look(layer, at + unit.packed).kind == AG_UNIT_BAD)))
        return false;
    ag_piece trial = {0};
    ag_str bytes = ag_str_from(unused(layer), at);
    bool decodes = is_block ? !layer->codec->decode(bytes.ptr, unit, &trial)
                            : stream_starts_valid(layer->codec, bytes, &trial.text);
    ag_piece_free(&trial);
    if (!decodes)
        layer->wasted += (int64_t)(unit.packed + unit.text) + STREAM_TRIAL;
    return decodes;
}

/* Looks for a sound unit that begins within the unused bytes from *at to `end`. If there is none, *at is the first
 * place where one may yet appear as the input grows. */
static bool search(ag_layer *layer, size_t *at, size_t end)
{
    size_t first_short = end;
    for (size_t next = *at; next < end; next++) {
        const char *bytes = unused(layer).ptr, *lead = memchr(bytes + next, layer->codec->lead, end - next);
        if (!lead)
            break;
        next = (size_t)(lead - bytes);
        ag_unit unit = look(layer, next);
        if (unit.kind == AG_UNIT_SHORT)
            first_short = AG_MIN(first_short, next);
        else if (unit.kind != AG_UNIT_BAD && is_valid_unit(layer, next, unit)) {
            *at = next;
            return true;
        }
    }
    *at = first_short;
    return false;
}

/* Passes over some bytes that belong to no unit. False once there is nothing more to do for now. */
static bool skip_damage(ag_layer *layer)
{
    size_t at = 0;
    fill(layer, 1);
    layer->is_resyncing =
        !search(layer, &at, layer->is_exhausted ? unused(layer).len : AG_MIN(unused(layer).len, SEARCH_STRIDE));
    if (layer->is_resyncing && !at &&
        unused(layer).len > SEARCH_STRIDE) /* A short candidate must not hide what follows. */
        layer->is_resyncing = !search(layer, &at, unused(layer).len);
    consume(layer, at);
    return at || !layer->is_resyncing;
}

/* The input ends within a unit. Either that is still being written, or its length is wrong and sound ones follow. */
static ag_read_status end_short(ag_layer *layer, ag_piece *piece)
{
    size_t at = layer->is_streaming && layer->offset > layer->stream_offset ? 0 : 1;
    if (layer->codec->decode && search(layer, &at, unused(layer).len))
        return begin_resync(layer, piece, "the block is cut off");
    return AG_READ_TRUNCATED;
}

static ag_read_status stream(ag_layer *layer, ag_piece *piece)
{
    int64_t limit = layer->offset + (int64_t)layer->size + SEARCH_STRIDE; /* Input need not make text. */
    while (piece->text.len < layer->size && layer->offset < limit) {
        ag_str input = unused(layer);
        ag_stream_io io = {layer->stream, input, &piece->text, layer->size - piece->text.len};
        ag_step step = layer->codec->step(&io);
        consume(layer, input.len - io.input.len);
        if (step == AG_STEP_BAD) {
            layer->wasted += STREAM_TRIAL;
            return begin_resync(layer, piece, io.cause);
        }
        if (step == AG_STEP_DONE) {
            end_stream(layer);
            break;
        }
        if (step == AG_STEP_NEEDS_INPUT && !fill(layer, io.input.len + 1))
            return piece->text.len ? AG_READ_PIECE : end_short(layer, piece);
    }
    return AG_READ_PIECE;
}

static ag_read_status begin_stream(ag_layer *layer, ag_piece *piece)
{
    layer->stream = layer->codec->open ? layer->codec->open() : NULL;
    layer->stream_offset = layer->offset;
    layer->is_streaming = true;
    return stream(layer, piece);
}

/* Leaves blocks to be unpacked later, but only those whose length the next header bears out. */
static bool gather(ag_layer *layer, ag_piece *piece, ag_unit unit)
{
    size_t packed = 0;
    for (size_t text = 0; unit.kind == AG_UNIT_BLOCK && text < layer->size;) {
        ag_unit next = look(layer, packed + unit.packed);
        if (next.kind == AG_UNIT_BAD)
            break;
        packed += unit.packed;
        text += AG_MAX(unit.text, unit.packed);
        unit = next;
    }
    if (!packed)
        return false;
    piece->codec = layer->codec;
    piece->packed_offset = layer->offset;
    ag_buf_add(&piece->packed, unused(layer).ptr, packed);
    consume(layer, packed);
    return true;
}

static ag_read_status read_blocks(ag_layer *layer, ag_piece *piece, ag_unit first)
{
    if (gather(layer, piece, first))
        return AG_READ_PIECE;
    const char *cause = layer->codec->decode(unused(layer).ptr, first, piece);
    if (cause)
        return begin_resync(layer, piece, cause);
    consume(layer, first.packed);
    return AG_READ_PIECE;
}

ag_read_status ag_layer_read(ag_layer *layer, ag_piece *piece, size_t size)
{
    layer->size = size;
    layer->is_exhausted = false;
    if (layer->is_resyncing)
        return skip_damage(layer) ? AG_READ_PIECE : AG_READ_END;
    if (layer->is_streaming)
        return stream(layer, piece);
    ag_unit unit = look(layer, 0);
    switch (unit.kind) {
    case AG_UNIT_BLOCK:
        return read_blocks(layer, piece, unit);
    case AG_UNIT_STREAM:
        return begin_stream(layer, piece);
    case AG_UNIT_SHORT:
        if (!unused(layer).len)
            return AG_READ_END;
        /* An open frame may have whole blocks already. Only one that holds text can be streamed. */
        if (layer->codec->step && unused(layer).ptr[0] == layer->codec->lead && unused(layer).len > MAX_MAGIC)
            return begin_stream(layer, piece);
        return end_short(layer, piece);
    default:
        return begin_resync(layer, piece, "no block begins here");
    }
}

bool ag_layer_find_unit(ag_layer *layer, int64_t offset, int64_t limit)
{
    end_stream(layer);
    layer->window.len = layer->used = 0;
    layer->offset = offset;
    layer->size = 0;
    layer->is_exhausted = false;
    layer->is_resyncing = true;
    while (layer->is_resyncing && layer->offset < limit && skip_damage(layer))
        continue;
    return !layer->is_resyncing;
}

void ag_layer_free(ag_layer *layer)
{
    end_stream(layer);
    ag_buf_free(&layer->window);
}

void ag_piece_unpack(ag_piece *piece)
{
    for (size_t at = 0; at < piece->packed.len;) {
        ag_str bytes = ag_str_from(ag_buf_str(&piece->packed), at);
        ag_unit unit = piece->codec->measure(bytes, SIZE_MAX);
        AG_ASSERT(unit.kind == AG_UNIT_BLOCK);
        const char *cause = piece->codec->decode(bytes.ptr, unit, piece);
        if (cause)
            note_damage(piece, piece->codec, piece->packed_offset + (int64_t)at, cause);
        at += unit.packed;
    }
    piece->packed.len = 0;
}

void ag_piece_free(ag_piece *piece)
{
    ag_buf_free(&piece->text);
    ag_buf_free(&piece->packed);
    ag_zstd_release(piece->zstd);
    *piece = (ag_piece){0};
}
