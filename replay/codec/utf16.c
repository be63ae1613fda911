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

static ag_step convert(ag_flow *flow, int high_byte)
{
    size_t before = flow->text->len;
    while (flow->input.len >= 2 && flow->text->len - before < flow->room) {
        uint32_t point = code_unit(flow->input.ptr, high_byte);
        size_t used = 2;
        if ((point & 0xFC00) == 0xD800) {
            if (flow->input.len < 4)
                break;
            uint32_t low = code_unit(flow->input.ptr + 2, high_byte);
            if ((low & 0xFC00) == 0xDC00) {
                point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
                used = 4;
            }
        }
        bool is_lone_surrogate = point >= 0xD800 && point < 0xE000;
        flow->text->len += ag_utf8_encode(ag_buf_reserve(flow->text, 4), is_lone_surrogate ? 0xFFFD : point);
        flow->input = ag_str_from(flow->input, used);
    }
    return flow->text->len > before ? AG_STEP_DONE : AG_STEP_HUNGRY;
}

static ag_step step_le(ag_flow *flow)
{
    return convert(flow, 1);
}

static ag_step step_be(ag_flow *flow)
{
    return convert(flow, 0);
}

const ag_codec ag_utf16_le = {"UTF-16", .measure = measure, .step = step_le};
const ag_codec ag_utf16_be = {"UTF-16", .measure = measure, .step = step_be};
