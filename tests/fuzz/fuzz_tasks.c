/* A block of tasks in a real store. The first line fills the rows, which must read back as they were. Each four bytes
 * after it then damage the block (a part, a place in it, a new byte), which is sorted and summed up all the same. */
#include "base/files.h"
#include "store/task_cursor.h"
#include "store/task_quantiles.h"
#include "store/task_writer.h"
#include "tests/fuzz/support.h"

enum { INPUTS_TO_A_STORE = 2000, ROWS_TO_A_BYTE = 3, MAX_ROWS = 200 };

/* To open a store costs a hundred inputs, so each one gets a stage in the store that is there. */
static ag_writer *shared_writer(int64_t stage, ag_arena *arena)
{
    static ag_writer *writer;
    if (stage % INPUTS_TO_A_STORE)
        return writer;
    ag_error err = {0};
    const char *directory = fuzz_path("store", arena);
    ag_writer_free(writer);
    ag_remove_tree(directory);
    AG_ASSERT(ag_make_directory(directory, &err) && (writer = ag_writer_create(directory, &err)));
    return writer;
}

static ag_str *texts_of(ag_task_row *task)
{
    return (ag_str *)((int64_t *)task + AG_NUMBER_COLUMNS);
}

/* A byte gives its column's width, and the bytes after it the rows' values. */
static ag_task_row make_row(ag_str material, size_t row)
{
    ag_task_row task;
    for (size_t column = 0; column < AG_COLUMNS; column++) {
        unsigned width = (uint8_t)material.ptr[column % material.len] % 65;
        size_t place = (column + row) % material.len;
        uint64_t bits = width ? (uint8_t)material.ptr[place] * 0x0101010101010101ULL >> (64 - width) : 0;
        if (column < AG_NUMBER_COLUMNS)
            ((int64_t *)&task)[column] = (int64_t)bits;
        else
            texts_of(&task)[column - AG_NUMBER_COLUMNS] = bits ? ag_str_from(material, place) : AG_NO_STR;
    }
    task.id = (int64_t)row;
    task.status = (int64_t)((uint64_t)task.status % AG_TASK_UNKNOWN);
    return task;
}

static void check_rows(ag_task_block *block, ag_str material, size_t count)
{
    AG_ASSERT(ag_task_block_load(block, 0) && block->rows == count);
    for (size_t row = 0; row < count; row++) {
        ag_task_row found, written = make_row(material, row);
        ag_task_block_row(block, row, &found);
        AG_ASSERT(!memcmp(&found, &written, AG_NUMBER_COLUMNS * sizeof(int64_t)));
        for (size_t text = 0; text < AG_TEXT_COLUMNS; text++)
            AG_ASSERT(ag_str_eq(texts_of(&found)[text], texts_of(&written)[text]));
    }
    AG_ASSERT(!block->reader->err.code);
    ag_task_block_release(block);
}

static void damage(ag_writer *writer, int64_t stage, const uint8_t edit[4], ag_arena *arena)
{
    ag_key key = AG_KEY(stage, 0, edit[0] % 3, 0);
    ag_pin pin = {0};
    if (!ag_read_pinned(ag_writer_reader(writer, arena), AG_TASK_BLOCKS, key, &pin))
        return;
    ag_str part = ag_arena_str(arena, pin.bytes);
    ag_unpin(&pin);
    ((char *)part.ptr)[(size_t)(edit[1] << 8 | edit[2]) % part.len] = (char)edit[3];
    ag_write_bytes(writer, AG_TASK_BLOCKS, key, part);
}

/* Each reader is a copy, since one that has met damage reads no more. */
static void ask(ag_reader sound, int64_t stage, size_t choice)
{
    static double quantiles[] = {0, 0.5, 1};
    ag_reader reader = sound;
    ag_task_quantiles(&reader, stage, 0, 1, (ag_f64_list){quantiles, AG_COUNT(quantiles)}, &(ag_task_spread){0});

    ag_measure order = {choice % (AG_BY_FIRST_ACCUMULATOR + 1), (int)(choice % AG_NUMBER_COLUMNS)};
    if (order.kind >= AG_BY_TEXT)
        order.column = AG_NUMBER_COLUMNS + (int)(choice / 16 % AG_TEXT_COLUMNS);
    reader = sound;
    ag_task_cursor *cursor = ag_task_cursor_open(&reader, &(ag_task_query){stage, 0, order, .length = MAX_ROWS});
    while (ag_task_cursor_next(cursor))
        continue;
    ag_task_cursor_close(cursor);
}

void fuzz(ag_str input, ag_arena *arena)
{
    static int64_t stages;
    ag_str material = fuzz_take_line(&input, arena);
    if (!material.len)
        return;
    int64_t stage = stages++;
    size_t count = AG_MIN(material.len * ROWS_TO_A_BYTE, (size_t)MAX_ROWS);
    ag_writer *writer = shared_writer(stage, arena);
    ag_task_writer *tasks = ag_task_writer_new(writer, stage, 0, false);
    for (size_t row = 0; row < count; row++) {
        ag_task_row task = make_row(material, row);
        ag_task_writer_add(tasks, &task);
    }
    ag_task_writer_flush(tasks);
    ag_task_writer_free(tasks);
    ag_reader reader = *ag_writer_reader(writer, arena);
    check_rows(&(ag_task_block){&reader, stage}, material, count);

    for (; input.len >= 4; input = ag_str_from(input, 4))
        damage(writer, stage, (const uint8_t *)input.ptr, arena);
    ask(*ag_writer_reader(writer, arena), stage, (uint8_t)*material.ptr);
}
