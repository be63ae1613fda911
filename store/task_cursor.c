/* No index is stored. A round reads the sort column once and keeps the smallest keys after those of the round before;
 * the rows of a batch of those keys are then fetched block by block. */
#include "store/task_cursor.h"

#include "base/map.h"

enum { ROUND_SIZE = 1 << 17, BATCH_SIZE = 1 << 13 };

/* For a descending page both numbers are complemented, so that smaller always comes first. */
typedef struct {
    int64_t key, id;
    int64_t place; /* block * AG_BLOCK_ROWS + row */
} sort_key;

struct ag_task_cursor {
    ag_task_query query; /* Offset and length count down. */
    ag_task_block block;
    ag_task_block_info_list directory;
    ag_arena arena;
    ag_map text_ranks;

    AG_VEC(sort_key) keys;
    size_t next_key;
    bool has_floor, has_ceiling, is_last_round;
    sort_key floor, ceiling; /* A round wants the keys between them. */

    AG_VEC(ag_task_row) rows;
    size_t next_row;
    ag_arena row_texts;
};

static inline bool is_before(const sort_key *a, const sort_key *b)
{
    if (a->key != b->key)
        return a->key < b->key;
    return a->id != b->id ? a->id < b->id : a->place < b->place;
}

static int compare_keys(const void *a, const void *b)
{
    return is_before(b, a) - is_before(a, b);
}

/* Puts the key of that rank in its sorted place, with the smaller ones before it. */
static void partition_at(sort_key *keys, size_t count, size_t rank)
{
    uint64_t random = count;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        random = random * 6364136223846793005ULL + 1;
        sort_key pivot = keys[low + (ptrdiff_t)((random >> 33) % (uint64_t)(high - low + 1))];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (is_before(&keys[left], &pivot))
                left++;
            while (is_before(&pivot, &keys[right]))
                right--;
            if (left <= right) {
                sort_key moved = keys[left];
                keys[left++] = keys[right];
                keys[right--] = moved;
            }
        }
        if (right < (ptrdiff_t)rank)
            low = left;
        if ((ptrdiff_t)rank < left)
            high = right;
    }
}

static bool is_by_text(const ag_task_query *query)
{
    return query->order.kind == AG_BY_TEXT || query->order.kind == AG_BY_FIRST_ACCUMULATOR;
}

/* Turns a block's text codes into ranks. A text that has no rank yet is entered with 0. */
static void rank_texts(ag_task_cursor *cursor, int64_t *codes)
{
    int64_t ranks[AG_BLOCK_ROWS + 1];
    memset(ranks, -1, sizeof ranks);
    for (size_t row = 0; row < cursor->block.rows; row++) {
        int64_t *rank = &ranks[AG_MIN((uint64_t)codes[row], AG_BLOCK_ROWS)];
        if (*rank < 0) {
            ag_str text =
                ag_str_or(ag_task_block_text(&cursor->block, cursor->query.order.column, codes[row]), AG_STR(""));
            ag_accumulator_list list;
            if (cursor->query.order.kind == AG_BY_FIRST_ACCUMULATOR &&
                ag_value_decode(&ag_accumulator_list_type, &list, text, &cursor->row_texts) && list.count)
                text = ag_arena_printf(&cursor->row_texts, "%.*s:%.*s", AG_FMT(list.items[0].name),
                                       AG_FMT(list.items[0].value));
            ag_map_entry *entry = ag_map_find(&cursor->text_ranks, text);
            *rank = (entry ? entry : ag_map_put(&cursor->text_ranks, ag_arena_str(&cursor->arena, text)))->number;
        }
        codes[row] = *rank;
    }
    ag_arena_reset(&cursor->row_texts);
}

static int compare_naturally(const void *left, const void *right)
{
    return ag_str_compare_naturally(*(const ag_str *)left, *(const ag_str *)right);
}

