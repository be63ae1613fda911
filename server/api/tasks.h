/* Tasks as Spark prints them, for the routes that show some. */
#pragma once

#include "server/api/request.h"
#include "store/task_cursor.h"

/* Set the request, and zero the rest. */
typedef struct {
    ag_request *request;
    ag_arena task_arena;
    ag_task_metrics metrics;
} ag_task_viewer;

/* The task lasts until the next call, and no longer than the row. */
ag_task ag_view_task(ag_task_viewer *viewer, const ag_task_row *row);
void ag_task_viewer_free(ag_task_viewer *viewer);

/* Prints the items of an array, or with `is_keyed` those of an object, by task id. */
void ag_print_tasks(ag_request *request, const ag_task_query *query, bool is_keyed);

/* The values of the taskStatus and status filters, and the same set as ag_task_query wants it. */
extern const ag_type ag_task_filter_type;
uint32_t ag_task_statuses(const ag_request *request, const char *parameter);
