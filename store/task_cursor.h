/* A sorted, filtered page of a stage attempt's tasks, of any length. Memory is bounded, except that an order by text
 * holds the column's distinct texts. */
#pragma once

#include "store/task_measure.h"

typedef struct {
    int64_t stage, attempt;
    ag_measure order; /* Zero sorts by task id, which also breaks ties. */
    ag_direction direction;
    uint32_t statuses; /* A bit for each ag_task_status to keep; 0 keeps all. */
    int64_t offset, length;
    int64_t clock;
    const uint8_t *kept; /* a bit for each row of each block, AG_BLOCK_ROWS to a block; NULL keeps all */
    bool is_natural;     /* Texts are sorted as people expect, and not as Spark does. */
} ag_task_query;

typedef struct ag_task_cursor ag_task_cursor;

ag_task_cursor *ag_task_cursor_open(ag_reader *reader, const ag_task_query *query);
const ag_task_row *ag_task_cursor_next(ag_task_cursor *cursor); /* lasts until the next call; NULL at the end */
void ag_task_cursor_close(ag_task_cursor *cursor);
