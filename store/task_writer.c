#include "store/task_writer.h"

#include "base/map.h"
#include "store/task_block.h"

enum { MOST_TEXT_IN_BLOCK = 1 << 20 };

typedef struct {
    int64_t values[AG_COLUMNS];
} coded_row;

typedef struct {
    ag_map codes;
    AG_VEC(ag_str) texts;
    int64_t latest; /* the next row often repeats it */
} dictionary;

struct ag_task_writer {
    ag_writer *writer;
    int64_t stage, attempt;
    AG_VEC(ag_task_block_info) sealed;
    AG_VEC(coded_row) rows;
    dictionary dictionaries[AG_TEXT_COLUMNS];
    ag_arena arena;
    size_t text_size;
};

ag_task_writer *ag_task_writer_new(ag_writer *writer, int64_t stage, int64_t attempt)
{
    ag_task_writer *tasks = AG_NEW(ag_task_writer);
    *tasks = (ag_task_writer){writer, stage, attempt};
    ag_task_block_info_list earlier;
    if (ag_writer_read(writer, AG_TASK_DIRECTORIES, AG_KEY(stage, attempt), &earlier, &tasks->arena))
        AG_EACH (block, earlier)
            AG_PUSH(tasks->sealed, *block);
    return tasks;
}

void ag_task_writer_free(ag_task_writer *tasks)
{
    for (dictionary *texts = tasks->dictionaries; texts < tasks->dictionaries + AG_TEXT_COLUMNS; texts++) {
        ag_map_free(&texts->codes);
        free(texts->texts.items);
    }
    ag_arena_free(&tasks->arena);
    free(tasks->sealed.items);
    free(tasks->rows.items);
    free(tasks);
}

typedef struct {
    int64_t id;
    const int64_t *values;
} ordered_row;

/* Rows arrive nearly in id order; a merge sort on small entries is quick on those. */
static ordered_row *order_by_id(const ag_task_writer *tasks)
{
    ordered_row *order = ag_realloc(NULL, tasks->rows.count * sizeof *order);
    for (size_t i = 0; i < tasks->rows.count; i++)
        order[i] = (ordered_row){tasks->rows.items[i].values[AG_NUMBER_COLUMN(id)], tasks->rows.items[i].values};
    qsort(order, tasks->rows.count, sizeof *order, ag_compare_i64s);
    return order;
}

static void pack(const ordered_row *rows, size_t count, int column, int64_t minimum, unsigned width, ag_buf *out)
{
    char *at = ag_buf_reserve(out, ag_packed_size(count, width));
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; width && i < count; i++) {
        pending |= (uint64_t)(rows[i].values[column] - minimum) << pending_bits;
        memcpy(at, &pending, sizeof pending);
        pending_bits += width;
        at += pending_bits / 8;
        pending = pending_bits < 64 ? pending >> (pending_bits & 56) : 0;
        pending_bits %= 8;
    }
    out->len += ag_packed_size(count, width);
}

static void add_dictionary(const dictionary *texts, ag_buf *out)
{
    uint32_t count = (uint32_t)texts->texts.count, end = 0;
    if (count)
        ag_buf_add(out, &count, sizeof count);
    AG_EACH (text, texts->texts) {
        end += (uint32_t)text->len;
        ag_buf_add(out, &end, sizeof end);
    }
    AG_EACH (text, texts->texts)
        ag_buf_add_str(out, *text);
}

static void write_part(const ag_task_writer *tasks, int part, ag_buf *bytes)
{
    ag_buf_add(bytes, &(uint64_t){0}, 8);
    ag_write_bytes(tasks->writer, AG_TASK_BLOCKS,
                   AG_KEY(tasks->stage, tasks->attempt, part, (int64_t)tasks->sealed.count), ag_buf_str(bytes));
}

