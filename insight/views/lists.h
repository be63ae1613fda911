/* Makes a sorted, filtered page of jobs, stage attempts or SQL executions. */
#pragma once

#include "insight/core/items.h"

/* Executions sort by the first five, and jobs by the first seven. */
#define AG_COMMON_SORTS(X)             \
    X(AG_SORT_ID, "id")                \
    X(AG_SORT_START, "submissionTime") \
    X(AG_SORT_DURATION, "duration")    \
    X(AG_SORT_NAME, "name")            \
    X(AG_SORT_STATUS, "status")
#define AG_JOB_SORTS(X)       \
    AG_COMMON_SORTS(X)        \
    X(AG_SORT_TASKS, "tasks") \
    X(AG_SORT_FAILED_TASKS, "failedTasks")
#define AG_STAGE_SORTS(X)                         \
    AG_JOB_SORTS(X)                               \
    X(AG_SORT_TASK_TIME, "taskTime")              \
    X(AG_SORT_INPUT, "inputBytes")                \
    X(AG_SORT_OUTPUT, "outputBytes")              \
    X(AG_SORT_SHUFFLE_READ, "shuffleReadBytes")   \
    X(AG_SORT_SHUFFLE_WRITE, "shuffleWriteBytes") \
    X(AG_SORT_SPILL, "diskBytesSpilled")
typedef enum { AG_STAGE_SORTS(AG_AS_CONSTANT) } ag_item_sort;

typedef struct {
    const ag_item_kind *kind;
    uint32_t statuses;
    ag_range window;
    ag_str text; /* This matches an id, or part of any text. */

    bool (*passes)(const ag_item_record *record, void *context); /* Applies the kind's own filters. */
    void *context;
    const ag_job *job; /* If set, only this job's stage attempts are listed. */

    ag_item_sort sort; /* Ids break ties. */
    ag_direction direction;
    int64_t offset, length;
} ag_list_query;

/* This has the layout of ag_job_page, ag_stage_page and ag_sql_page. */
typedef struct {
    int64_t total;
    ag_any_list summaries;
} ag_item_page;

ag_item_page ag_list_items(const ag_app_reader *app, const ag_list_query *query);
