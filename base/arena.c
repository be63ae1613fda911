#include "base/arena.h"

enum { MIN_BLOCK = 1000, MAX_KEPT = 1 << 20 };

struct ag_arena_block {
    ag_arena_block *older;
    size_t size;
    char bytes[];
};

static void add_block(ag_arena *arena, size_t size)
{
    ag_arena_block *block = ag_realloc(NULL, sizeof *block + size);
    *block = (ag_arena_block){arena->blocks, size};
    *arena = (ag_arena){block, block->bytes, block->bytes + size, arena->held + size};
}

void ag_arena_grow(ag_arena *arena, size_t size)
{
    size_t block_size = AG_MAX(AG_MIN(arena->held, (size_t)MAX_KEPT), (size_t)MIN_BLOCK);
    add_block(arena, (AG_MAX(size + 8, block_size) + 7) & ~(size_t)7);
}

void ag_arena_reset(ag_arena *arena)
{
    if (!arena->blocks)
        return;
    if (!arena->blocks->older && arena->held <= MAX_KEPT) {
        arena->next = arena->blocks->bytes;
        return;
    }
    size_t size = AG_MIN(arena->held, (size_t)MAX_KEPT);
    ag_arena_free(arena);
    add_block(arena, size);
}

void ag_arena_free(ag_arena *arena)
{
    for (ag_arena_block *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (ag_arena){0};
}

ag_str ag_arena_str(ag_arena *arena, ag_str text)
{
    if (!text.ptr)
        return text;
    char *copy = memcpy(ag_arena_take(arena, text.len + 1), text.ptr, text.len);
    copy[text.len] = '\0';
    return (ag_str){copy, text.len};
}

ag_str ag_arena_printf(ag_arena *arena, const char *format, ...)
{
    char *text = AG_FORMAT_ARGUMENTS(format);
    ag_str copy = ag_arena_str(arena, ag_str_of(text));
    free(text);
    return copy;
}
