/* Tasks as Spark prints them, for the routes that show some. */
#pragma once

#include "server/core/request.h"
#include "store/task_cursor.h"

/* The task lasts no longer than the row and the arena. */
ag_task ag_task_of(ag_request *request, const ag_task_row *row, ag_arena *arena);

/* Prints the items of an array, or with `is_keyed` those of an object, by task id. */
void ag_print_tasks(ag_request *request, const ag_task_query *query, bool is_keyed);

/* The same as a map in the reader's arena, for an export, whose rows are whole. Too many make the reader fail. */
enum { AG_MAX_TASKS_IN_ROW = 100000 };
ag_task_map ag_collect_tasks(ag_request *request, const ag_task_query *query);
void ag_refuse_tasks_in_row(ag_request *request, int64_t stage);

/* The values of the taskStatus and status filters, and the same set as ag_task_query wants it. */
extern const ag_type ag_task_filter_type;
uint32_t ag_task_statuses(const ag_request *request, const char *parameter);

/* From rows of X("name", measure): the choices `column_type`, and `measures` in their order. */
#define AG_NUMBER(member)                      \
    {                                          \
        AG_BY_COLUMN, AG_NUMBER_COLUMN(member) \
    }
#define AG_TEXT(member)                    \
    {                                      \
        AG_BY_TEXT, AG_TEXT_COLUMN(member) \
    }
#define AG_AS_TITLE(title, ...) title,
#define AG_AS_MEASURE(title, ...) __VA_ARGS__,
#define AG_DEFINE_TASK_COLUMNS(name, COLUMNS)                                                            \
    static const char *const titles[] = {COLUMNS(AG_AS_TITLE)};                                          \
    static const ag_measure measures[] = {COLUMNS(AG_AS_MEASURE)};                                       \
    static const ag_type column_type = {AG_KIND_ENUM, sizeof(unsigned), name, .count = AG_COUNT(titles), \
                                        .names = titles}
