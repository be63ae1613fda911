#include "insight/findings/model_reader.h"

#include <math.h>

#include "base/clock.h"
#include "base/map.h"
#include "insight/core/items.h"
#include "insight/core/mode.h"
#include "insight/core/overview.h"
#include "insight/findings/model_cluster.h"
#include "insight/findings/model_order.h"
#include "insight/findings/model_tasks.h"
#include "insight/findings/settings.h"

static const double MAX_ERROR = 0.3; /* A model that is further off on the run itself says nothing of another. */

static bool has_holes(const ag_run_stats *stats)
{
    const ag_store_meta *meta = ag_store_meta_of(stats->app->reader->store);
    bool lacks_tasks = false;
    AG_EACH (stage, stats->stages) {
        bool is_retried = stage->attempt || (stage + 1 < stats->stages.items + stats->stages.count && stage[1].attempt);
        lacks_tasks |= !stage->is_stopped && !is_retried && stage->succeeded < stage->tasks;
    }
    return lacks_tasks || !stats->knows_core_time || ag_curve_area(&stats->unknown, stats->span) > 0 ||
           meta->report.lines_skipped || meta->counts.ends_without_start;
}

static const char *refusal_of(const ag_run_stats *stats)
{
    const ag_run_summary *summary = &ag_store_meta_of(stats->app->reader->store)->summary;
    if (ag_read_contents(stats->app).has_streaming)
        return "It is a stream, which runs until it is stopped, on any cluster.";
    ag_app_mode mode = ag_app_mode_of(stats->app);
    if (mode != AG_MODE_BATCH)
        return mode == AG_MODE_SERVER ? "It is a server, whose clients decide how long it runs."
                                      : "It is a shell or a notebook, whose user decides how long it runs.";
    if (summary->end_time == AG_NONE)
        return "Its log has no end, so not all of its work is known.";
    bool is_cut_off = summary->ends_in_failure || ag_or(summary->exit_code, 0);
    AG_EACH (stage, stats->stages)
        is_cut_off |= stage->is_active || (stage->running && stage->span.to == stats->span.to);
    if (is_cut_off)
        return "It was stopped, or its last work failed, so not all of its work is known.";
    if (has_holes(stats))
        return "Its log has holes: stages, tasks or lines are missing, or it was compacted.";
    if (!stats->stages.count || ag_length(stats->span) <= 0)
        return "It ran no stage.";
    if (stats->max_cores < 1 || stats->max_cores > AG_MAX_CORES)
        return "Its log does not show how many cores the executors had.";
    return NULL;
}

typedef struct {
    const ag_run_stats *stats;
    ag_model *model;
    ag_stage_links *links;
    ag_profile_table profiles;
    ag_map pools;
    ag_arena *arena;
    size_t next;
    bool is_fair;
} builder;

/* Where a log has no processor times, the tasks are taken to have been busy. So are those that moved data, since Python
 * workers and remote storage use no processor time of the JVM. */
static double busy_share_of(const ag_stage *stage)
{
    const double busy_bytes_per_milli = 1000;
    const ag_stage_sums *sums = &stage->sums;
    double moved = (double)sums->input.bytes + (double)sums->output.bytes + (double)stage->shuffle_read_bytes;
    double busy = (double)sums->cpu_time / AG_NANOS_PER_MILLI + (double)sums->gc_time + moved / busy_bytes_per_milli;
    return sums->cpu_time > 0 && sums->run_time > 0 ? fmax(fmin(busy / (double)sums->run_time, 1), 0) : 1;
}

static void read_links(builder *b, const ag_stage *stage, size_t index)
{
    ag_stage_links *links = &b->links[index];
    ag_stored_graph graph;
    *links = (ag_stage_links){.last_rdd = AG_NONE, .writes_shuffle = stage->sums.write.bytes > 0};
    if (!ag_value_decode(&ag_stored_graph_type, &graph, stage->graph, b->stats->app->reader->arena))
        return;
    AG_EACH (parent, graph.parent_ids)
        AG_APPEND(b->arena, links->parent_stages, *parent);
    AG_EACH (rdd, graph.rdds) {
        links->last_rdd = AG_MAX(links->last_rdd, rdd->id);
        if (ag_str_starts(rdd->name, "Shuffled"))
            AG_EACH (parent, rdd->parent_ids)
                AG_APPEND(b->arena, links->parent_rdds, *parent);
        int64_t cores = (int64_t)ceil((double)AG_MIN(stage->tasks, AG_MAX_CORES) *
                                      b->model->workload.stages.items[index].task_cores);
        b->model->min_cores = rdd->is_barrier ? AG_MAX(b->model->min_cores, cores) : b->model->min_cores;
    }
}

static void add_stage(const ag_item_record *record, const ag_item *item, void *context)
{
    builder *b = context;
    const ag_stage *stage = &record->stage;
    if (item->span.start == AG_NONE || b->next == b->stats->stages.count)
        return;
    if (ag_str_starts(stage->description, "Streaming job "))
        b->model->refusal = "It is a stream, which runs until it is stopped, on any cluster.";
    size_t index = b->next++;
    ag_model_stage *modelled = &b->model->workload.stages.items[index];
    ag_place_stage(&b->profiles, stage->resource_profile_id, modelled);
    if (!modelled->group)
        b->model->min_executor_cores = AG_MAX(b->model->min_executor_cores, (int64_t)ceil(modelled->task_cores));
    ag_map_entry *pool = ag_map_put_id(&b->pools, (int64_t)ag_stable_hash(stage->pool, 0));
    pool->number = pool->number ? pool->number : (int64_t)b->pools.count;
    modelled->pool = b->is_fair ? (uint32_t)(pool->number % AG_MAX_POOLS) : 0;
    b->model->traits[index].busy_share = busy_share_of(stage);
    read_links(b, stage, index);
}

ag_model ag_read_model(const ag_run_stats *stats, size_t stages_to_read, ag_arena *arena)
{
    ag_model model = {refusal_of(stats)};
    if (model.refusal)
        return model;
    size_t count = stats->stages.count;
    model.workload.stages.items = AG_ARENA_NEW(arena, ag_model_stage, count);
    model.workload.stages.count = count;
    model.traits = AG_ARENA_NEW(arena, ag_stage_traits, count);
    builder b = {stats, &model, AG_ARENA_NEW(arena, ag_stage_links, count), .arena = arena,
                 .is_fair = ag_setting_is(stats, "spark.scheduler.mode", "FAIR")};
    b.profiles = ag_model_cluster(stats, &model, arena);
    if (!model.refusal)
        ag_items_visit(stats->app, &ag_stage_items, AG_NUMBERS_ONLY, add_stage, &b);
    ag_map_free(&b.pools);
    if (model.refusal || b.next < count)
        return (ag_model){model.refusal ? model.refusal : "Its store could not be read."};
    model.min_cores = AG_MIN(AG_MAX(model.min_cores, model.min_executor_cores), model.size.cores);
    ag_model_order(stats, b.links, &model, arena);
    ag_model_tasks(stats, stages_to_read, &model.workload, arena);
    model.duration = ag_length(stats->span);
    model.core_time = ag_curve_area(&stats->held, stats->span);
    model.replayed = ag_simulate(&model.workload, model.size);
    if (fabs(ag_model_error(&model)) > MAX_ERROR)
        return (ag_model){ag_arena_printf(arena,
                                          "The model is %.0f%% off on the run itself, so something else set its pace, "
                                          "such as lost executors or a cluster that was resized from outside.",
                                          100 * fabs(ag_model_error(&model)))
                              .ptr};
    return model;
}
