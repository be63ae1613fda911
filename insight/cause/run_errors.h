/* Everything that went wrong in an application, read once from its store. Errors are kept as groups and occurrences.
 * Their texts are read again for the few that are shown, so memory does not grow with the number of failures. */
#pragma once

#include "base/map.h"
#include "errors/digest.h"
#include "insight/core/mode.h"
#include "store/indexes.h"

enum {
    AG_MAX_SAMPLE_IDS = 20,
    AG_MAX_GROUP_EXECUTORS = 10,
    AG_LINKED_MILLIS = 60000, /* An error this long before an event may have led to it. */
};

/* This says which record has an error's text. */
typedef enum {
    AG_SOURCE_NONE,
    AG_SOURCE_TASK,
    AG_SOURCE_EXECUTOR,
    AG_SOURCE_JOB,
    AG_SOURCE_SQL,
    AG_SOURCE_OPERATION,
    AG_SOURCE_RUN,
    AG_SOURCE_SUMMARY, /* Only the store's summary has the error of a job whose start is not in the log. */
} ag_error_source;

typedef struct ag_group ag_group;
typedef struct ag_known_executor ag_known_executor;

/* This says where and when an error showed. Any id may be AG_NONE. */
typedef struct {
    ag_error_source source;
    int64_t time;
    int64_t job, sql, stage, attempt, task;
    ag_origin origin;
    ag_known_executor *executor; /* For a failed fetch, it is the one that had the block. It may be NULL. */
} ag_occurrence;

static inline ag_occurrence ag_new_occurrence(ag_error_source source, int64_t time)
{
    return (ag_occurrence){source, time, AG_NONE, AG_NONE, AG_NONE, AG_NONE, AG_NONE, AG_NO_ORIGIN};
}

struct ag_known_executor {
    ag_str id, host;
    ag_str reason;     /* It is absent unless the executor was removed. */
    bool was_released; /* The driver gave it back on purpose. */
    ag_occurrence loss;
    ag_occurrence memory_error; /* This is the latest of its tasks' out-of-memory errors. */
    ag_group *loss_group, *memory_group;
};

typedef struct {
    ag_known_executor **items;
    size_t count;
} ag_known_executors;

/* Errors are grouped by pattern until there are too many groups, and more coarsely after that. */
typedef enum { AG_BY_PATTERN, AG_BY_EXCEPTION, AG_BY_KIND } ag_grouping;

struct ag_group {
    size_t number; /* Groups are numbered as they are made. */
    ag_error_kind kind;
    ag_error_group counts; /* Only its ids and counts are filled in until the group is shown. */
    ag_group *cause;       /* If it is set, this group is a symptom of that one. */
    ag_grouping grouping;
    bool has_failed_work;
    int64_t occurrences, last_stage;
    ag_occurrence first, last;
    ag_map hosts;
    ag_known_executors executors; /* These are the first few on which it happened. */
    ag_known_executors losses;    /* These are sorted by time once the tasks are read. */
};

/* A failed task attempt whose error followed from an earlier attempt's. */
typedef struct {
    ag_group *group;
    ag_group *first_group;
    ag_occurrence first;
} ag_retry;

/* A job, query, operation or stream that failed. `seen` is the innermost part of it that has the error. */
typedef struct {
    int64_t time;
    ag_group *group;
    ag_occurrence seen;
} ag_failure;

/* This is the failed task of a stage that is likeliest to have ended it. */
typedef struct {
    ag_occurrence seen;
    ag_group *group;
    bool is_fetch;
    int64_t task_attempt;
} ag_fatal_task;

typedef struct {
    const ag_app_reader *app;
    ag_arena *arena;
    const ag_store_meta *meta;
    ag_text_map settings;
    bool is_local; /* Tasks run in the driver. */
    ag_app_mode mode;
    bool has_streams, is_databricks;
    int64_t exit_code; /* It is the reported one, or else the log's. It is 0 if there is neither. */

    AG_VEC(ag_group *) groups;
    ag_map groups_by_key;
    ag_buf key;
    ag_map executors;        /* The keys are ids. */
    ag_known_executors gone; /* The log says that these were removed. They are sorted by time. */
    ag_map retries;          /* The keys are task ids. */
    ag_map fatal_tasks;      /* The keys are stage ids. */

    ag_task_counts tasks;
    int64_t superseded_tasks;    /* These were stopped because another attempt succeeded first. */
    int64_t last_success_launch; /* This is when the last successful task was launched. */

    AG_VEC(ag_failure) failures;                   /* These are the latest, sorted by time. A cancel is no failure. */
    int64_t last_start, last_success, last_cancel; /* Each is the time of a job or a query. */
    int64_t actions;                               /* These queries with jobs, and jobs outside queries, succeeded. */
    ag_id_sample missing_jobs;
    ag_id_sample unfinished_jobs; /* The shutdown cancelled these, or they were running when the log ended. */
    int64_t unfinished_since;
    int64_t unfinished_query; /* This is the last one that was running when a log without an end stopped. */
    bool was_interrupted;     /* There are such jobs, or the shutdown cancelled a query. */
} ag_run_errors;
