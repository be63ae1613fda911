/* Memory that is released all at once. Zeroed is empty. */
#pragma once

#include "base/buf.h"

typedef struct ag_arena_block ag_arena_block;

typedef struct {
    ag_arena_block *blocks;
    char *next, *end; /* The free room of the newest block lies between these. */
    size_t held;      /* This is the size of all blocks together. */
} ag_arena;

void ag_arena_grow(ag_arena *arena, size_t size);
void ag_arena_reset(ag_arena *arena); /* It keeps one block, so that a warm arena needs no malloc. */
void ag_arena_free(ag_arena *arena);

/* At least `size` free bytes at arena->next, for a writer that learns its length as it goes. */
static inline char *ag_arena_reserve(ag_arena *arena, size_t size)
{
    if (AG_UNLIKELY((uintptr_t)arena->end - (uintptr_t)arena->next <= size))
        ag_arena_grow(arena, size);
    return arena->next;
}

/* Unlike ag_arena_alloc, this does not zero the memory. */
static inline void *ag_arena_take(ag_arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    char *memory = ag_arena_reserve(arena, size);
    arena->next += size;
    return memory;
}

static inline void *ag_arena_alloc(ag_arena *arena, size_t size)
{
    return memset(ag_arena_take(arena, size), 0, size);
}

#define AG_ARENA_NEW(arena, type, count) ((type *)ag_arena_alloc(arena, sizeof(type) * (count)))

/* Both add a terminator past the length. A copy of an absent text is absent. */
ag_str ag_arena_str(ag_arena *arena, ag_str text);
ag_str ag_arena_printf(ag_arena *arena, const char *format, ...) AG_PRINTF(2);

/* Makes room for one more item in a list that only this function has grown: its capacity follows from its count. */
static inline void *ag_arena_grow_list(ag_arena *arena, void *items, size_t count, size_t item_size)
{
    if (count && (count < 4 || (count & (count - 1))))
        return items;
    void *larger = ag_arena_take(arena, (count ? count * 2 : 4) * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

#define AG_APPEND(arena, list, ...)                                                                  \
    do {                                                                                             \
        (list).items = ag_arena_grow_list(arena, (list).items, (list).count, sizeof(*(list).items)); \
        (list).items[(list).count] = (__VA_ARGS__);                                                  \
        (list).count++;                                                                              \
    } while (0)
