#include "insight/core/app_reader.h"

#include <ctype.h>

ag_str ag_headline(ag_str text)
{
    return ag_str_cut(ag_str_first_line(text), AG_MAX_EXCERPT);
}

ag_str ag_error_line(ag_str error)
{
    return ag_headline(ag_str_telling_line(error));
}

ag_str ag_without_digits(ag_str line, char room[AG_MAX_EXCERPT])
{
    size_t length = 0;
    for (size_t i = 0; i < line.len && length < AG_MAX_EXCERPT; i++)
        if (!isdigit((unsigned char)line.ptr[i]))
            room[length++] = line.ptr[i];
    return (ag_str){room, length};
}

int64_t ag_parse_id(ag_str text)
{
    int64_t id;
    return ag_str_to_i64(text, &id) ? id : AG_NONE;
}

int ag_compare_executor_ids(const void *left, const void *right)
{
    const ag_str *a = left, *b = right;
    return a->len != b->len ? AG_COMPARE(a->len, b->len) : ag_str_compare(*a, *b);
}

ag_i64_map ag_zero_counts(const ag_type *choices, ag_arena *arena)
{
    ag_i64_map counts = {AG_ARENA_NEW(arena, ag_i64_entry, choices->count), choices->count};
    for (size_t i = 0; i < counts.count; i++)
        counts.items[i].key = ag_str_of(choices->names[i]);
    return counts;
}
