/* Gathers the tasks of one stage attempt, and writes them in the blocks of store/task_block.h. */
#pragma once

#include "schemas/task.h"
#include "store/writer.h"

typedef struct ag_task_writer ag_task_writer;

/* New blocks follow those that the store has for the attempt already, unless the caller knows that there are none. */
ag_task_writer *ag_task_writer_new(ag_writer *writer, int64_t stage, int64_t attempt, bool may_have_blocks);
void ag_task_writer_free(ag_task_writer *tasks); /* drops what was not written */

/* Copies the row, and writes a block when there is enough for one. */
void ag_task_writer_add(ag_task_writer *tasks, const ag_task_row *row);

/* Writes the rows that are waiting, and keeps them: a later block with the same number replaces this one. */
void ag_task_writer_flush(const ag_task_writer *tasks);
