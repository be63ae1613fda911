/* Walks over task rows, one block at a time. A column is decoded when it is first asked for. */
#pragma once

#include "insight/core/app_reader.h"
#include "store/task_block.h"

/* The last two columns are computed: an unfinished task lasts until ag_task_deadline. */
enum { AG_TIME_TAKEN = AG_COLUMNS, AG_END_TIME, AG_WALK_COLUMNS };

typedef struct {
    ag_task_block block;
    ag_app_reader app;
    ag_scan *stages; /* It is NULL in a walk of one attempt. */
    ag_task_block_info_list directory;
    size_t next;
    bool skips_successes;
    int64_t deadline; /* It is AG_NONE until ag_walk_deadline has looked it up for this block. */
    uint64_t decoded; /* This has a bit for each column in `values` that is valid. */
    size_t stride;    /* Each column has this much room in the two arrays, which is more than the block's rows. */
    int64_t *values;
    void **cache;
    ag_arena arena;
} ag_walk;

/* Walks one stage attempt, or the whole application for AG_NO_KEY. */
ag_walk *ag_walk_begin(const ag_app_reader *app, ag_key stage);
/* This one leaves out the blocks in which every task succeeded, at no cost for them. */
ag_walk *ag_walk_begin_unsuccessful(const ag_app_reader *app, ag_key stage);
bool ag_walk_next(ag_walk *walk);
bool ag_walk_to_task(ag_walk *walk, int64_t id, size_t *row); /* Reads only the blocks that may have it. */
void ag_walk_end(ag_walk *walk);

ag_str ag_read_task_error(const ag_app_reader *app, ag_key stage, int64_t task);

int64_t ag_walk_deadline(ag_walk *walk); /* Gives ag_task_deadline for the current block. */
void ag_walk_decode(ag_walk *walk, int column);

static inline int64_t ag_walk_number(ag_walk *walk, int column, size_t row)
{
    if (AG_UNLIKELY(!(walk->decoded >> column & 1)))
        ag_walk_decode(walk, column);
    return walk->values[(size_t)column * walk->stride + row];
}

#define AG_CELL(walk, member, row) ag_walk_number(walk, AG_NUMBER_COLUMN(member), row)

/* The text is valid until the next block. */
static inline ag_str ag_walk_text(ag_walk *walk, int column, size_t row)
{
    return ag_task_block_text(&walk->block, column, ag_walk_number(walk, column, row));
}

/* Gives a slot, at first NULL, to cache what the caller derives from a text. A block's rows with equal text share it.
 */
static inline void **ag_walk_cache(ag_walk *walk, int column, size_t row)
{
    return &walk->cache[(size_t)(column - AG_NUMBER_COLUMNS) * walk->stride +
                        (size_t)ag_walk_number(walk, column, row)];
}

static inline bool ag_walk_is_within(ag_walk *walk, size_t row, ag_range window)
{
    return ag_range_overlaps(window, AG_CELL(walk, launch_time, row), ag_walk_number(walk, AG_END_TIME, row));
}

/* Gives the digest of a failed task's error. */
ag_error_digest ag_walk_digest(ag_walk *walk, size_t row);
