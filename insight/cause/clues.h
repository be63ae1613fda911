/* Everything that went wrong in an application, read once from its store. Errors are kept as groups and sightings, and
 * their texts are read again for the few that are shown, so memory does not grow with the number of failures. */
#pragma once

#include "base/map.h"
#include "insight/core/app_reader.h"
#include "insight/errors/classify.h"

enum {
    AG_FEW_IDS = 20,
    AG_FEW_EXECUTORS = 10,
    AG_LINKED_MILLIS = 60000, /* an error this long before an event may have led to it */
};

/* The record that has an error's text. */
typedef enum {
    AG_WITNESS_NONE,
    AG_WITNESS_TASK,
    AG_WITNESS_EXECUTOR,
    AG_WITNESS_JOB,
    AG_WITNESS_SQL,
    AG_WITNESS_OPERATION,
    AG_WITNESS_RUN,
    AG_WITNESS_SUMMARY, /* of a job whose start is not in the log */
} ag_witness;

typedef struct ag_group ag_group;
typedef struct ag_suspect ag_suspect;

/* Where and when an error showed. Ids may be AG_NONE. */
typedef struct {
    ag_witness witness;
    int64_t time;
    int64_t job, sql, stage, attempt, task;
    ag_origin origin;
    ag_suspect *executor; /* on which it happened, or for a failed fetch the one that had the block; may be NULL */
} ag_sighting;

/* An executor that was removed, or that an error names. */
struct ag_suspect {
    ag_str id, host;
    ag_str reason; /* absent unless it has gone */
    bool was_released;
    ag_sighting loss, memory_error; /* the latter is its tasks' latest */
    ag_group *loss_group, *memory_group;
};

typedef struct {
    ag_suspect **items;
    size_t count;
} ag_suspects;

/* What its errors share. Past the limit on groups, that gets less. */
typedef enum { AG_SAME_PATTERN, AG_SAME_NAME, AG_SAME_KIND } ag_likeness;

struct ag_group {
    size_t number; /* in the order of opening */
    ag_error_kind kind;
    ag_error_group counts; /* has only its ids and counts until it is described */
    ag_group *cause;       /* of which it is a symptom */
    ag_likeness likeness;
    bool has_failed_work;
    int64_t sightings, last_stage;
    ag_sighting first, last;
    ag_map hosts;
    ag_suspects executors; /* the first few */
    ag_suspects losses;    /* all, in the order of time once the tasks are read */
};

/* A job, query, operation or stream that failed. `seen` is the innermost part of it that has the error. */
typedef struct {
    int64_t time;
    ag_group *group;
    ag_sighting seen;
} ag_failure;

/* The failed task of a stage that is likeliest to have ended it. */
typedef struct {
    ag_sighting seen;
    ag_group *group;
    bool is_fetch;
    int64_t task_attempt;
    uint64_t outer_pattern;
} ag_last_straw;

typedef struct {
    const ag_app_reader *app;
    ag_arena *arena;
    const ag_store_meta *meta;
    ag_text_map settings;
    bool is_local; /* tasks run in the driver */
    bool serves_clients;

    AG_VEC(ag_group *) groups;
    ag_map groups_by_key;
    ag_buf key;
    ag_map suspects;    /* by id */
    ag_suspects gone;   /* that the log says were removed, in the order of time */
    ag_map last_straws; /* by stage */

    ag_task_counts tasks;
    int64_t outrun_tasks;        /* killed, because another attempt succeeded first */
    int64_t last_success_launch; /* of a task */

    AG_VEC(ag_failure) failures;                   /* the latest, in the order of time; cancels are none */
    int64_t last_start, last_success, last_cancel; /* of a job or a query */
    ag_id_sample missing_jobs;
    ag_id_sample unfinished_jobs; /* that the shutdown cancelled, or that were running when the log ended */
    int64_t unfinished_since;
    bool was_interrupted; /* there are such jobs, or the shutdown cancelled a query */
} ag_clues;

/* The caller zeroes it. */
void ag_gather_clues(ag_clues *clues, const ag_app_reader *app);
void ag_free_clues(ag_clues *clues);

/* Its two steps, in this order. */
void ag_gather_attempts(ag_clues *clues);
void ag_gather_failures(ag_clues *clues);

/* Before Spark 1.3, only a job's stages have times. This gives it those of its last. */
void ag_time_job(const ag_clues *clues, ag_job *job);

ag_sighting ag_new_sighting(ag_witness witness, int64_t time);
