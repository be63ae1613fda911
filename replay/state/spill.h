/* Lists of numbers that keep only their last few kilobytes in memory, and the rest in one nameless file. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

/* Set the directory, and zero the rest. It remembers its first failure. */
typedef struct {
    char *directory;
    int fd;
    bool is_open;
    int64_t size, bytes_in_use;
    ag_error err;
} ag_spill;

typedef struct {
    int64_t offset;
    size_t size;
} ag_spilled_chunk;

/* Zeroed is empty. */
typedef struct {
    size_t count;
    ag_buf recent; /* varints */
    AG_VEC(ag_spilled_chunk) chunks;
} ag_number_list;

enum { AG_SPILL_CHUNK = 16 << 10 };

void ag_number_list_spill(ag_number_list *list, ag_spill *spill);

static inline void ag_number_list_add(ag_number_list *list, int64_t value, ag_spill *spill)
{
    ag_buf_add_varint(&list->recent, ag_zigzag(value));
    list->count++;
    if (AG_UNLIKELY(list->recent.len >= AG_SPILL_CHUNK))
        ag_number_list_spill(list, spill);
}

/* Has room for list->count values. Returns how many it read, which is fewer only if the file has failed. */
size_t ag_number_list_read(const ag_number_list *list, ag_spill *spill, int64_t *values);
void ag_number_list_free(ag_number_list *list, ag_spill *spill);
void ag_spill_close(ag_spill *spill);
