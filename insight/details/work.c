/* Stages come first, since a query's work and an operator's time are made of theirs. */
#include <math.h>

#include "base/map.h"
#include "insight/core/call_site.h"
#include "insight/core/items.h"
#include "insight/core/statement.h"
#include "insight/details/gather.h"
#include "insight/plan/datasets.h"
#include "insight/plan/kinds.h"
#include "insight/plan/tables.h"
#include "insight/plan/times.h"

/* A run's operators that are equal in all the row's texts. */
typedef struct {
    ag_operator_row row;
    double own_time, longest;
} operator_sum;

typedef struct {
    ag_gathering *all;
    ag_map query_of_job, stage_times, query_work, sum_of_key;
    AG_VEC(operator_sum *) sums;
    ag_table_adder tables;
} gatherer;

static void *entry_of(ag_map *map, int64_t id, size_t size, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put_id(map, id);
    if (!entry->value)
        entry->value = ag_arena_alloc(arena, size);
    return entry->value;
}

static void read_jobs(gatherer *g)
{
    ag_scan *scan = ag_scan_begin(g->all->app->reader, AG_JOBS, AG_NO_KEY, AG_ASCENDING);
    ag_scan_unmask(scan);
    for (ag_job job; ag_scan_next(scan, &job);)
        if (job.sql_id != AG_NONE)
            ag_map_put_id(&g->query_of_job, job.id)->number = job.sql_id;
    ag_scan_end(scan);
}

static void add_stage(const ag_item_record *record, const ag_item *item, void *context)
{
    gatherer *g = context;
    const ag_stage *stage = &record->stage;
    if (!ag_stage_has_run(stage))
        return;
    int64_t job = AG_NONE;
    AG_EACH (id, stage->job_ids)
        job = AG_MIN(ag_or(job, *id), *id);
    const ag_map_entry *query = ag_map_find_id(&g->query_of_job, job);
    ag_stage_row row = {.stage_id = stage->id,
                        .stage_attempt = stage->attempt,
                        .job_id = job,
                        .query_id = query ? query->number : AG_NONE,
                        .status = stage->status,
                        .name = ag_call_site(g->all->app->reader, stage->name, job),
                        .start_time = item->span.start,
                        .duration = item->span.duration,
                        .partitions = stage->tasks,
                        .work = ag_work_row_of(&item->work),
                        .error = ag_error_line(stage->failure_reason)};
    ag_gather_row(g->all, AG_STAGE_ROWS, &ag_stage_row_type, &row);

    ag_stage_time *time = entry_of(&g->stage_times, stage->id, sizeof *time, g->all->arena);
    time->task_time += fmax((double)row.work.task_time, 0);
    time->waiting_time += ag_waiting_time(&stage->sums);
    if (query)
        ag_add_work_row(entry_of(&g->query_work, row.query_id, sizeof(ag_work_row), g->all->arena), &row.work);
}

static ag_stage_time time_of_stage(const void *stage_times, int64_t id)
{
    const ag_stage_time *time = ag_map_get_id(stage_times, id);
    return time ? *time : (ag_stage_time){0};
}

static ag_str joined(ag_str_list names, ag_arena *arena)
{
    ag_str text = names.count ? names.items[0] : AG_NO_STR;
    for (size_t i = 1; i < names.count && text.len < AG_MAX_EXCERPT; i++)
        text = ag_arena_printf(arena, "%.*s, %.*s", AG_FMT(text), AG_FMT(names.items[i]));
    return ag_headline(text);
}