static void assign_text_ranks(ag_task_cursor *cursor)
{
    int64_t codes[AG_BLOCK_ROWS];
    for (size_t i = 0; i < cursor->directory.count && ag_task_block_load(&cursor->block, (int64_t)i); i++) {
        ag_task_block_column(&cursor->block, cursor->query.order.column, codes);
        rank_texts(cursor, codes);
    }
    AG_VEC(ag_str) texts = {0};
    AG_MAP_EACH (entry, &cursor->text_ranks)
        AG_PUSH(texts, entry->text);
    AG_SORT(texts, cursor->query.is_natural ? compare_naturally : ag_compare_strs);
    for (size_t i = 0; i < texts.count; i++)
        ag_map_put(&cursor->text_ranks, texts.items[i])->number = (int64_t)i;
    free(texts.items);
}

static void keep_smallest(ag_task_cursor *cursor, size_t wanted)
{
    if (cursor->keys.count < wanted)
        return;
    partition_at(cursor->keys.items, cursor->keys.count, wanted - 1);
    cursor->keys.count = wanted;
    cursor->ceiling = cursor->keys.items[wanted - 1];
    cursor->has_ceiling = true;
}

static bool is_by_id(const ag_task_query *query)
{
    return query->order.kind == AG_BY_COLUMN && query->order.column == AG_NUMBER_COLUMN(id);
}

static void gather_block(ag_task_cursor *cursor, size_t wanted)
{
    const ag_task_query *query = &cursor->query;
    ag_task_block *block = &cursor->block;
    int64_t keys[AG_BLOCK_ROWS], ids[AG_BLOCK_ROWS], statuses[AG_BLOCK_ROWS];
    int64_t flip = query->direction == AG_DESCENDING ? -1 : 0;
    bool by_id = is_by_id(query), has_ids = false;
    ag_measure_block(block, query->order, query->clock, keys);
    if (is_by_text(query))
        rank_texts(cursor, keys);
    uint32_t wanted_statuses = query->statuses;
    size_t rows = block->rows;
    if (wanted_statuses)
        ag_task_block_column(block, AG_NUMBER_COLUMN(status), statuses);

    for (size_t i = 0; i < rows; i++) {
        size_t row = flip ? rows - 1 - i : i;
        sort_key found = {keys[row] ^ flip, keys[row] ^ flip, block->number * AG_BLOCK_ROWS + (int64_t)row};
        if (cursor->has_ceiling && found.key > cursor->ceiling.key) {
            if (by_id)
                break;
            continue;
        }
        if (wanted_statuses && !(wanted_statuses >> (statuses[row] & 31) & 1))
            continue;
        if (query->kept && !(query->kept[found.place / 8] >> found.place % 8 & 1))
            continue;
        if (!by_id) {
            if (!has_ids)
                ag_task_block_column(block, AG_NUMBER_COLUMN(id), ids);
            has_ids = true;
            found.id = ids[row] ^ flip;
        }
        if ((cursor->has_floor && !is_before(&cursor->floor, &found)) ||
            (cursor->has_ceiling && !is_before(&found, &cursor->ceiling)))
            continue;
        AG_PUSH(cursor->keys, found);
        if (cursor->keys.count == 2 * wanted)
            keep_smallest(cursor, wanted);
    }
}

static bool may_hold_wanted_ids(const ag_task_cursor *cursor, const ag_task_block_info *info)
{
    bool descends = cursor->query.direction == AG_DESCENDING;
    int64_t first = descends ? ~info->last_id : info->first_id, last = descends ? ~info->first_id : info->last_id;
    return !(cursor->has_floor && last < cursor->floor.key) && !(cursor->has_ceiling && first > cursor->ceiling.key);
}

