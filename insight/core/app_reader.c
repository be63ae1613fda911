#include "insight/core/app_reader.h"

#include "errors/trace.h"

ag_str ag_headline(ag_str text)
{
    return ag_str_cut(ag_str_first_line(text), AG_MAX_EXCERPT);
}

ag_str ag_error_line(ag_str error)
{
    return ag_headline(ag_error_first_line(error));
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
