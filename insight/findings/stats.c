#include "insight/findings/stats.h"

#include "base/map.h"
#include "errors/trace.h"
#include "insight/core/call_site.h"
#include "insight/core/ends.h"
#include "insight/core/items.h"
#include "insight/core/overview.h"
#include "insight/core/settings.h"

bool ag_setting_is(const ag_run_stats *stats, const char *name, const char *value)
{
    return ag_str_is_nocase(ag_str_trim(ag_map_value(stats->settings, name)), value);
}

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

static bool reads_splits(const ag_stage *stage, ag_arena *arena)
{
    ag_stored_graph graph;
    if (!stage->sums.input.bytes || !ag_value_decode(&ag_stored_graph_type, &graph, stage->graph, arena))
        return false;
    bool has_splits = false;
    AG_EACH (rdd, graph.rdds) {
        if (rdd->is_cached) /* Reading a cache counts as input too. */
            return false;
        bool is_named_by_path = ag_str_find(rdd->name, AG_STR("/"));
        has_splits |= !rdd->parent_ids.count && (is_named_by_path || ag_str_ends(rdd->name, "HadoopRDD"));
    }
    return has_splits;
}

typedef struct {
    ag_run_stats *stats;
    ag_map queries; /* This maps a stage's id to its query's. */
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
    ag_str site = ag_call_site_is_useful(stage->name) ? stage->name : ag_str_or(stage->description, stage->name);
    ag_str failure = ag_headline(stage->failure_reason);
    const ag_map_entry *query = ag_map_find_id(&r->queries, stage->id);
    AG_PUSH(r->stats->stages,
            (ag_stage_stats){
                .id = stage->id,
                .attempt = stage->attempt,
                .job = stage->job_ids.count ? stage->job_ids.items[0] : AG_NONE,
                .sql_id = query ? query->number : AG_NONE,
                .site = site_of(&stage->origin, site, stage->details.len * 31 + stage->rdd_ids.count),
                .span = span,
                .first_launch = within(span, ag_or(stage->first_launch_time, span.to)),
                .last_task_time = within(span, stage->last_task_time),
                .tasks = stage->tasks,
                .succeeded = work->tasks.succeeded,
                .unsuccessful = work->tasks.failed + work->tasks.killed,
                .running = work->tasks.running,
                .task_time = AG_MAX(work->task_time, 0),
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
                .reads_splits = reads_splits(stage, app->reader->arena),
            });
}

static void add_executors(ag_run_stats *stats)
{
    stats->executors = ag_read_executors(stats->app->reader);
    int64_t min_cores = INT64_MAX, max_cores = 1;
    AG_EACH (executor, stats->executors) {
        if (executor->cores <= 0)
            continue;
        ag_curve_add(&stats->held, span_within(stats->span, executor->added, ag_or(executor->removed, INT64_MAX)),
                     (double)executor->cores);
        min_cores = AG_MIN(min_cores, AG_MAX(executor->task_cores, 1));
        max_cores = AG_MAX(max_cores, executor->task_cores);
        stats->is_local |= ag_str_is(executor->id, "driver") || ag_str_is(executor->id, "<driver>");
    }
    stats->task_cores = AG_MIN(min_cores, max_cores);
    stats->has_uniform_task_cores = stats->task_cores == max_cores;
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
    ag_run_stats stats = {app, ag_application_range(app)};
    loader r = {&stats, .highest_stage = -1};
    ag_items_visit(app, &ag_sql_items, AG_NUMBERS_ONLY, add_query, &r);
    ag_items_visit(app, &ag_stage_items, AG_NUMBERS_ONLY, add_stage, &r);
    ag_map_free(&r.queries);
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
    free(stats->stages.items);
    free(stats->queries.items);
    free(stats->held.items);
    free(stats->busy.items);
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