static ag_task_block_info write_block(const ag_task_writer *tasks)
{
    size_t count = tasks->rows.count;
    coded_row low = tasks->rows.items[0], high = low;
    AG_EACH (row, tasks->rows)
        for (int column = 0; column < AG_COLUMNS; column++) {
            low.values[column] = AG_MIN(low.values[column], row->values[column]);
            high.values[column] = AG_MAX(high.values[column], row->values[column]);
        }

    ordered_row *order = order_by_id(tasks);
    ag_buf head = {0}, data = {0};
    ag_buf_reserve(&head, 1000);
    ag_buf_add_varint(&head, count);
    for (int column = 0; column < AG_COLUMNS; column++) {
        uint64_t range = (uint64_t)(high.values[column] - low.values[column]);
        unsigned width = range ? 64 - (unsigned)__builtin_clzll(range) : 0;
        width = width > 56 ? 64 : width; /* so that a value never spans more than one load */
        data.len = 0;
        pack(order, count, column, low.values[column], width, &data);
        if (column >= AG_NUMBER_COLUMNS)
            add_dictionary(&tasks->dictionaries[column - AG_NUMBER_COLUMNS], &data);
        ag_buf_add_varint(&head, ag_zigzag(low.values[column]));
        ag_buf_add_varint(&head, width);
        ag_buf_add_varint(&head, data.len);
        if (data.len <= AG_INLINE_SIZE)
            ag_buf_add_str(&head, ag_buf_str(&data));
        else
            write_part(tasks, 1 + column, &data);
    }
    write_part(tasks, 0, &head);
    ag_buf_free(&head);
    ag_buf_free(&data);
    free(order);
    return (ag_task_block_info){(int64_t)count, low.values[AG_NUMBER_COLUMN(id)], high.values[AG_NUMBER_COLUMN(id)]};
}

void ag_task_writer_flush(const ag_task_writer *tasks)
{
    AG_VEC(ag_task_block_info) blocks = {0};
    AG_EACH (block, tasks->sealed)
        AG_PUSH(blocks, *block);
    if (tasks->rows.count)
        AG_PUSH(blocks, write_block(tasks));
    if (blocks.count)
        ag_write(tasks->writer, AG_TASK_DIRECTORIES, AG_KEY(tasks->stage, tasks->attempt),
                 &(ag_task_block_info_list){blocks.items, blocks.count});
    free(blocks.items);
}

static void seal(ag_task_writer *tasks)
{
    AG_PUSH(tasks->sealed, write_block(tasks));
    tasks->rows.count = tasks->text_size = 0;
    for (dictionary *texts = tasks->dictionaries; texts < tasks->dictionaries + AG_TEXT_COLUMNS; texts++) {
        ag_map_clear(&texts->codes);
        texts->texts.count = 0;
        texts->latest = 0;
    }
    ag_arena_reset(&tasks->arena);
}

static int64_t code_of(ag_task_writer *tasks, dictionary *texts, ag_str text)
{
    if (!text.ptr)
        return 0;
    if (texts->latest && ag_str_eq(texts->texts.items[texts->latest - 1], text))
        return texts->latest;
    ag_map_entry *entry = ag_map_put(&texts->codes, text);
    if (!entry->number) {
        entry->text = ag_arena_str(&tasks->arena, text);
        AG_PUSH(texts->texts, entry->text);
        entry->number = (int64_t)texts->texts.count;
        tasks->text_size += text.len;
    }
    return texts->latest = entry->number;
}

void ag_task_writer_add(ag_task_writer *tasks, const ag_task_row *row)
{
    coded_row coded;
    ag_str texts[AG_TEXT_COLUMNS];
    memcpy(coded.values, row, AG_NUMBER_COLUMNS * sizeof(int64_t));
    memcpy(texts, (const char *)row + AG_NUMBER_COLUMNS * sizeof(int64_t), sizeof texts);
    for (int i = 0; i < AG_TEXT_COLUMNS; i++)
        coded.values[AG_NUMBER_COLUMNS + i] = code_of(tasks, &tasks->dictionaries[i], texts[i]);
    AG_PUSH(tasks->rows, coded);
    if (tasks->rows.count == AG_BLOCK_ROWS || tasks->text_size > MOST_TEXT_IN_BLOCK)
        seal(tasks);
}
