#include "insight/findings/stats.h"

#include <math.h>

#include "base/map.h"
#include "errors/trace.h"
#include "insight/core/call_site.h"
#include "insight/core/ends.h"
#include "insight/core/items.h"
#include "insight/core/overview.h"
#include "insight/core/settings.h"
#include "insight/findings/thresholds.h"

static int64_t within(ag_range span, int64_t time)
{
    return AG_MIN(AG_MAX(time, span.from), span.to);
}

static ag_range span_within(ag_range whole, int64_t start, int64_t end)
{
    return (ag_range){within(whole, start), within(whole, AG_MAX(start, end))};
}

/* A streaming query puts its ids and the batch's number into names, and is one place in the program. */
static uint64_t site_of(const ag_origin *origin, ag_str name, size_t size)
{
    return ag_stable_hash(origin->run == AG_NONE ? name : AG_STR(""), size * 31 + (uint64_t)origin->run);
}

static ag_file_reading reading_of(const ag_stored_rdd *rdd)
{
    if (rdd->parent_ids.count)
        return AG_READS_NO_FILES;
    if (ag_str_find(rdd->name, AG_STR("/")) || ag_str_ends(rdd->name, "HadoopRDD"))
        return AG_READS_SPLITS;
    if (!ag_str_find(rdd->name, AG_STR("ScanRDD")) && !ag_str_ends(rdd->name, "DataSourceRDD"))
        return AG_READS_NO_FILES;
    static const char *const row_formats[] = {"Scan csv", "Scan json", "Scan text", "Scan avro", "Scan xml"};
    for (size_t i = 0; i < AG_COUNT(row_formats); i++)
        if (ag_str_find(rdd->scope, ag_str_of(row_formats[i])))
            return AG_READS_ROWS;
    return AG_READS_COLUMNS;
}

/* Reading a cache counts as input too, and the log does not tell which of its RDDs a stage with a cache computed. */
static void read_graph(ag_stage_stats *stats, const ag_stage *stage, ag_arena *arena)
{
    ag_stored_graph graph;
    if ((!stage->sums.input.bytes && stats->repeats == AG_NONE) ||
        !ag_value_decode(&ag_stored_graph_type, &graph, stage->graph, arena))
        return;
    AG_EACH (rdd, graph.rdds)
        if (rdd->is_cached) {
            stats->repeats = AG_NONE;
            return;
        }
    AG_EACH (rdd, graph.rdds) {
        ag_file_reading reading = stage->sums.input.bytes ? reading_of(rdd) : AG_READS_NO_FILES;
        stats->scans += reading != AG_READS_NO_FILES;
        stats->reading = AG_MAX(stats->reading, reading);
    }
}

typedef struct {
    ag_run_stats *stats;
    ag_map queries; /* This maps a stage's id to its query's. */
    ag_map results; /* This maps the RDD that an action computed to the index of its stage. */
    int64_t stage_ids, highest_stage;
    bool is_after_hole; /* Stages are missing since the last one that ran. */
} loader;

static void add_query(const ag_item_record *record, const ag_item *item, void *context)
{
    loader *r = context;
    const ag_execution *execution = &record->execution;
    if (item->span.start != AG_NONE)
        AG_PUSH(r->stats->queries,
                (ag_query_stats){item->id, span_within(r->stats->span, item->span.start, item->span.end),
                                 site_of(&execution->origin, execution->description, execution->call_site.len),
                                 item->status == AG_SQL_FAILED});
    AG_EACH (stage, execution->stage_ids)
        if (!ag_map_find_id(&r->queries, *stage))
            ag_map_put_id(&r->queries, *stage)->number = item->id;
}

/* An RDD is made after its parents, so the highest id is the stage's result. */
static void find_repeat(loader *r, ag_stage_stats *stats, const ag_stage *stage)
{
    if (stats->attempt || stats->is_streaming || stats->succeeded != stats->tasks ||
        (double)stats->run_time < ag_threshold.min_cost)
        return;
    int64_t result = AG_NONE;
    AG_EACH (id, stage->rdd_ids) {
        const ag_map_entry *known = ag_map_find_id(&r->results, *id);
        if (known && r->stats->stages.items[known->number].tasks == stats->tasks)
            stats->repeats = AG_MAX(stats->repeats, known->number);
        result = AG_MAX(result, *id);
    }
    if (!stage->sums.write.bytes && !ag_map_find_id(&r->results, result))
        ag_map_put_id(&r->results, result)->number = stats - r->stats->stages.items;
}