static void add_operator(gatherer *g, const ag_plan *plan, const ag_operator *op, ag_arena *scratch)
{
    ag_operator_row row = {.name = ag_headline(ag_operator_class(op->node->name)),
                           .kind = op->facts.kind,
                           .engine = op->facts.engine,
                           .table_name = ag_dataset_name(&op->facts.dataset),
                           .join_type = op->facts.join_type,
                           .udfs = joined(op->facts.udfs, scratch),
                           .rows_out = AG_NONE,
                           .spilled_bytes = AG_NONE};
    uint64_t key = ag_stable_hash(row.table_name, ag_stable_hash(row.name, row.kind));
    key = ag_stable_hash(row.udfs, ag_stable_hash(row.join_type, key));
    operator_sum *sum = entry_of(&g->sum_of_key, (int64_t)key, sizeof *sum, g->all->arena);
    if (!sum->row.occurrences) {
        *sum = (operator_sum){row, .longest = -1};
        ag_value_own(&ag_operator_row_type, &sum->row, g->all->arena);
        AG_PUSH(g->sums, sum);
    }
    sum->row.occurrences++;
    sum->own_time += op->work.own_time;
    ag_add_to_sum(&sum->row.rows_out, op->work.rows_out);
    ag_add_to_sum(&sum->row.spilled_bytes, op->work.spilled);
    if (op->work.own_time > sum->longest) {
        sum->longest = op->work.own_time;
        sum->row.query_id = plan->sql_id;
        sum->row.node_id = op->id;
    }
}

static void add_query(const ag_item_record *record, const ag_item *item, void *context)
{
    gatherer *g = context;
    ag_reader *reader = g->all->app->reader;
    const ag_execution *query = &record->execution;
    const ag_work_row *work = ag_map_get_id(&g->query_work, query->id);
    ag_initiator initiator = ag_initiator_of(reader, &query->origin);
    ag_query_row row = {.query_id = query->id,
                        .root_query_id = query->root_id,
                        .status = item->status,
                        .description = ag_str_cut(query->description, AG_MAX_EXCERPT),
                        .sql_text = ag_str_cut(initiator.sql_text, AG_MAX_EXCERPT),
                        .session_user = ag_headline(initiator.user),
                        .start_time = item->span.start,
                        .duration = item->span.duration,
                        .work = work ? *work : (ag_work_row){0},
                        .error = ag_error_line(ag_execution_error(reader, query))};
    ag_gather_row(g->all, AG_QUERY_ROWS, &ag_query_row_type, &row);

    ag_plan plan = ag_explain_plan(reader, query->id);
    ag_assign_times(&plan, time_of_stage, &g->stage_times, reader->arena);
    ag_add_tables(&g->tables, &plan, row.status == AG_SQL_FAILED);
    AG_EACH (op, plan)
        if (op->facts.kind != AG_OP_WRAPPER)
            add_operator(g, &plan, op, reader->arena);
}

static void add_table(ag_gathering *all, const ag_table_use *use)
{
    ag_table_row row = {.name = use->name,
                        .access = use->access,
                        .path = use->dataset.path,
                        .format = use->dataset.format,
                        .records = use->rows,
                        .bytes = use->bytes,
                        .files = use->files,
                        .query_id = use->sql_ids.count ? use->sql_ids.items[0] : AG_NONE};
    ag_gather_row(all, AG_TABLE_ROWS, &ag_table_row_type, &row);
}

void ag_gather_work(ag_gathering *all)
{
    gatherer g = {all, .tables.arena = all->arena};
    read_jobs(&g);
    ag_items_visit(all->app, &ag_stage_items, AG_MASKED_TEXTS, add_stage, &g);
    ag_items_visit(all->app, &ag_sql_items, AG_MASKED_TEXTS, add_query, &g);
    AG_EACH (sum, g.sums) {
        (*sum)->row.own_time = llround(fmin((*sum)->own_time, 0x1p62));
        ag_gather_row(all, AG_OPERATOR_ROWS, &ag_operator_row_type, &(*sum)->row);
    }
    ag_table_use_list uses = ag_finish_tables(&g.tables);
    AG_EACH (use, uses)
        add_table(all, use);
    ag_map_free(&g.query_of_job);
    ag_map_free(&g.stage_times);
    ag_map_free(&g.query_work);
    ag_map_free(&g.sum_of_key);
    free(g.sums.items);
}