static void run_round(ag_task_cursor *cursor)
{
    ag_task_query *query = &cursor->query;
    size_t wanted = (size_t)AG_MIN(AG_MIN(query->offset, ROUND_SIZE) + AG_MIN(query->length, ROUND_SIZE), ROUND_SIZE);
    cursor->keys.count = 0;
    cursor->has_ceiling = false;
    for (size_t i = 0; i < cursor->directory.count; i++) {
        size_t number = query->direction == AG_DESCENDING ? cursor->directory.count - 1 - i : i;
        if ((!is_by_id(query) || may_hold_wanted_ids(cursor, &cursor->directory.items[number])) &&
            ag_task_block_load(&cursor->block, (int64_t)number))
            gather_block(cursor, wanted);
    }
    keep_smallest(cursor, wanted);
    cursor->is_last_round = cursor->keys.count < wanted;
    cursor->floor = cursor->ceiling;
    cursor->has_floor = true;

    size_t count = cursor->keys.count, skipped = (size_t)AG_MIN(query->offset, (int64_t)count);
    query->offset -= (int64_t)skipped;
    cursor->next_key = skipped;
    if (skipped && skipped < count)
        partition_at(cursor->keys.items, count, skipped);
    if (skipped < count)
        qsort(cursor->keys.items + skipped, count - skipped, sizeof(sort_key), compare_keys);
}

static void fetch_batch(ag_task_cursor *cursor)
{
    size_t count = AG_MIN(cursor->keys.count - cursor->next_key, (size_t)BATCH_SIZE);
    ag_arena_reset(&cursor->row_texts);
    struct {
        int64_t place;
        size_t position;
    } *wanted = ag_arena_take(&cursor->row_texts, count * sizeof *wanted);
    for (size_t i = 0; i < count; i++) {
        wanted[i].place = cursor->keys.items[cursor->next_key++].place;
        wanted[i].position = i;
    }
    qsort(wanted, count, sizeof *wanted, ag_compare_i64s);
    if (count > cursor->rows.capacity)
        cursor->rows.items = ag_realloc(cursor->rows.items, (cursor->rows.capacity = count) * sizeof(ag_task_row));
    for (size_t i = 0; i < count && ag_task_block_load(&cursor->block, wanted[i].place / AG_BLOCK_ROWS); i++) {
        ag_task_row *row = &cursor->rows.items[wanted[i].position];
        ag_task_block_row(&cursor->block, (size_t)(wanted[i].place % AG_BLOCK_ROWS), row);
        ag_str *texts[] = {&row->executor, &row->host, &row->locality, &row->error, &row->accumulators};
        for (size_t text = 0; text < AG_COUNT(texts); text++)
            *texts[text] = ag_arena_str(&cursor->row_texts, *texts[text]);
    }
    cursor->rows.count = count;
    cursor->next_row = 0;
}

ag_task_cursor *ag_task_cursor_open(ag_reader *reader, const ag_task_query *query)
{
    ag_task_cursor *cursor = AG_NEW(ag_task_cursor);
    *cursor = (ag_task_cursor){*query, {reader, query->stage, query->attempt}};
    if (!ag_read_into(reader, AG_TASK_DIRECTORIES, AG_KEY(query->stage, query->attempt), &cursor->directory,
                      &cursor->arena))
        cursor->directory.count = 0;
    if (is_by_text(query))
        assign_text_ranks(cursor);
    return cursor;
}

const ag_task_row *ag_task_cursor_next(ag_task_cursor *cursor)
{
    if (cursor->query.length <= 0)
        return NULL;
    if (cursor->next_row == cursor->rows.count) {
        while (cursor->next_key == cursor->keys.count) {
            if (cursor->is_last_round)
                return NULL;
            run_round(cursor);
        }
        fetch_batch(cursor);
    }
    cursor->query.length--;
    return cursor->block.reader->err.code ? NULL : &cursor->rows.items[cursor->next_row++];
}

void ag_task_cursor_close(ag_task_cursor *cursor)
{
    ag_task_block_release(&cursor->block);
    ag_arena_free(&cursor->arena);
    ag_arena_free(&cursor->row_texts);
    ag_map_free(&cursor->text_ranks);
    free(cursor->keys.items);
    free(cursor->rows.items);
    free(cursor);
}
