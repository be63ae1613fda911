/* Ranges of remote files, each fetched once for all who want it at the time, and kept a little longer. That spares
 * the requests of a probe, which opens a log several times, and lets a file be fetched before it is opened. */
#pragma once

#include "source/core/entry.h"

typedef struct ag_block ag_block;

/* Gives the block without waiting. With `is_ahead`, another thread begins to fetch it. */
ag_block *ag_block_hold(const ag_source_version *version, int64_t start, int64_t end, bool is_ahead);

/* Waits for its bytes, which last until it is released. Absent on failure. */
ag_str ag_block_bytes(ag_block *block, ag_error *err);

typedef enum {
    AG_BLOCK_DISCARD, /* The last holder frees the block, or cancels its fetch. */
    AG_BLOCK_CACHE,   /* The block stays in the cache while there is room. */
} ag_block_use;

void ag_block_release(ag_block *block, ag_block_use use);

/* False while the blocks of all files take so much memory that none is to be fetched ahead. */
bool ag_blocks_have_room(void);

void ag_blocks_end(void); /* It returns when the prefetches and their threads have ended. */
