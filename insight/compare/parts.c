#include "insight/compare/parts.h"

#include "base/map.h"
#include "insight/compare/plans.h"
#include "insight/compare/text_hash.h"
#include "insight/core/executions.h"
#include "insight/core/items.h"
#include "insight/core/overview.h"
#include "insight/core/rdd_graph.h"
#include "insight/plan/facts.h"

enum { MAX_FAILED_JOB_IDS = 20 };

typedef struct {
    ag_app_reader app;
    ag_arena *arena;
    ag_map query_of_stage, stacks;
    ag_run_parts parts;
} run_reader;

ag_part *ag_find_part(ag_parts parts, int64_t id)
{
    return parts.count ? bsearch(&id, parts.items, parts.count, sizeof(ag_part), ag_compare_i64s) : NULL;
}

static void add_work(int64_t *amounts, const ag_work *work)
{
    amounts[AG_QUANTITY_TASK_TIME] += work->task_time;
    amounts[AG_QUANTITY_GC_TIME] += work->gc_time;
    amounts[AG_QUANTITY_INPUT] += work->input_bytes;
    amounts[AG_QUANTITY_OUTPUT] += work->output_bytes;
    amounts[AG_QUANTITY_SHUFFLE_READ] += work->read_bytes;
    amounts[AG_QUANTITY_SHUFFLE_WRITE] += work->write_bytes;
    amounts[AG_QUANTITY_MEMORY_SPILL] += work->memory_spilled;
    amounts[AG_QUANTITY_DISK_SPILL] += work->disk_spilled;
    amounts[AG_QUANTITY_TASKS] += work->tasks.succeeded;
    amounts[AG_QUANTITY_FAILED_TASKS] += work->tasks.failed;
}

/* Stacks are long, and many parts have the same. */
static uint64_t hash_stack(run_reader *run, ag_str stack)
{
    ag_map_entry *known = ag_map_put_id(&run->stacks, (int64_t)ag_stable_hash(stack, 0));
    if (!known->number)
        known->number = (int64_t)ag_hash_without_ids(stack, 0);
    return (uint64_t)known->number;
}

static void set_call_site(run_reader *run, ag_part *part, ag_str name, ag_str description, ag_str stack)
{
    part->traits[AG_TRAIT_SITE] = ag_hash_without_ids(description, ag_hash_without_ids(name, hash_stack(run, stack)));
    part->traits[AG_TRAIT_TITLE] = ag_hash_without_numbers(description, ag_hash_without_numbers(name, 0));
}

/* A stage belongs to the first job that lists it: later ones only use its output. */
static void read_job(const ag_item_record *record, const ag_item *item, void *context)
{
    run_reader *run = context;
    const ag_job *job = &record->job;
    if (job->status == AG_JOB_FAILED && run->parts.failed_job_ids.count < MAX_FAILED_JOB_IDS)
        AG_APPEND(run->arena, run->parts.failed_job_ids, item->id);
    AG_EACH (id, job->stage_ids)
        if (!ag_map_find_id(&run->query_of_stage, *id))
            ag_map_put_id(&run->query_of_stage, *id)->number = job->sql_id;
}

static void set_stage_shape(const ag_app_reader *app, const ag_stage *stage, ag_part *part)
{
    uint64_t *traits = part->traits;
    ag_stage_graph graph = ag_read_stage_graph(app, stage);
    AG_EACH (rdd, graph.rdds) {
        uint64_t operation = ag_hash_without_numbers(rdd->scopes.count ? rdd->scopes.items[0].name : rdd->name, 0);
        traits[AG_TRAIT_SHAPE] = ag_hash_number(operation, traits[AG_TRAIT_SHAPE]);
        if (part->sql_id == AG_NONE) {
            traits[AG_TRAIT_DETAIL] = ag_hash_without_ids(rdd->call_site, traits[AG_TRAIT_DETAIL]);
            traits[AG_TRAIT_DETAIL] = ag_hash_without_ids(rdd->name, traits[AG_TRAIT_DETAIL]);
            continue;
        }
        if (rdd == graph.rdds.items)
            traits[AG_TRAIT_FIRST] = operation;
        traits[AG_TRAIT_LAST] = operation;
    }
}

static void read_stage(const ag_item_record *record, const ag_item *item, void *context)
{
    run_reader *run = context;
    const ag_stage *stage = &record->stage;
    ag_parts *stages = &run->parts.stages;
    if (!ag_stage_has_run(stage))
        return;
    if (!stages->count || stages->items[stages->count - 1].id != stage->id) {
        const ag_map_entry *query = ag_map_find_id(&run->query_of_stage, stage->id);
        ag_part first = {stage->id, .sql_id = query ? query->number : AG_NONE, .partitions = stage->tasks};
        set_call_site(run, &first, stage->name, stage->description, stage->details);
        set_stage_shape(&run->app, stage, &first);
        AG_PUSH(*stages, first);
    }
    ag_part *part = &stages->items[stages->count - 1];
    part->attempt = stage->attempt;
    part->status = ag_stage_status_type.names[stage->status];
    part->amounts[AG_QUANTITY_DURATION] += ag_or(item->span.duration, 0);
    add_work(part->amounts, &item->work);
}

