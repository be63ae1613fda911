#include "store/task_block.h"

#include "store/database.h"

void ag_task_block_release(ag_task_block *block)
{
    while (block->part_count)
        ag_unpin(&block->parts[--block->part_count]);
    ag_map_free(&block->masked);
    ag_arena_free(&block->masked_arena);
}

static bool parse_head(ag_task_block *block, ag_str bytes)
{
    uint64_t rows, minimum, width, size;
    if (!ag_take_varint(&bytes, &rows) || !rows || rows > AG_BLOCK_ROWS)
        return false;
    block->rows = rows;
    for (int text = 0; text < AG_TEXT_COLUMNS; text++)
        memset(block->is_clean[text], 0, (rows / 64 + 1) * sizeof(uint64_t));
    size_t part = 1, filled = 0;
    for (ag_column *column = block->columns; column < block->columns + AG_COLUMNS; column++) {
        if (!ag_take_varint(&bytes, &minimum) || !ag_take_varint(&bytes, &width) || !ag_take_varint(&bytes, &size) ||
            width > 64 || size < ag_packed_size(rows, (unsigned)width))
            return false;
        *column = (ag_column){ag_unzigzag(minimum), (unsigned)width, {size <= AG_INLINE_SIZE ? bytes.ptr : NULL, size}};
        if (column->data.ptr) {
            bytes = ag_str_from(bytes, size);
            continue;
        }
        if (ag_begins_part(filled, size)) {
            part++;
            filled = 0;
        }
        column->part = part;
        column->offset = filled;
        filled += size;
    }
    block->part_count = part + 1;
    return bytes.len == 8;
}

bool ag_task_block_load(ag_task_block *block, int64_t number)
{
    if (block->part_count && block->number == number)
        return true;
    ag_task_block_release(block);
    block->number = number;
    block->part_count = 1;
    ag_key key = AG_KEY(block->stage, block->attempt, 0, number);
    bool is_found = block->heads ? ag_scan_fetch(block->heads, key, &block->parts[0].bytes)
                                 : ag_read_pinned(block->reader, AG_TASK_BLOCKS, key, &block->parts[0]);
    if (is_found && parse_head(block, block->parts[0].bytes))
        return true;
    ag_task_block_release(block);
    return ag_reader_damaged(block->reader, AG_TASK_BLOCKS);
}

static const ag_column *fetch_part(ag_task_block *block, ag_column *column)
{
    static const ag_column zeros = {.data = {"", 0}};
    ag_pin *part = &block->parts[column->part];
    if (!part->bytes.ptr)
        ag_read_pinned(block->reader, AG_TASK_BLOCKS,
                       AG_KEY(block->stage, block->attempt, (int64_t)column->part, block->number), part);
    ag_str bytes = ag_str_from(part->bytes, column->offset);
    if (bytes.len < 8 || bytes.len - 8 < column->data.len) {
        ag_reader_damaged(block->reader, AG_TASK_BLOCKS);
        return &zeros;
    }
    column->data.ptr = bytes.ptr;
    return column;
}

static inline const ag_column *fetch(ag_task_block *block, int index)
{
    ag_column *column = &block->columns[index];
    return AG_LIKELY(column->data.ptr) ? column : fetch_part(block, column);
}

static inline int64_t value_at(const ag_column *column, size_t row)
{
    if (!column->width)
        return column->minimum;
    size_t bit = row * column->width;
    uint64_t bits = (ag_load64(column->data.ptr + bit / 8) >> (bit % 8)) & (UINT64_MAX >> (64 - column->width));
    return column->minimum + (int64_t)bits;
}

void ag_task_block_column(ag_task_block *block, int column, int64_t *values)
{
    const ag_column found = *fetch(block, column);
    for (size_t row = 0, rows = block->rows; row < rows; row++)
        values[row] = value_at(&found, row);
}

static ag_str mask_cell(ag_task_block *block, int column, int64_t code, ag_str text)
{
    uint64_t *is_clean = &block->is_clean[column - AG_NUMBER_COLUMNS][code / 64], bit = UINT64_C(1) << code % 64;
    if (AG_LIKELY(*is_clean & bit))
        return text;
    const ag_store *store = block->reader->store;
    ag_str *known = ag_map_get_id(&block->masked, code * AG_COLUMNS + column), masked = known ? *known : text;
    if (!known && store->is_masked && column != AG_TEXT_COLUMN(accumulators))
        masked = (column == AG_TEXT_COLUMN(error) ? ag_mask_text : ag_mask_identifier)(store->masker, text,
                                                                                       &block->masked_arena);
    if (masked.ptr == text.ptr)
        *is_clean |= bit;
    else if (!known) {
        known = ag_map_put_id(&block->masked, code * AG_COLUMNS + column)->value =
            AG_ARENA_NEW(&block->masked_arena, ag_str, 1);
        *known = masked;
    }
    return masked;
}

ag_str ag_task_block_text(ag_task_block *block, int column, int64_t code)
{
    if (!code)
        return AG_NO_STR;
    const ag_column *found = fetch(block, column);
    ag_str dictionary = ag_str_from(found->data, ag_packed_size(block->rows, found->width));
    size_t count = dictionary.len >= 4 ? ag_load32(dictionary.ptr) : 0;
    if (code > 0 && (size_t)code <= AG_MIN(count, block->rows) && dictionary.len >= 4 + 4 * count) {
        ag_str bytes = ag_str_from(dictionary, 4 + 4 * count);
        size_t start = code > 1 ? ag_load32(dictionary.ptr + 4 * (code - 1)) : 0,
               end = ag_load32(dictionary.ptr + 4 * code);
        if (start <= end && end <= bytes.len)
            return mask_cell(block, column, code, (ag_str){bytes.ptr + start, end - start});
    }
    ag_reader_damaged(block->reader, AG_TASK_BLOCKS);
    return AG_NO_STR;
}

AG_INLINE void read_numbers(ag_task_block *block, size_t first, size_t count, ag_task_row *tasks)
{
    for (int column = 0; column < AG_NUMBER_COLUMNS; column++) {
        const ag_column found = *fetch(block, column);
        for (size_t i = 0; i < count; i++)
            ((int64_t *)&tasks[i])[column] = value_at(&found, first + i);
    }
    for (ag_task_row *task = tasks; task < tasks + count; task++)
        if ((uint64_t)task->status >= AG_TASK_UNKNOWN) {
            task->status = AG_TASK_UNKNOWN;
            ag_reader_damaged(block->reader, AG_TASK_BLOCKS);
        }
}

AG_INLINE void read_rows(ag_task_block *block, size_t first, size_t count, ag_task_row *tasks)
{
    read_numbers(block, first, count, tasks);
    for (int text = 0; text < AG_TEXT_COLUMNS; text++) {
        const ag_column found = *fetch(block, AG_NUMBER_COLUMNS + text);
        for (size_t i = 0; i < count; i++)
            ((ag_str *)((int64_t *)&tasks[i] + AG_NUMBER_COLUMNS))[text] =
                ag_task_block_text(block, AG_NUMBER_COLUMNS + text, value_at(&found, first + i));
    }
}

void ag_task_block_numbers(ag_task_block *block, size_t first, size_t count, ag_task_row *tasks)
{
    read_numbers(block, first, count, tasks);
}

void ag_task_block_row(ag_task_block *block, size_t row, ag_task_row *task)
{
    read_rows(block, row, 1, task);
}

void ag_task_block_rows(ag_task_block *block, size_t first, size_t count, ag_task_row *tasks)
{
    read_rows(block, first, count, tasks);
}
