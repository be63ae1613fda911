#pragma once

#include "insight/core/text_query.h"
#include "insight/core/walk.h"

typedef struct {
    uint32_t statuses;
    ag_str executor;
    ag_str text; /* This matches a task's id, or as ag_task_text_column does. */
    ag_range window, duration;
} ag_task_criteria;

/* Finds the text, ignoring case, in a row's error, host or locality, or as its whole executor id. Returns the column,
 * or 0. Results are cached in the walk, so one walk can look for only one text. */
int ag_task_text_column(ag_walk *walk, size_t row, const ag_text_query *query);

/* Counts the stage attempt's tasks that pass, and appends a bit for each row, as ag_task_query's `kept` wants it. */
int64_t ag_filter_tasks(const ag_app_reader *app, ag_key stage, const ag_task_criteria *criteria, ag_buf *kept);
