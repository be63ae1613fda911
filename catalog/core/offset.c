#include "catalog/core/offset.h"

#include <inttypes.h>

enum { ID_LENGTH = 16 };

ag_str ag_offset_format(ag_arena *arena, int64_t id, int64_t position)
{
    return ag_arena_printf(arena, "%0*" PRIx64 "-%" PRId64, ID_LENGTH, (uint64_t)id, position);
}

bool ag_offset_parse(ag_str text, int64_t *id, int64_t *position)
{
    char digits[ID_LENGTH + 1] = {0};
    if (text.len <= ID_LENGTH || text.ptr[ID_LENGTH] != '-')
        return false;
    memcpy(digits, text.ptr, ID_LENGTH);
    *id = (int64_t)strtoull(digits, NULL, 16);
    return strspn(digits, "0123456789abcdef") == ID_LENGTH &&
           ag_str_to_i64(ag_str_from(text, ID_LENGTH + 1), position) && *position >= 0;
}
