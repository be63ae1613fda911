/* Counts values into buckets by their high bits, keeps only the buckets that hold a wanted rank, and repeats on each.
 */
#include "base/select.h"

#include <string.h>

enum { BUCKET_BITS = 11, BUCKETS = 1 << BUCKET_BITS, FEW = 48 };

static void insertion_sort(int64_t *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        int64_t value = values[i];
        size_t place = i;
        for (; place && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

typedef struct {
    size_t bucket, below, count; /* `below` values lie in earlier buckets */
    size_t first_rank, rank_count;
} wanted_bucket;

/* The ranks are counted from `base`. */
static void select_from(int64_t *values, size_t count, size_t base, const size_t *ranks, size_t rank_count,
                        int64_t *found)
{
    int64_t low = values[0], high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = AG_MIN(low, values[i]);
        high = AG_MAX(high, values[i]);
    }
    if (count <= FEW || low == high) {
        insertion_sort(values, count);
        for (size_t i = 0; i < rank_count; i++)
            found[i] = values[ranks[i] - base];
        return;
    }

    int bits = 64 - __builtin_clzll((uint64_t)high - (uint64_t)low), shift = AG_MAX(bits - BUCKET_BITS, 0);
    size_t sizes[BUCKETS] = {0};
    for (size_t i = 0; i < count; i++)
        sizes[((uint64_t)values[i] - (uint64_t)low) >> shift]++;

    wanted_bucket *wanted = ag_alloc(rank_count * sizeof *wanted);
    size_t wanted_count = 0, kept = 0;
    for (size_t bucket = 0, below = base, rank = 0; rank < rank_count; below += sizes[bucket++]) {
        size_t first_rank = rank;
        while (rank < rank_count && ranks[rank] < below + sizes[bucket])
            rank++;
        if (rank > first_rank)
            wanted[wanted_count++] = (wanted_bucket){bucket, below, sizes[bucket], first_rank, rank - first_rank};
    }

    if (!shift) { /* A bucket is one value. */
        for (const wanted_bucket *w = wanted; w < wanted + wanted_count; w++)
            for (size_t i = 0; i < w->rank_count; i++)
                found[w->first_rank + i] = low + (int64_t)w->bucket;
        free(wanted);
        return;
    }

    size_t *next = memset(sizes, 0, sizeof sizes); /* one past where a wanted bucket's next value goes */
    for (const wanted_bucket *w = wanted; w < wanted + wanted_count; kept += w++->count)
        next[w->bucket] = kept + 1;
    int64_t *gathered = ag_realloc(NULL, kept * sizeof *gathered);
    for (size_t i = 0; i < count; i++) {
        size_t *place = &next[((uint64_t)values[i] - (uint64_t)low) >> shift];
        if (*place)
            gathered[(*place)++ - 1] = values[i];
    }
    memcpy(values, gathered, kept * sizeof *values);
    free(gathered);
    for (const wanted_bucket *w = wanted; w < wanted + wanted_count; values += w++->count)
        select_from(values, w->count, w->below, ranks + w->first_rank, w->rank_count, found + w->first_rank);
    free(wanted);
}

void ag_select(int64_t *values, size_t count, const size_t *ranks, size_t rank_count, int64_t *found)
{
    if (!rank_count)
        return;
    AG_ASSERT(ranks[rank_count - 1] < count);
    select_from(values, count, 0, ranks, rank_count, found);
}
