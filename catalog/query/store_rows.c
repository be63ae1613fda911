#include "catalog/query/store_rows.h"

#include <math.h>

#include "base/clock.h"
#include "catalog/query/input.h"
#include "insight/core/executors.h"
#include "insight/core/items.h"
#include "insight/core/statement.h"
#include "insight/core/task_totals.h"
#include "insight/details/gather.h"
#include "insight/plan/datasets.h"
#include "insight/plan/times.h"
#include "schemas/storage.h"
#include "schemas/streaming.h"

enum { MAX_TEXT = 4000 };

typedef struct {
    const ag_app_reader *app;
    ag_buf *rows;
} listing;

static void add_row(ag_buf *rows, const ag_type *type, const void *row)
{
    if (rows->len <= AG_MAX_QUERY_MEMORY)
        ag_rows_add(rows, type, row);
}

static void add_metrics(ag_sql_task_row *row, const ag_task_metrics *metrics)
{
    row->run_time = metrics->run_time;
    row->cpu_time = metrics->cpu_time / AG_NANOS_PER_MILLI;
    row->gc_time = metrics->gc_time;
    row->fetch_wait_time = metrics->read.wait_time;
    row->peak_memory_bytes = metrics->peak_memory;
    row->input_bytes = metrics->input.bytes;
    row->input_records = metrics->input.records;
    row->output_bytes = metrics->output.bytes;
    row->output_records = metrics->output.records;
    row->shuffle_read_bytes = metrics->read.local_bytes + metrics->read.remote_bytes;
    row->shuffle_read_records = metrics->read.records;
    row->shuffle_write_bytes = metrics->write.bytes;
    row->shuffle_write_records = metrics->write.records;
    row->memory_spilled_bytes = metrics->memory_spilled;
    row->disk_spilled_bytes = metrics->disk_spilled;
}

bool ag_list_next_tasks(ag_walk *walk, ag_buf *rows)
{
    enum { RUN = 32 };
    if (!ag_walk_next(walk))
        return false;
    ag_task_block *block = &walk->block;
    ag_task_row tasks[RUN];
    ag_sql_task_row blank;
    ag_record_init(&ag_sql_task_row_type, &blank);
    for (size_t place = 0; place < block->rows; place++) {
        if (place % RUN == 0)
            ag_task_block_rows(block, place, AG_MIN(block->rows - place, (size_t)RUN), tasks);
        const ag_task_row *task = &tasks[place % RUN];
        ag_sql_task_row row = blank;
        row.task_id = task->id;
        row.stage_id = block->stage;
        row.stage_attempt = block->attempt;
        row.task_index = task->index;
        row.task_attempt = task->attempt;
        row.status = (ag_task_status)task->status;
        row.executor_id = task->executor;
        row.host = task->host;
        row.locality = task->locality;
        row.speculative = task->speculative;
        row.start_time = task->launch_time;
        row.duration = ag_walk_number(walk, AG_TIME_TAKEN, place);
        row.error = ag_error_line(task->error);
        if (task->has_metrics)
            add_metrics(&row, &task->metrics);
        add_row(rows, &ag_sql_task_row_type, &row);
    }
    return true;
}

static void add_job(const ag_item_record *record, const ag_item *item, void *context)
{
    (void)item;
    const listing *list = context;
    ag_job_summary job;
    ag_job_items.summarise(list->app, record, AG_MAX_EXCERPT, &job);
    ag_work_row work = ag_work_row_of(&(ag_work){job.tasks});
    ag_job_row row = {.job_id = job.id,
                      .query_id = job.sql_id,
                      .status = job.status,
                      .name = job.name,
                      .description = job.description,
                      .job_group = job.group,
                      .start_time = job.span.start,
                      .duration = job.span.duration,
                      .stages = job.stages,
                      .skipped_stages = job.skipped_stages,
                      .tasks = work.tasks,
                      .failed_tasks = work.failed_tasks,
                      .error = job.error};
    add_row(list->rows, &ag_job_row_type, &row);
}

void ag_list_job_rows(const ag_app_reader *app, ag_buf *rows)
{
    ag_items_visit(app, &ag_job_items, AG_MASKED_TEXTS, add_job, &(listing){app, rows});
}

void ag_list_executor_rows(const ag_app_reader *app, ag_buf *rows)
{
    ag_executor_table executors = ag_read_executors(app->reader);
    ag_executor_work_list workers = ag_sum_tasks(app, AG_NO_KEY).executors;
    AG_EACH (executor, executors) {
        const ag_executor_work *worker = workers.count ? bsearch(&executor->id, workers.items, workers.count,
                                                                 sizeof *worker, ag_compare_executor_ids)
                                                       : NULL;
        ag_executor stored;
        bool has_peaks = ag_read(app->reader, AG_EXECUTORS, AG_TEXT_KEY(executor->id), &stored) && stored.peaks;
        ag_sql_executor_row row = {
            .executor_id = executor->id,
            .host = executor->host,
            .cores = executor->cores,
            .start_time = executor->added > 0 ? executor->added : AG_NONE,
            .end_time = executor->removed,
            .lost = executor->was_lost,
            .reason = ag_headline(executor->reason),
            .peak_heap_bytes = has_peaks && stored.peaks->jvm_heap_memory > 0 ? stored.peaks->jvm_heap_memory : AG_NONE,
            .work = worker ? ag_work_row_of(&worker->work) : (ag_work_row){0}};
        add_row(rows, &ag_sql_executor_row_type, &row);
    }
}

