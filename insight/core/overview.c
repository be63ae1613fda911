#include "insight/core/overview.h"

#include "insight/core/ends.h"
#include "insight/core/executors.h"
#include "insight/core/items.h"
#include "insight/core/task_totals.h"

typedef struct {
    const ag_app_reader *app;
    ag_overview overview;
    int64_t job_count, highest_job, stage_count, highest_stage;
    int64_t open_queries; /* These have no end, although their jobs are done. */
    AG_VEC(ag_range) job_runs;
} counter;

bool ag_knows_core_time(const ag_app_reader *app, int64_t stages, int64_t highest_stage)
{
    const double min_share_left = 0.9;
    return !ag_store_meta_of(app->reader->store)->is_compacted &&
           (double)stages >= min_share_left * ((double)highest_stage + 1);
}

static void count_job(const ag_item_record *record, const ag_item *item, void *context)
{
    counter *all = context;
    all->overview.jobs.items[item->status].value++;
    all->job_count++;
    all->highest_job = item->id;
    if (item->span.duration != AG_NONE)
        AG_PUSH(all->job_runs, (ag_range){item->span.start, item->span.start + item->span.duration});
    all->overview.gaps.never_ended += all->overview.end_time != AG_NONE && item->status == AG_JOB_RUNNING &&
                                      ag_job_end(all->app->reader, &record->job) != AG_NONE;
}

static void count_stage(const ag_item_record *record, const ag_item *item, void *context)
{
    counter *all = context;
    const ag_stage *stage = &record->stage;
    all->overview.stages.items[item->status].value++;
    all->stage_count += stage->id != all->highest_stage;
    all->highest_stage = stage->id;
    if (stage->status == AG_STAGE_COMPLETE && !stage->attempt) /* An earlier attempt may finish a retry. */
        all->overview.gaps.never_ended += AG_MAX(stage->tasks - stage->completed_indices, 0);
    all->overview.gaps.never_ended += all->overview.end_time != AG_NONE && stage->status == AG_STAGE_ACTIVE &&
                                      ag_stage_end(all->app->reader, stage) != AG_NONE;
}

/* A shutdown may cut the last query short, so an end counts as missing only if a later query has one. */
static void count_execution(const ag_item_record *record, const ag_item *item, void *context)
{
    counter *all = context;
    const ag_execution *query = &record->execution;
    all->overview.executions.items[item->status].value++;
    bool has_work_left = false;
    AG_EACH (job, query->jobs)
        has_work_left |= job->status != AG_JOB_SUCCEEDED;
    all->open_queries += item->status == AG_SQL_RUNNING && !has_work_left;
    if (item->status != AG_SQL_RUNNING && query->root_id == query->id && all->overview.end_time != AG_NONE) {
        all->overview.gaps.never_ended += all->open_queries;
        all->open_queries = 0;
    }
}

static void add_jobs(const ag_app_reader *app, counter *all)
{
    ag_items_visit(app, &ag_job_items, AG_NUMBERS_ONLY, count_job, all);
    all->overview.gaps.missing_jobs = AG_MAX(all->highest_job + 1 - all->job_count, 0);
    AG_SORT(all->job_runs, ag_compare_i64s);
    int64_t covered = INT64_MIN;
    AG_EACH (run, all->job_runs)
        if (run->to > covered) {
            all->overview.job_time += run->to - AG_MAX(run->from, covered);
            covered = run->to;
        }
    free(all->job_runs.items);
}

static void add_tasks_and_executors(const ag_app_reader *app, ag_range range, ag_overview *overview)
{
    ag_task_totals totals = ag_sum_tasks(app, AG_NO_KEY);
    overview->work = totals.work;
    overview->time = totals.time;
    overview->errors = totals.errors;
    overview->gaps.missing_tasks = AG_MAX(totals.highest_id + 1 - totals.count, 0);
    ag_executor_table executors = ag_read_executors(app->reader);
    AG_EACH (used, totals.executors)
        overview->used_core_time +=
            (int64_t)((double)used->work.task_time * ag_task_cores(ag_executor_by_id(executors, used->id)));
    AG_EACH (executor, executors) {
        int64_t held = AG_MIN(ag_or(executor->removed, range.to), range.to) - AG_MAX(executor->added, range.from);
        overview->core_time += AG_MAX(held, 0) * executor->cores;
        overview->executors += executor->cores || !ag_str_is(executor->id, "driver");
        overview->removed_executors += executor->removed != AG_NONE;
        overview->lost_executors += executor->was_lost;
    }
    AG_RECONCILE_CORES(executors, overview->core_time, overview->used_core_time);
}

ag_overview ag_read_overview(const ag_app_reader *app)
{
    ag_arena *arena = app->reader->arena;
    const ag_store_meta *meta = ag_store_meta_of(app->reader->store);
    ag_range range = ag_application_range(app);
    counter all = {
        .app = app,
        .overview =
            {
                .start_time = range.from,
                .end_time = meta->summary.end_time,
                .clock = app->clock,
                .duration = range.to - range.from,
                .exit_code = meta->summary.exit_code,
                .jobs = ag_zero_counts(&ag_job_status_type, arena),
                .stages = ag_zero_counts(&ag_stage_status_type, arena),
                .executions = ag_zero_counts(&ag_sql_status_type, arena),
                .gaps = {meta->report.lines_skipped, meta->report.problem_count,
                         .ends_without_start = meta->counts.ends_without_start},
            },
        .highest_job = -1,
        .highest_stage = -1,
    };
    add_jobs(app, &all);
    ag_items_visit(app, &ag_stage_items, AG_NUMBERS_ONLY, count_stage, &all);
    ag_items_visit(app, &ag_sql_items, AG_NUMBERS_ONLY, count_execution, &all);
    add_tasks_and_executors(app, range, &all.overview);
    if (!ag_knows_core_time(app, all.stage_count, all.highest_stage))
        all.overview.core_time = all.overview.used_core_time = AG_NONE;
    all.overview.work.tasks.resubmitted = meta->counts.resubmissions;
    return all.overview;
}

static bool has_any(ag_reader *reader, ag_table table, ag_key prefix)
{
    ag_scan *scan = ag_scan_begin(reader, table, prefix, AG_ASCENDING);
    bool found = ag_scan_next(scan, ag_arena_take(reader->arena, ag_scan_type(scan)->size));
    ag_scan_end(scan);
    return found;
}

ag_contents ag_read_contents(const ag_app_reader *app)
{
    ag_reader *reader = app->reader;
    return (ag_contents){
        .has_sql = has_any(reader, AG_EXECUTIONS, AG_NO_KEY),
        .has_connect = has_any(reader, AG_SESSIONS, AG_KEY(AG_SUBJECT_CONNECT_SESSION)) ||
                       has_any(reader, AG_OPERATIONS, AG_KEY(AG_SUBJECT_CONNECT_OPERATION)),
        .has_thrift = has_any(reader, AG_SESSIONS, AG_KEY(AG_SUBJECT_THRIFT_SESSION)) ||
                      has_any(reader, AG_OPERATIONS, AG_KEY(AG_SUBJECT_THRIFT_OPERATION)),
        .has_streaming = has_any(reader, AG_RUNS, AG_NO_KEY),
        .has_block_updates = ag_store_meta_of(reader->store)->counts.block_updates > 0,
        .clock = app->clock,
    };
}
