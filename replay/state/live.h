/* The live records that the files of this folder share.
 *
 * Spark serves the last copy that its listener made of a record, and makes copies only at certain events. Where a
 * later change would go unseen there, it is not written here. */
#pragma once

#include "base/map.h"
#include "redact/secrets.h"
#include "replay/state/summary.h"
#include "schemas/job.h"
#include "schemas/stage.h"
#include "store/indexes.h"
#include "store/task_sums.h"

/* A task may take a fraction of a core. Counted in parts, ten tasks of 0.1 fit one core exactly. */
enum { AG_CPU_PARTS = 1000000000 };

typedef struct ag_state ag_state;

typedef struct {
    ag_peaks values;
    bool is_set;
} ag_live_peaks;

typedef struct {
    ag_job record;
    int refcount; /* The state holds a running job, and so does each live stage that counts towards it. */
    ag_map completed_stages, skipped_stages, completed_indices; /* bit sets */
    ag_map kill_reasons;
    ag_arena arena;
} ag_live_job;

/* What one executor did in one stage. */
typedef struct {
    ag_stage_executor totals;
    ag_live_peaks peaks;
} ag_executor_totals;

typedef struct {
    ag_executor_totals now, copied;
    bool is_counted, is_copied; /* `now` has been touched; `copied` has been made */
    int64_t active_tasks;
} ag_live_stage_executor;

typedef struct {
    ag_stage record;
    ag_live_peaks peaks;
    ag_speculation speculation;
    bool has_speculation;
    AG_VEC(ag_live_job *) jobs;
    ag_map executors; /* by executor id */
    ag_map completed_indices, kill_reasons;
    ag_arena info_arena, arena; /* The first holds what each new stage info replaces. */
} ag_live_stage;

/* Everything live under one stage id. */
typedef struct {
    AG_VEC(ag_live_stage *) attempts;
    AG_VEC(ag_live_job *) jobs; /* the running ones that list it */
} ag_stage_slot;

typedef struct {
    ag_executor record;
    ag_str host;
    ag_memory_metrics memory;
    bool has_memory;
    ag_live_peaks peaks;
    ag_map excluded_stages;
    int64_t memory_left, on_heap_left, off_heap_left; /* Only a cached RDD's block updates these. */
    ag_arena arena;
} ag_live_executor;

struct ag_state {
    ag_writer *writer;
    ag_arena *scratch; /* It is reset after each event and flush. */
    ag_summariser summariser;
    int64_t start_time;
    ag_secrets secrets;

    ag_map jobs, stage_slots;
    ag_map open_tasks, task_groups;
    size_t groups_kept;
    ag_task_adder successes;
    ag_map executors, dead_executors;
    int64_t earliest_removal; /* No dead executor was removed before it. */
    ag_map task_cpus;         /* by resource profile, in units of 1 / AG_CPU_PARTS */
    int64_t default_task_cpus;
    ag_map rdds;
    ag_map written_stages, retired_groups; /* bit sets */
    ag_event_counts counts;
    int64_t exclusions;

    struct ag_sql_state *sql;
    ag_start_order orders[AG_SUBJECT_PROGRESS]; /* Sessions, operations and runs have one each. */
    ag_map names;                               /* It maps the hash of a name to its latest number. */
};

/* Two 32-bit numbers as one key. */
static inline int64_t ag_pair(int64_t high, int64_t low)
{
    return (int64_t)((uint64_t)high << 32 ^ (uint32_t)low);
}

/* live.c */
bool ag_update_peaks(ag_live_peaks *peaks, const ag_peaks *seen); /* It returns whether any rose. */
void ag_add_metrics(ag_task_metrics *sums, const ag_task_metrics *metrics, int64_t sign);
void ag_count_key(ag_map *counts, ag_str key, ag_arena *arena);
ag_i64_map ag_sorted_counts(const ag_map *counts, ag_arena *arena);
void ag_job_write(const ag_state *state, const ag_live_job *job);
void ag_job_release(ag_live_job *job);
ag_live_stage *ag_stage_find(const ag_state *state, int64_t id, int64_t attempt);
/* A name leads to the latest session, operation or run that has it within `scope`, or to AG_NONE. */
void ag_name_add(ag_state *state, ag_subject subject, ag_str name, ag_str scope, int64_t number);
int64_t ag_name_find(const ag_state *state, ag_subject subject, ag_str name, ag_str scope);

/* jobs.c */
void ag_on_job_start(ag_state *state, const ag_job_start *event);
void ag_on_job_end(ag_state *state, const ag_job_end *event);

/* stages.c */

