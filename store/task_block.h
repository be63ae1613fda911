/* Up to AG_BLOCK_ROWS tasks of one stage attempt, in id order, as columns with random access.
 *
 * Part 0 of a block is a varint row count, then for each column:
 *     varint zigzag minimum, byte width, varint size, and the data if it is at most AG_INLINE_SIZE bytes
 * Larger data fills parts 1, 2, ... in column order, a few columns to each. So a small stage is one value, sorting a
 * large one reads one part of each block, and a whole row takes a handful of reads.
 * Every part ends with 8 spare bytes, so that any number can be had with one load.
 *
 * The data is each row's value less the minimum, in `width` bits: nothing at all when the rows agree. In a text column
 * that value numbers the block's distinct texts from 1 (0: absent), and is followed by a 32-bit count of them, the
 * 32-bit offset of each one's end, and their bytes. */
#pragma once

#include "base/map.h"
#include "schemas/task.h"
#include "store/reader.h"

#define AG_NUMBER_COLUMN(member) ((int)(offsetof(ag_task_row, member) / sizeof(int64_t)))
#define AG_TEXT_COLUMN(member) \
    (AG_NUMBER_COLUMNS + (int)((offsetof(ag_task_row, member) - offsetof(ag_task_row, executor)) / sizeof(ag_str)))

enum {
    AG_BLOCK_ROWS = 4096,
    AG_INLINE_SIZE = 512,
    AG_PART_SIZE = 32 << 10,
    AG_NUMBER_COLUMNS = AG_NUMBER_COLUMN(executor),
    AG_TEXT_COLUMNS = (sizeof(ag_task_row) - offsetof(ag_task_row, executor)) / sizeof(ag_str),
    AG_COLUMNS = AG_NUMBER_COLUMNS + AG_TEXT_COLUMNS,
};

static inline size_t ag_packed_size(size_t rows, unsigned width)
{
    return (rows * width + 7) / 8;
}

/* Whether a column's data begins a new part, after one that holds `filled` bytes. */
static inline bool ag_begins_part(size_t filled, size_t size)
{
    return filled && filled + size > AG_PART_SIZE;
}

typedef struct {
    int64_t minimum;
    unsigned width;
    ag_str data; /* has only its length until the column is first used */
    size_t part, offset;
} ag_column;

/* One block at a time of a stage attempt. Set the first three members, and zero the rest. */
typedef struct {
    ag_reader *reader;
    int64_t stage, attempt;
    ag_scan *heads; /* If the caller sets this scan of AG_TASK_BLOCKS, blocks that are read in order cost less. */
    int64_t number;
    size_t rows;
    size_t part_count; /* 0: no block is loaded */
    ag_pin parts[1 + AG_COLUMNS];
    ag_column columns[AG_COLUMNS];

    /* Each of a block's distinct texts is searched for secrets once. */
    uint64_t is_clean[AG_TEXT_COLUMNS][AG_BLOCK_ROWS / 64 + 1]; /* It has a bit for each code. */
    ag_map masked;                                              /* It has the others, by column and code. */
    ag_arena masked_arena;
} ag_task_block;

/* On damage these tell the reader, and give false, zeros or absent texts. */
bool ag_task_block_load(ag_task_block *block, int64_t number);
void ag_task_block_release(ag_task_block *block);
void ag_task_block_column(ag_task_block *block, int column, int64_t *values);

/* Texts are masked, but for the encoded accumulators, and last until the next load. */
ag_str ag_task_block_text(ag_task_block *block, int column, int64_t code);
void ag_task_block_row(ag_task_block *block, size_t row, ag_task_row *task);
void ag_task_block_rows(ag_task_block *block, size_t first, size_t count, ag_task_row *tasks);    /* faster for many */
void ag_task_block_numbers(ag_task_block *block, size_t first, size_t count, ag_task_row *tasks); /* It sets no text. */
