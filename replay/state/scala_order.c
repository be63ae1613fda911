/* Up to four members keep their order. More go into a trie on five bits of their hash at a time, in which each level
 * yields its lone members first and then its branches. */
#include "replay/state/scala_order.h"

static unsigned bucket_of(int64_t id, unsigned shift)
{
    uint32_t hash = (uint32_t)id;
    hash += ~(hash << 9);
    hash ^= hash >> 14;
    hash += hash << 4;
    hash ^= hash >> 10;
    return hash >> shift & 31;
}

static void sort_level(int64_t *ids, int64_t *spare, size_t count, unsigned shift)
{
    size_t sizes[32] = {0}, ends[32], place = 0;
    for (size_t i = 0; i < count; i++)
        sizes[bucket_of(ids[i], shift)]++;
    for (int is_branch = 0; is_branch < 2; is_branch++)
        for (int bucket = 0; bucket < 32; bucket++)
            if ((sizes[bucket] > 1) == is_branch) {
                ends[bucket] = place;
                place += sizes[bucket];
            }
    for (size_t i = 0; i < count; i++)
        spare[ends[bucket_of(ids[i], shift)]++] = ids[i];
    memcpy(ids, spare, count * sizeof *ids);
    for (int bucket = 0; bucket < 32 && shift < 30; bucket++)
        if (sizes[bucket] > 1)
            sort_level(ids + ends[bucket] - sizes[bucket], spare, sizes[bucket], shift + 5);
}

void ag_sort_as_scala_set(ag_i64_list ids)
{
    if (ids.count <= 4)
        return;
    int64_t *spare = ag_alloc(ids.count * sizeof *spare);
    sort_level(ids.items, spare, ids.count, 0);
    free(spare);
}
