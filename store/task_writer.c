#include "store/task_writer.h"

#include "base/map.h"
#include "store/task_block.h"

enum { MAX_TEXT_IN_BLOCK = 1 << 20 };

typedef struct {
    ag_map codes;
    AG_VEC(ag_str) texts;
    int64_t latest; /* The next row often repeats it. */
} dictionary;

struct ag_task_writer {
    ag_writer *writer;
    int64_t stage, attempt;
    AG_VEC(ag_task_block_info) sealed;
    /* The rows that wait. Most columns hold one value throughout, so only those that have varied are filled in. */
    size_t rows, unsuccessful, capacity;
    int64_t first_row[AG_COLUMNS];
    uint64_t varied; /* a bit a column */
    int64_t *cells;
    dictionary dictionaries[AG_TEXT_COLUMNS];
    ag_arena arena;
    size_t text_size;
};

ag_task_writer *ag_task_writer_new(ag_writer *writer, int64_t stage, int64_t attempt, bool may_have_blocks)
{
    ag_task_writer *tasks = AG_NEW(ag_task_writer);
    *tasks = (ag_task_writer){writer, stage, attempt};
    ag_task_block_info_list earlier;
    if (may_have_blocks && ag_writer_read(writer, AG_TASK_DIRECTORIES, AG_KEY(stage, attempt), &earlier, &tasks->arena))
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
    free(tasks->cells);
    free(tasks);
}

_Static_assert(AG_COLUMNS < 64, "`varied` is one word");

static int64_t *cells_of(int64_t *cells, size_t capacity, int column)
{
    return cells + (capacity + 8) * (size_t)column; /* The gap keeps the columns out of each other's cache sets. */
}

typedef struct {
    int64_t id;
    size_t row;
} ordered_row;

/* Rows arrive nearly in id order, which suits an insertion sort; it gives way to qsort if they do not. */
static void order_by_id(const ag_task_writer *tasks, ordered_row *order)
{
    const int64_t *ids = cells_of(tasks->cells, tasks->capacity, AG_NUMBER_COLUMN(id));
    bool ids_vary = tasks->varied >> AG_NUMBER_COLUMN(id) & 1;
    size_t moves = 0, max_moves = 16 * tasks->rows;
    for (size_t row = 0; row < tasks->rows; row++) {
        ordered_row next = {ids_vary ? ids[row] : tasks->first_row[AG_NUMBER_COLUMN(id)], row};
        size_t place = row;
        for (; place && moves < max_moves && order[place - 1].id > next.id; place--, moves++)
            order[place] = order[place - 1];
        order[place] = next;
    }
    if (moves == max_moves)
        qsort(order, tasks->rows, sizeof *order, ag_compare_i64s);
}

/* Returns the width. */
static unsigned pack(const int64_t *cells, const ordered_row *order, size_t count, int64_t *minimum, ag_buf *out)
{
    int64_t low = cells[0], high = cells[0];
    for (size_t row = 1; row < count; row++) {
        low = AG_MIN(low, cells[row]);
        high = AG_MAX(high, cells[row]);
    }
    unsigned width = 64 - (unsigned)__builtin_clzll((uint64_t)(high - low) | 1), pending_bits = 0;
    width = width > 56 ? 64 : width; /* so that a value never spans more than one load */
    char *at = ag_buf_reserve(out, ag_packed_size(count, width));
    uint64_t pending = 0;
    for (size_t i = 0; i < count; i++) {
        pending |= (uint64_t)(cells[order[i].row] - low) << pending_bits;
        memcpy(at, &pending, sizeof pending);
        pending_bits += width;
        at += pending_bits / 8;
        pending = width < 64 ? pending >> (pending_bits & 56) : 0;
        pending_bits %= 8;
    }
    out->len += ag_packed_size(count, width);
    *minimum = low;
    return width;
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
    bytes->len = 0;
}

