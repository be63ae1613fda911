/* A binary heap, for the scheduler's events and its queues of stages. Zeroed is empty. */
#pragma once

#include "base/alloc.h"

typedef struct {
    double key;
    uint32_t kind, subject, place, count; /* The first two break ties. */
} ag_heap_item;

typedef AG_VEC(ag_heap_item) ag_heap;

static inline bool ag_heap_before(const ag_heap_item *a, const ag_heap_item *b)
{
    return a->key != b->key ? a->key < b->key : a->kind != b->kind ? a->kind < b->kind : a->subject < b->subject;
}

static inline void ag_heap_push(ag_heap *heap, ag_heap_item item)
{
    AG_PUSH(*heap, item);
    size_t at = heap->count - 1;
    for (; at && ag_heap_before(&item, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

static inline ag_heap_item ag_heap_pop(ag_heap *heap)
{
    ag_heap_item first = heap->items[0], last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && ag_heap_before(&heap->items[child + 1], &heap->items[child]);
        if (!ag_heap_before(&heap->items[child], &last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return first;
}
