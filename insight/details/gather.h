/* What the files of this folder share while they gather a run's details. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/details.h"

typedef struct {
    const ag_app_reader *app;
    ag_arena *arena; /* Unlike the reader's, which visitors replace, this lasts to the end. */
    ag_run_totals totals;
    ag_buf rows[AG_DETAIL_TABLE_COUNT];
} ag_gathering;

/* Each table of one run stays below this size. That is about 150,000 stages. */
enum { AG_MAX_DETAIL_BYTES = 16 << 20 };

static inline void ag_gather_row(ag_gathering *all, ag_detail_table table, const ag_type *type, const void *row)
{
    if (all->rows[table].len < AG_MAX_DETAIL_BYTES / (table < AG_SETTING_ROWS ? 1 : AG_SETTING_TABLES))
        ag_rows_add(&all->rows[table], type, row);
    else
        all->totals.omitted_rows++;
}

static inline ag_work_row ag_work_row_of(const ag_work *work)
{
    const ag_task_counts *tasks = &work->tasks;
    return (ag_work_row){.tasks = tasks->running + tasks->succeeded + tasks->failed + tasks->killed,
                         .failed_tasks = tasks->failed,
                         .task_time = work->task_time,
                         .cpu_time = work->cpu_time,
                         .gc_time = work->gc_time,
                         .input_bytes = work->input_bytes,
                         .input_records = work->input_records,
                         .output_bytes = work->output_bytes,
                         .output_records = work->output_records,
                         .shuffle_read_bytes = work->read_bytes,
                         .shuffle_write_bytes = work->write_bytes,
                         .memory_spilled_bytes = work->memory_spilled,
                         .disk_spilled_bytes = work->disk_spilled};
}

/* The rows of stages, queries, operators and tables. */
void ag_gather_work(ag_gathering *all);

/* The rows of hosts, and the totals of tasks and executors. */
void ag_gather_hosts(ag_gathering *all, ag_finding_list findings);

/* The rows of settings, and the versions. */
void ag_gather_settings(ag_gathering *all);
