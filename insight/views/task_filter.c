#include "insight/views/task_filter.h"

int ag_task_text_column(ag_walk *walk, size_t row, ag_str text)
{
    static const int columns[] = {AG_TEXT_COLUMN(error), AG_TEXT_COLUMN(host), AG_TEXT_COLUMN(locality),
                                  AG_TEXT_COLUMN(executor)};
    static char has, lacks;
    for (size_t i = 0; i < AG_COUNT(columns); i++) {
        void **cached = ag_walk_cache(walk, columns[i], row);
        if (!*cached) {
            ag_str cell = ag_walk_text(walk, columns[i], row);
            bool fits = columns[i] != AG_TEXT_COLUMN(executor) || cell.len == text.len;
            *cached = fits && ag_str_contains_nocase(cell, text) ? &has : &lacks;
        }
        if (*cached == &has)
            return columns[i];
    }
    return 0;
}

static bool passes(ag_walk *walk, size_t row, const ag_task_criteria *criteria, int64_t id)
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
    return !criteria->text.len || AG_CELL(walk, id, row) == id || ag_task_text_column(walk, row, criteria->text);
}

int64_t ag_filter_tasks(const ag_app_reader *app, ag_key stage, const ag_task_criteria *criteria, ag_buf *kept)
{
    int64_t total = 0, id = ag_parse_id(criteria->text);
    ag_walk *walk = ag_walk_begin(app, stage);
    while (ag_walk_next(walk)) {
        uint8_t bits[AG_BLOCK_ROWS / 8] = {0};
        for (size_t row = 0; row < walk->block.rows; row++)
            if (passes(walk, row, criteria, id)) {
                bits[row / 8] |= (uint8_t)(1 << row % 8);
                total++;
            }
        ag_buf_add(kept, bits, sizeof bits);
    }
    ag_walk_end(walk);
    return total;
}
