#include "base/spelling.h"

#include <ctype.h>

enum { MAX_NAME = 96, MAX_EDITS = 3 };

static bool is_same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t edit_distance(ag_str a, ag_str b)
{
    uint8_t cost[MAX_NAME + 1][MAX_NAME + 1];
    for (size_t i = 0; i <= a.len; i++)
        for (size_t j = 0; j <= b.len; j++) {
            if (!i || !j) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = AG_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = AG_MIN(best, cost[i - 1][j - 1] + !is_same(a.ptr[i - 1], b.ptr[j - 1]));
            if (i > 1 && j > 1 && is_same(a.ptr[i - 1], b.ptr[j - 2]) && is_same(a.ptr[i - 2], b.ptr[j - 1]))
                best = AG_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    return cost[a.len][b.len];
}

void ag_suggestion_offer(ag_suggestion *suggestion, ag_str name)
{
    ag_str typed = suggestion->typed;
    if (!name.len || !typed.len || name.len > MAX_NAME || typed.len > MAX_NAME)
        return;
    size_t distance = edit_distance(typed, name);
    bool is_typo = distance <= AG_MIN((typed.len + 1) / 3, (size_t)MAX_EDITS);
    bool overlaps = typed.len > 2 && (ag_str_find(name, typed) || ag_str_find(typed, name));
    if ((is_typo || overlaps) && (!suggestion->nearest.ptr || distance < suggestion->distance))
        *suggestion = (ag_suggestion){typed, name, distance};
}

const char *ag_suggestion_hint(const ag_suggestion *suggestion, const char *prefix, ag_arena *arena)
{
    return suggestion->nearest.ptr
               ? ag_arena_printf(arena, "; did you mean %s%.*s?", prefix, AG_FMT(suggestion->nearest)).ptr
               : "";
}
