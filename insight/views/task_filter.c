#include "insight/views/task_filter.h"

/* Gives a bit for each word that the cell has. An executor's id must be the whole word. */
static unsigned words_in(ag_walk *walk, int column, size_t row, const ag_text_query *query)
{
    static char sets[1 << AG_MAX_WORDS]; /* The cache holds a set as an address in this. */
    void **cached = ag_walk_cache(walk, column, row);
    if (!*cached) {
        ag_str cell = ag_walk_text(walk, column, row);
        unsigned found = 0;
        for (size_t i = 0; i < query->count; i++) {
            ag_str word = query->words[i];
            bool fits = column == AG_TEXT_COLUMN(host)       ? ag_is_in_host(cell, word)
                        : column == AG_TEXT_COLUMN(executor) ? query->id_kinds >> AG_MATCH_EXECUTOR & 1 &&
                                                                   query->count == 1 && ag_str_eq(cell, query->id)
                                                             : ag_str_contains_nocase(cell, word);
            found |= (unsigned)fits << i;
        }
        *cached = &sets[found];
    }
    return (unsigned)((char *)*cached - sets);
}

int ag_task_text_column(ag_walk *walk, size_t row, const ag_text_query *query)
{
    static const int columns[] = {AG_TEXT_COLUMN(error), AG_TEXT_COLUMN(host), AG_TEXT_COLUMN(locality),
                                  AG_TEXT_COLUMN(executor)};
    unsigned found = 0;
    int first = 0;
    for (size_t i = 0; i < AG_COUNT(columns); i++) {
        found |= words_in(walk, columns[i], row, query);
        first = first || !found ? first : columns[i];
        if (found == (1U << query->count) - 1)
            return first;
    }
    return 0;
}

/* A number is a task's id alone: an error has many numbers, and executors have a filter of their own. */
static bool has_text(ag_walk *walk, size_t row, const ag_text_query *query)
{
    int64_t id = ag_wanted_id(query, AG_MATCH_TASK);
    return id != AG_NONE ? AG_CELL(walk, id, row) == id : !query->count || ag_task_text_column(walk, row, query);
}

static bool passes(ag_walk *walk, size_t row, const ag_task_criteria *criteria, const ag_text_query *query)
{
    if (criteria->statuses && !ag_set_allows(criteria->statuses, (unsigned)AG_CELL(walk, status, row)))
        return false;
    if (!ag_range_is_open(criteria->window) && !ag_walk_is_within(walk, row, criteria->window))
        return false;
    if (!ag_range_is_open(criteria->duration)) {
        int64_t taken = ag_walk_number(walk, AG_TIME_TAKEN, row);
        if (!ag_range_overlaps(criteria->duration, taken, taken))
            return false;
    }
    if (criteria->executor.ptr && !ag_str_eq(ag_walk_text(walk, AG_TEXT_COLUMN(executor), row), criteria->executor))
        return false;
    return has_text(walk, row, query);
}

int64_t ag_filter_tasks(const ag_app_reader *app, ag_key stage, const ag_task_criteria *criteria, ag_buf *kept)
{
    int64_t total = 0;
    ag_text_query query = ag_text_query_of(criteria->text);
    ag_walk *walk = ag_walk_begin(app, stage);
    while (ag_walk_next(walk)) {
        uint8_t bits[AG_BLOCK_ROWS / 8] = {0};
        for (size_t row = 0; row < walk->block.rows; row++)
            if (passes(walk, row, criteria, &query)) {
                bits[row / 8] |= (uint8_t)(1 << row % 8);
                total++;
            }
        ag_buf_add(kept, bits, sizeof bits);
    }
    ag_walk_end(walk);
    return total;
}