static ag_task_block_info write_block(const ag_task_writer *tasks)
{
    size_t count = tasks->rows;
    ordered_row order[AG_BLOCK_ROWS];
    AG_ASSERT(count);
    order_by_id(tasks, order);
    ag_buf head = {0}, data = {0}, part = {0};
    int part_number = 1;
    ag_buf_reserve(&head, 1000);
    ag_buf_add_varint(&head, count);
    for (int column = 0; column < AG_COLUMNS; column++) {
        int64_t minimum = tasks->first_row[column];
        data.len = 0;
        unsigned width = tasks->varied >> column & 1
                             ? pack(cells_of(tasks->cells, tasks->capacity, column), order, count, &minimum, &data)
                             : 0;
        if (column >= AG_NUMBER_COLUMNS)
            add_dictionary(&tasks->dictionaries[column - AG_NUMBER_COLUMNS], &data);
        ag_buf_add_varint(&head, ag_zigzag(minimum));
        ag_buf_add_varint(&head, width);
        ag_buf_add_varint(&head, data.len);
        if (data.len > AG_INLINE_SIZE && ag_begins_part(part.len, data.len))
            write_part(tasks, part_number++, &part);
        ag_buf_add_str(data.len <= AG_INLINE_SIZE ? &head : &part, ag_buf_str(&data));
    }
    if (part.len)
        write_part(tasks, part_number, &part);
    write_part(tasks, 0, &head);
    ag_buf_free(&head);
    ag_buf_free(&data);
    ag_buf_free(&part);
    return (ag_task_block_info){(int64_t)count, (int64_t)tasks->unsuccessful, order[0].id, order[count - 1].id};
}

void ag_task_writer_flush(const ag_task_writer *tasks)
{
    AG_VEC(ag_task_block_info) blocks = {0};
    AG_EACH (block, tasks->sealed)
        AG_PUSH(blocks, *block);
    if (tasks->rows)
        AG_PUSH(blocks, write_block(tasks));
    ag_task_block_info_list directory = {blocks.items, blocks.count};
    int64_t unsuccessful = 0;
    AG_EACH (block, blocks)
        unsuccessful += block->unsuccessful;
    if (blocks.count)
        ag_write(tasks->writer, AG_TASK_DIRECTORIES, AG_KEY(tasks->stage, tasks->attempt), &directory);
    if (unsuccessful)
        ag_write(tasks->writer, AG_UNSUCCESSFUL_DIRECTORIES, AG_KEY(tasks->stage, tasks->attempt), &directory);
    free(blocks.items);
}

static void seal(ag_task_writer *tasks)
{
    AG_PUSH(tasks->sealed, write_block(tasks));
    tasks->rows = tasks->unsuccessful = tasks->text_size = tasks->varied = 0;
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

static void grow(ag_task_writer *tasks)
{
    size_t capacity = tasks->capacity ? tasks->capacity * 8 : 8;
    int64_t *cells = ag_realloc(NULL, (capacity + 8) * AG_COLUMNS * sizeof *cells);
    for (uint64_t varied = tasks->varied; varied; varied &= varied - 1) {
        int column = __builtin_ctzll(varied);
        memcpy(cells_of(cells, capacity, column), cells_of(tasks->cells, tasks->capacity, column),
               tasks->rows * sizeof *cells);
    }
    free(tasks->cells);
    tasks->cells = cells;
    tasks->capacity = capacity;
}

void ag_task_writer_add(ag_task_writer *tasks, const ag_task_row *row)
{
    int64_t values[AG_COLUMNS];
    const ag_str *texts = (const ag_str *)((const int64_t *)row + AG_NUMBER_COLUMNS);
    memcpy(values, row, AG_NUMBER_COLUMNS * sizeof(int64_t));
    for (int i = 0; i < AG_TEXT_COLUMNS; i++)
        values[AG_NUMBER_COLUMNS + i] = code_of(tasks, &tasks->dictionaries[i], texts[i]);
    if (!tasks->rows)
        memcpy(tasks->first_row, values, sizeof values);
    if (tasks->rows == tasks->capacity)
        grow(tasks);

    for (uint64_t constant = ~tasks->varied & ((1ULL << AG_COLUMNS) - 1); constant; constant &= constant - 1) {
        int column = __builtin_ctzll(constant);
        if (AG_LIKELY(values[column] == tasks->first_row[column]))
            continue;
        tasks->varied |= 1ULL << column;
        for (size_t earlier = 0; earlier < tasks->rows; earlier++)
            cells_of(tasks->cells, tasks->capacity, column)[earlier] = tasks->first_row[column];
    }
    int64_t *next_row = tasks->cells + tasks->rows;
    size_t capacity = tasks->capacity;
    for (uint64_t varied = tasks->varied; varied; varied &= varied - 1)
        *cells_of(next_row, capacity, __builtin_ctzll(varied)) = values[__builtin_ctzll(varied)];
    tasks->unsuccessful += row->status != AG_TASK_SUCCESS;
    if (++tasks->rows == AG_BLOCK_ROWS || tasks->text_size > MAX_TEXT_IN_BLOCK)
        seal(tasks);
}