static void add_plan(const ag_execution *query, const ag_plan *found, void *context)
{
    const listing *list = context;
    ag_plan plan = *found;
    ag_assign_times(&plan, ag_read_stage_time, list->app, list->app->reader->arena);
    AG_EACH (op, plan) {
        ag_plan_node_row row = {.query_id = query->id,
                                .node_id = op->id,
                                .parent_node_id = op->parent,
                                .name = ag_headline(ag_str_trim(op->node->name)),
                                .kind = op->facts.kind,
                                .description = ag_str_cut(op->node->description, MAX_TEXT),
                                .table_name = ag_dataset_name(&op->facts.dataset),
                                .own_time = llround(fmin(op->work.own_time, 0x1p62)),
                                .rows_in = op->work.rows_in,
                                .rows_out = op->work.rows_out,
                                .bytes = op->work.bytes,
                                .spilled_bytes = op->work.spilled};
        add_row(list->rows, &ag_plan_node_row_type, &row);
    }
}

void ag_list_plan_node_rows(const ag_app_reader *app, ag_buf *rows)
{
    ag_visit_plans(app->reader, add_plan, &(listing){app, rows});
}

void ag_list_operation_rows(const ag_app_reader *app, ag_buf *rows)
{
    ag_arena scratch = {0};
    ag_scan *scan = ag_scan_begin(app->reader, AG_OPERATIONS, AG_NO_KEY, AG_ASCENDING);
    for (ag_operation operation; ag_scan_next(scan, &operation); ag_arena_reset(&scratch)) {
        bool is_of_connect = ag_scan_number(scan, 0) == AG_SUBJECT_CONNECT_OPERATION;
        ag_str sql = is_of_connect ? ag_statement_sql(operation.statement, &scratch) : AG_NO_STR;
        int64_t end = operation.finish ? operation.finish : operation.close ? operation.close : app->clock;
        bool has_failed = operation.outcome == AG_OPERATION_OUTCOME_FAILED;
        ag_operation_row row = {.operation_id = operation.id,
                                .session_id = operation.session,
                                .session_user = operation.user,
                                .status = operation.outcome,
                                .statement = ag_str_cut(ag_str_or(sql, operation.statement), MAX_TEXT),
                                .start_time = operation.start,
                                .duration = end - operation.start,
                                .rows_out = operation.rows,
                                .error = has_failed ? ag_error_line(operation.detail) : AG_NO_STR};
        add_row(rows, &ag_operation_row_type, &row);
    }
    ag_scan_end(scan);
    ag_arena_free(&scratch);
}

void ag_list_batch_rows(const ag_app_reader *app, ag_buf *rows)
{
    ag_scan *scan = ag_scan_begin(app->reader, AG_RUN_PROGRESS, AG_NO_KEY, AG_ASCENDING);
    for (ag_progress progress; ag_scan_next(scan, &progress);) {
        const ag_progress_core *core = &progress.core;
        ag_progress_row row = {.stream_id = core->query_id,
                               .stream_run_id = core->run_id,
                               .name = core->name ? ag_headline(*core->name) : AG_NO_STR,
                               .batch_id = core->batch_id,
                               .duration = core->batch_duration,
                               .rows_in = progress.rows,
                               .rows_out = core->sink.rows >= 0 ? core->sink.rows : AG_NONE};
        if (!ag_date_parse(core->timestamp, &row.start_time))
            row.start_time = AG_NONE;
        AG_EACH (state, core->state_operators) {
            ag_add_to_sum(&row.state_rows, state->num_rows_total);
            ag_add_to_sum(&row.state_bytes, state->memory_used_bytes);
        }
        add_row(rows, &ag_progress_row_type, &row);
    }
    ag_scan_end(scan);
}

void ag_list_rdd_rows(const ag_app_reader *app, ag_buf *rows)
{
    ag_scan *scan = ag_scan_begin(app->reader, AG_RDDS, AG_NO_KEY, AG_ASCENDING);
    for (ag_rdd rdd; ag_scan_next(scan, &rdd);)
        if (rdd.cached_count)
            add_row(rows, &ag_rdd_row_type,
                    &(ag_rdd_row){rdd.id, ag_headline(rdd.name), rdd.storage_level, rdd.partition_count,
                                  rdd.cached_count, rdd.memory_used, rdd.disk_used});
    ag_scan_end(scan);
}
