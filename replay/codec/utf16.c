/* UTF-16, as a redirection in Windows PowerShell leaves a log. Its byte order mark becomes UTF-8's. */
#include "replay/codec/codec.h"

static ag_unit measure(ag_str bytes, size_t size)
{
    (void)size;
    return bytes.len ? (ag_unit){AG_UNIT_STREAM} : ag_short_unit(1);
}

static uint32_t code_unit(const char *at, int high_byte)
{
    return (uint32_t)(uint8_t)at[high_byte] << 8 | (uint8_t)at[!high_byte];
}

static ag_step convert(ag_stream_io *io, int high_byte)
{
    size_t before = io->text->len;
    while (io->input.len >= 2 && io->text->len - before < io->room) {
        uint32_t point = code_unit(io->input.ptr, high_byte);
        size_t used = 2;
        if ((point & 0xFC00) == 0xD800) {
            if (io->input.len < 4)
                break;
            uint32_t low = code_unit(io->input.ptr + 2, high_byte);
            if ((low & 0xFC00) == 0xDC00) {
                point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
                used = 4;
            }
        }
        bool is_lone_surrogate = point >= 0xD800 && point < 0xE000;
        io->text->len += ag_utf8_encode(ag_buf_reserve(io->text, 4), is_lone_surrogate ? 0xFFFD : point);
        io->input = ag_str_from(io->input, used);
    }
    return io->text->len > before ? AG_STEP_DONE : AG_STEP_NEEDS_INPUT;
}

static ag_step step_le(ag_stream_io *io)
{
    return convert(io, 1);
}

static ag_step step_be(ag_stream_io *io)
{
    return convert(io, 0);
}

const ag_codec ag_utf16_le = {"UTF-16", .measure = measure, .step = step_le};
const ag_codec ag_utf16_be = {"UTF-16", .measure = measure, .step = step_be};