void ag_stage_list_in_job(ag_state *state, const ag_stage_info *info, ag_live_job *job);
void ag_stage_unlist_job(ag_state *state, int64_t id, ag_live_job *job);
void ag_on_stage_submitted(ag_state *state, const ag_stage_event *event);
void ag_on_stage_completed(ag_state *state, const ag_stage_event *event);
ag_live_stage_executor *ag_stage_executor_for(ag_live_stage *stage, ag_str executor);
void ag_stage_executor_add(ag_live_stage_executor *on_executor, const ag_task_metrics *metrics);
void ag_stage_executor_copy(ag_live_stage_executor *on_executor);
void ag_stage_update_peaks(ag_state *state, const ag_stage_peaks *seen, ag_str executor);
void ag_stage_retire(ag_state *state, ag_live_stage *stage); /* It writes and frees it. */
/* It stops looking at the first before `early_enough`. */
int64_t ag_stages_earliest_submission(const ag_state *state, int64_t early_enough);
void ag_stages_flush(const ag_state *state);
void ag_stages_free(ag_state *state);

/* tasks.c */
void ag_on_task_start(ag_state *state, const ag_task_start *event);
void ag_on_task_end(ag_state *state, const ag_task_end *event);
void ag_on_task_progress(ag_state *state, const ag_task_progress *progress, ag_str executor);

/* task_rows.c */
void ag_row_open(ag_state *state, const ag_task_start *event);
/* These two return false if the task has no open row, and otherwise give the metrics' growth since the last report. */
bool ag_row_update(ag_state *state, int64_t task, const ag_task_metrics *metrics, ag_task_metrics *growth);
bool ag_row_close(ag_state *state, const ag_task_end *event, ag_str error, ag_task_metrics *growth);
int64_t ag_row_index(const ag_state *state, int64_t task); /* AG_NONE if it has no open row */
void ag_rows_retire(ag_state *state, int64_t stage, int64_t attempt);
void ag_rows_flush(const ag_state *state);
void ag_rows_free(ag_state *state);

/* executors.c */
void ag_on_executor_added(ag_state *state, const ag_executor_added *event);
void ag_on_executor_removed(ag_state *state, const ag_executor_removed *event);
void ag_on_block_manager_added(ag_state *state, const ag_block_manager_added *event);
void ag_on_driver_logs(ag_state *state, const ag_app_start *event);
void ag_on_metrics_update(ag_state *state, const ag_metrics_update *event);
void ag_on_stage_peaks(ag_state *state, const ag_stage_peaks *event);
void ag_on_process_added(ag_state *state, const ag_process_added *event);
void ag_executors_forget_dead(ag_state *state);
void ag_executors_flush(const ag_state *state);
void ag_executors_free(ag_state *state);

/* exclusion.c */
void ag_on_exclusion(ag_state *state, const ag_exclusion *event, bool is_excluded);
void ag_on_stage_exclusion(ag_state *state, const ag_exclusion *event);

/* storage.c */
void ag_storage_track(ag_state *state, const ag_rdd_info *info);
void ag_storage_drop_executor(ag_state *state, ag_str executor);
void ag_on_block_updated(ag_state *state, const ag_block_info *event);
void ag_on_rdd_unpersisted(ag_state *state, int64_t id);
size_t ag_storage_block_count(const ag_state *state);
void ag_storage_flush(const ag_state *state);
void ag_storage_free(ag_state *state);

/* sql.c */
struct ag_sql_state *ag_sql_new(const char *directory);
void ag_on_sql_event(ag_state *state, const ag_event *event);
void ag_sql_add_job(ag_state *state, const ag_job *job, ag_stage_info_list stages);
void ag_sql_end_job(ag_state *state, const ag_job *job);
void ag_sql_begin_attempt(ag_state *state, int64_t stage, int64_t attempt);
void ag_sql_take_updates(ag_state *state, int64_t stage, int64_t attempt, const ag_task_info *task);
size_t ag_sql_live_count(const ag_state *state); /* This counts the executions without an end. */
void ag_sql_flush(const ag_state *state);
void ag_sql_free(struct ag_sql_state *sql);

/* sessions.c */
void ag_on_session_event(ag_state *state, const ag_event *event);
void ag_on_operation_event(ag_state *state, const ag_event *event);
void ag_find_operation(ag_state *state, ag_str_list tags, ag_str group, ag_origin *origin);

/* streaming.c */
void ag_on_stream_event(ag_state *state, const ag_event *event);
void ag_find_batch(ag_state *state, ag_str run_id, ag_str query_id, ag_str batch_id, ag_origin *origin);