/* Adaptive execution submits stages from a pool's thread, so that those of all queries have one name. */
static uint64_t site_of_stage(const ag_run_stats *stats, const ag_stage *stage, int64_t sql_id)
{
    size_t size = stage->details.len * 31 + stage->rdd_ids.count;
    if (ag_call_site_is_useful(stage->name))
        return site_of(&stage->origin, stage->name, size);
    const ag_query_stats *all = stats->queries.items;
    const ag_query_stats *query = all && !stage->description.len
                                      ? bsearch(&sql_id, all, stats->queries.count, sizeof *all, ag_compare_i64s)
                                      : NULL;
    return site_of(&stage->origin, ag_str_or(stage->description, stage->name), size + (query ? query->site : 0));
}

static void add_stage(const ag_item_record *record, const ag_item *item, void *context)
{
    loader *r = context;
    const ag_app_reader *app = r->stats->app;
    const ag_stage *stage = &record->stage;
    const ag_work *work = &item->work;
    r->stage_ids += stage->id != r->highest_stage;
    r->is_after_hole |= stage->id > r->highest_stage + 1 || (item->span.start == AG_NONE && stage->last_task_time);
    r->highest_stage = stage->id;
    if (item->span.start == AG_NONE)
        return;
    ag_range span = span_within(r->stats->span, item->span.start, item->span.start + item->span.duration);
    size_t count = r->stats->stages.count;
    if (r->is_after_hole)
        ag_curve_add(&r->stats->unknown,
                     (ag_range){count ? r->stats->stages.items[count - 1].span.from : r->stats->span.from, span.from},
                     1);
    r->is_after_hole = false;
    ag_str failure = ag_headline(stage->failure_reason);
    const ag_map_entry *query = ag_map_find_id(&r->queries, stage->id);
    int64_t sql_id = query ? query->number : AG_NONE;
    AG_PUSH(r->stats->stages,
            (ag_stage_stats){
                .id = stage->id,
                .attempt = stage->attempt,
                .job = stage->job_ids.count ? stage->job_ids.items[0] : AG_NONE,
                .sql_id = sql_id,
                .site = site_of_stage(r->stats, stage, sql_id),
                .span = span,
                .first_launch = within(span, ag_or(stage->first_launch_time, span.to)),
                .last_task_time = within(span, stage->last_task_time),
                .tasks = stage->tasks,
                .succeeded = work->tasks.succeeded,
                .unsuccessful = work->tasks.failed + work->tasks.killed,
                .running = work->tasks.running,
                .task_time = AG_MAX(stage->task_time, 0),
                .whole_task_time = AG_MAX(work->task_time, 0),
                .run_time = stage->sums.run_time,
                .gc_time = work->gc_time,
                .input_bytes = work->input_bytes,
                .shuffle_bytes = work->read_bytes,
                .memory_spilled = work->memory_spilled,
                .disk_spilled = work->disk_spilled,
                .is_active = stage->status == AG_STAGE_ACTIVE && ag_stage_end(app->reader, stage) == AG_NONE,
                .is_stopped = stage->status == AG_STAGE_FAILED,
                .is_cancelled = ag_is_cancel(failure) || ag_is_shutdown(failure),
                .is_streaming = stage->origin.run != AG_NONE,
                .is_listing = ag_str_starts(stage->description, "Listing leaf files and directories"),
                .peak_memory = stage->sums.peak_memory,
                .waiting_time = ag_waiting_time(&stage->sums),
                .operation = {stage->origin.operation_subject, stage->origin.operation},
                .repeats = AG_NONE,
            });
    find_repeat(r, &r->stats->stages.items[count], stage);
    read_graph(&r->stats->stages.items[count], stage, app->reader->arena);
}

ag_range ag_life_of(const ag_run_stats *stats, const ag_executor_info *executor)
{
    return span_within(stats->span, executor->added, ag_or(executor->removed, INT64_MAX));
}

