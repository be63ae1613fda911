/* Which tasks pass a filter. */
#pragma once

#include "insight/core/walk.h"

typedef struct {
    uint32_t statuses;
    ag_str executor;
    ag_str text; /* a task's id, or what ag_task_text_column finds */
    ag_range window, duration;
} ag_task_criteria;

/* The column in which a row has the text, in any case: its error, host or locality, or as all of its executor's id.
 * 0 if none has it. A walk must keep to one text. */
int ag_task_text_column(ag_walk *walk, size_t row, ag_str text);

/* Counts the stage attempt's tasks that pass, and appends a bit for each row, as ag_task_query's `kept` wants it. */
int64_t ag_filter_tasks(const ag_app_reader *app, ag_key stage, const ag_task_criteria *terms, ag_buf *kept);
