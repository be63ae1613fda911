#include "insight/compare/text_hash.h"

#include <ctype.h>

#include "base/map.h"

size_t ag_uuid_length(ag_str text)
{
    static const char pattern[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    size_t length = sizeof pattern - 1;
    if (text.len < length || text.ptr[8] != '-')
        return 0;
    for (size_t i = 0; i < length; i++)
        if (pattern[i] == '-' ? text.ptr[i] != '-' : !isxdigit((unsigned char)text.ptr[i]))
            return 0;
    return length;
}

/* Ids follow a prefix, as in amount#12, Encoder@5e2c3d18, $$Lambda$1234/0x00007f3a and [plan_id=87]. */
static bool follows_id_prefix(ag_str text, size_t at)
{
    switch (at ? text.ptr[at - 1] : '\0') {
    case '#':
    case '@':
    case '$':
        return true;
    case 'x':
        return ag_str_ends(ag_str_head(text, at), "/0x");
    case '=':
        return ag_str_ends(ag_str_head(text, at), "plan_id=");
    default:
        return false;
    }
}

/* Returns how many bytes the hash skips at this position. */
static size_t skipped_length(ag_str text, size_t at, bool drops_digits)
{
    size_t length = ag_uuid_length(ag_str_from(text, at));
    if (!length && follows_id_prefix(text, at))
        while (at + length < text.len && isxdigit((unsigned char)text.ptr[at + length]))
            length++;
    return length ? length : drops_digits && isdigit((unsigned char)text.ptr[at]);
}

static uint64_t hash_without(ag_str text, bool drops_digits, uint64_t hash)
{
    char kept[256];
    size_t count = 0;
    for (size_t at = 0; at < text.len;) {
        size_t dropped = skipped_length(text, at, drops_digits);
        if (!dropped)
            kept[count++] = text.ptr[at++];
        at += dropped;
        if (count == sizeof kept) {
            hash = ag_stable_hash((ag_str){kept, count}, hash);
            count = 0;
        }
    }
    return ag_stable_hash((ag_str){kept, count}, hash);
}

uint64_t ag_hash_without_ids(ag_str text, uint64_t previous)
{
    return hash_without(text, false, previous);
}

uint64_t ag_hash_without_numbers(ag_str text, uint64_t previous)
{
    return hash_without(text, true, previous);
}

uint64_t ag_hash_number(uint64_t number, uint64_t previous)
{
    return ag_stable_hash((ag_str){(const char *)&number, sizeof number}, previous);
}