static void add_executors(ag_run_stats *stats)
{
    stats->executors = ag_read_executors(stats->app->reader);
    double min_cores = INFINITY, max_cores = 0;
    AG_EACH (executor, stats->executors) {
        if (executor->cores <= 0)
            continue;
        ag_range life = ag_life_of(stats, executor);
        ag_curve_add(&stats->held, life, (double)executor->cores);
        ag_curve_add(&stats->present, life, 1);
        min_cores = fmin(min_cores, executor->task_cores);
        max_cores = fmax(max_cores, executor->task_cores);
        stats->is_local |= ag_is_driver(executor->id);
    }
    stats->task_cores = max_cores > 0 ? min_cores : 1;
    stats->has_uniform_task_cores = min_cores >= max_cores;
    ag_curve_finish(&stats->present, 1);
    stats->max_cores = ag_curve_finish(&stats->held, INFINITY);
}

/* This stands in for the application's start where the log lacks it. */
static int64_t first_activity(const ag_run_stats *stats)
{
    int64_t first = stats->span.to;
    AG_EACH (executor, stats->executors)
        first = executor->added > 0 ? AG_MIN(first, executor->added) : first;
    AG_EACH (stage, stats->stages)
        first = AG_MIN(first, stage->span.from);
    return first;
}

ag_run_stats ag_run_stats_read(const ag_app_reader *app)
{
    ag_run_stats stats = {app, ag_application_range(app), .arena = AG_NEW(ag_arena)};
    loader r = {&stats, .highest_stage = -1};
    ag_items_visit(app, &ag_sql_items, AG_NUMBERS_ONLY, add_query, &r);
    ag_items_visit(app, &ag_stage_items, AG_NUMBERS_ONLY, add_stage, &r);
    ag_map_free(&r.queries);
    ag_map_free(&r.results);
    stats.knows_core_time = ag_knows_core_time(app, r.stage_ids, r.highest_stage);
    int64_t last_event = ag_store_meta_of(app->reader->store)->summary.last_event_time;
    ag_curve_add(&stats.unknown, span_within(stats.span, last_event, stats.span.to), 1);
    ag_curve_finish(&stats.unknown, 1);
    add_executors(&stats);
    AG_EACH (stage, stats.stages)
        ag_curve_add(&stats.busy, ag_working_span(stage), ag_mean_cores_used(&stats, stage));
    ag_curve_finish(&stats.busy, INFINITY);
    if (stats.span.from <= 0)
        stats.span.from = first_activity(&stats);
    stats.settings = ag_spark_settings(app->reader);
    return stats;
}

void ag_run_stats_free(ag_run_stats *stats)
{
    ag_arena_free(stats->arena);
    free(stats->arena);
    free(stats->stages.items);
    free(stats->queries.items);
    free(stats->held.items);
    free(stats->busy.items);
    free(stats->present.items);
    free(stats->unknown.items);
}

const ag_stage_stats *ag_find_stage_stats(const ag_run_stats *stats, int64_t id)
{
    const ag_stage_stats *all = stats->stages.items;
    const ag_stage_stats *found = all ? bsearch(&id, all, stats->stages.count, sizeof *all, ag_compare_i64s) : NULL;
    while (found && found > all && found[-1].id == id)
        found--;
    return found;
}

ag_wait ag_wait_of(const ag_run_stats *stats, const ag_stage_stats *stage)
{
    ag_range wait = {stage->span.from, stage->first_launch};
    if (ag_length(wait) < ag_threshold.short_wait || !stats->knows_core_time || !stats->executors.have_cores)
        return AG_NO_WAIT;
    if (ag_curve_mean(&stats->present, wait) < 0.5)
        return AG_WAITS_FOR_EXECUTORS;
    bool are_full = ag_curve_area(&stats->busy, wait) >= ag_threshold.full_cores * ag_curve_area(&stats->held, wait);
    return are_full ? AG_WAITS_FOR_CORES : AG_NO_WAIT;
}

ag_stage_time ag_time_of_stage(const void *context, int64_t id)
{
    const ag_run_stats *stats = context;
    ag_stage_time time = {0};
    const ag_stage_stats *attempt = ag_find_stage_stats(stats, id);
    for (; attempt && attempt < stats->stages.items + stats->stages.count && attempt->id == id; attempt++) {
        time.task_time += (double)attempt->whole_task_time;
        time.waiting_time += attempt->waiting_time;
    }
    return time;
}