/* The hashes are added up, so that the order of a join's sides does not matter. */
static void add_operator(ag_part *part, uint64_t detail, uint64_t source)
{
    part->traits[AG_TRAIT_DETAIL] += detail;
    part->traits[AG_TRAIT_SOURCES] += source;
}

/* The stages that ran an operator are those that reported its metrics. */
static ag_i64_list stages_of(const ag_measured_plan *plan, const ag_plan_node *node, ag_arena *arena)
{
    ag_i64_list ids = {0};
    AG_EACH (metric, node->metrics) {
        const ag_metric_value *value = ag_plan_value(plan, metric);
        for (size_t i = 0; value && i < value->stage_ids.count; i++)
            AG_APPEND(arena, ids, value->stage_ids.items[i]);
    }
    ag_sort_distinct(&ids);
    return ids;
}

static void read_plan(run_reader *run, ag_part *query)
{
    ag_arena *arena = run->app.reader->arena;
    ag_measured_plan plan = ag_read_plan(run->app.reader, query->id);
    bool *has_input = AG_ARENA_NEW(arena, bool, plan.graph.nodes.count);
    AG_EACH (edge, plan.graph.edges)
        has_input[edge->to] = true;
    AG_EACH (node, plan.graph.nodes) {
        if (ag_is_wrapper_operator(node))
            continue;
        uint64_t detail = ag_hash_without_ids(node->description, 0);
        uint64_t source = has_input[node - plan.graph.nodes.items] ? 0 : ag_hash_without_numbers(node->description, 0);
        query->traits[AG_TRAIT_SHAPE] = ag_hash_without_numbers(node->name, query->traits[AG_TRAIT_SHAPE]);
        add_operator(query, detail, source);
        ag_str partitioning = ag_partitioning_of(node);
        if (partitioning.len) {
            query->partitions++;
            query->shuffles += ag_hash_without_ids(partitioning, 0);
        }
        ag_i64_list stage_ids = stages_of(&plan, node, arena);
        AG_EACH (id, stage_ids) {
            ag_part *stage = ag_find_part(run->parts.stages, *id);
            if (stage && stage->sql_id == query->id)
                add_operator(stage, detail, source);
        }
    }
}

static void read_query(const ag_item_record *record, const ag_item *item, void *context)
{
    run_reader *run = context;
    const ag_execution *execution = &record->execution;
    ag_part query = {item->id, AG_NONE, AG_NONE, ag_sql_status_type.names[item->status]};
    query.amounts[AG_QUANTITY_DURATION] = ag_or(item->span.duration, 0);
    set_call_site(run, &query, AG_NO_STR, execution->description, execution->call_site);
    read_plan(run, &query);
    AG_EACH (setting, execution->settings)
        query.settings += ag_stable_hash(setting->value, ag_stable_hash(setting->key, 0));
    AG_PUSH(run->parts.queries, query);
}

static void add_stages_to_queries(ag_run_parts *parts)
{
    AG_EACH (stage, parts->stages) {
        ag_part *query = ag_find_part(parts->queries, stage->sql_id);
        for (int quantity = 0; query && quantity < AG_QUANTITIES; quantity++)
            if (quantity != AG_QUANTITY_DURATION)
                query->amounts[quantity] += stage->amounts[quantity];
    }
}

static void read_totals(const ag_app_reader *app, int64_t *totals)
{
    ag_overview overview = ag_read_overview(app);
    totals[AG_QUANTITY_DURATION] = overview.duration;
    totals[AG_QUANTITY_EXECUTORS] = overview.executors;
    totals[AG_QUANTITY_CORE_TIME] = overview.core_time;
    add_work(totals, &overview.work);
}

ag_run_parts ag_read_parts(const ag_app_reader *app)
{
    run_reader run = {*app, app->reader->arena};
    ag_items_visit(&run.app, &ag_job_items, AG_NUMBERS_ONLY, read_job, &run);
    ag_items_visit(&run.app, &ag_stage_items, AG_NUMBERS_ONLY, read_stage, &run);
    ag_map_free(&run.query_of_stage);
    ag_items_visit(&run.app, &ag_sql_items, AG_NUMBERS_ONLY, read_query, &run);
    ag_map_free(&run.stacks);
    add_stages_to_queries(&run.parts);
    read_totals(&run.app, run.parts.totals);
    return run.parts;
}

void ag_run_parts_free(ag_run_parts *parts)
{
    free(parts->queries.items);
    free(parts->stages.items);
}
