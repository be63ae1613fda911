#include "store/keys.h"

void ag_key_encode(ag_table table, ag_key key, ag_buf *out)
{
    out->len = 0;
    ag_buf_add_char(out, (char)(table + 1));
    for (size_t i = 0; i < key.count; i++) {
        uint64_t ordered = __builtin_bswap64((uint64_t)key.numbers[i] ^ (1ULL << 63));
        ag_buf_add(out, &ordered, sizeof ordered);
    }
    if (key.text.ptr) { /* the prefix keeps an empty text apart from the marker */
        ag_buf_add_char(out, '"');
        ag_buf_add_str(out, key.text);
    }
}

int64_t ag_key_number(ag_str encoded, size_t place)
{
    ag_str bytes = ag_str_from(encoded, 1 + place * sizeof(int64_t));
    return bytes.len < sizeof(int64_t) ? AG_NONE : (int64_t)__builtin_bswap64(ag_load64(bytes.ptr)) ^ INT64_MIN;
}
