/* SQL executions. One is live until its end event and the ends of all its jobs have come; its metrics freeze at the
 * end event. A later job or plan revives it from the store. */
#include "replay/state/live.h"
#include "replay/state/plan_graph.h"
#include "replay/state/sql_metrics.h"

typedef struct {
    ag_execution record;
    int64_t running_jobs;
    ag_map stages; /* a bit set of record.stage_ids */
    ag_known_metrics *known;
    ag_metric_update_list from_driver;
    ag_buf plan_text, graph; /* encoded; empty if the store has the latest */
    ag_buf first_graph;      /* encoded; empty unless adaptive execution has replaced it */
    ag_arena arena;
} execution;

typedef struct {
    int refcount;             /* live executions with this stage */
    ag_stage_metrics metrics; /* They are in use only if `known` is set. */
} sql_stage;

struct ag_sql_state {
    ag_map executions, stages;
    ag_map written; /* a bit set of executions */
    ag_spill spill;
};

struct ag_sql_state *ag_sql_new(const char *directory)
{
    struct ag_sql_state *sql = AG_NEW(struct ag_sql_state);
    sql->spill.directory = ag_strdup(directory);
    return sql;
}

static void drop_metrics(struct ag_sql_state *sql, sql_stage *stage)
{
    ag_stage_metrics_clear(&stage->metrics, &sql->spill);
    ag_known_metrics_release(stage->metrics.known);
    stage->metrics.known = NULL;
}

static void free_execution(struct ag_sql_state *sql, execution *live)
{
    AG_EACH (id, live->record.stage_ids) {
        ag_map_entry *entry = ag_map_find_id(&sql->stages, *id);
        sql_stage *stage = entry->value;
        if (--stage->refcount)
            continue;
        drop_metrics(sql, stage);
        free(ag_map_remove(&sql->stages, entry));
    }
    ag_known_metrics_release(live->known);
    ag_map_free(&live->stages);
    ag_buf_free(&live->plan_text);
    ag_buf_free(&live->graph);
    ag_buf_free(&live->first_graph);
    ag_arena_free(&live->arena);
    free(live);
}

void ag_sql_free(struct ag_sql_state *sql)
{
    AG_MAP_EACH (entry, &sql->executions)
        free_execution(sql, entry->value);
    ag_map_free(&sql->executions);
    ag_map_free(&sql->stages);
    ag_map_free(&sql->written);
    ag_spill_close(&sql->spill);
    free(sql);
}

static sql_stage *list_stage(struct ag_sql_state *sql, execution *live, int64_t id)
{
    ag_map_entry *entry = ag_map_put_id(&sql->stages, id);
    sql_stage *stage = entry->value ? entry->value : (entry->value = AG_NEW(sql_stage));
    if (ag_bitset_add(&live->stages, id)) {
        AG_APPEND(&live->arena, live->record.stage_ids, id);
        stage->refcount++;
    }
    return stage;
}

static execution *new_execution(ag_state *state, int64_t id)
{
    execution *live = ag_map_put_id(&state->sql->executions, id)->value = AG_NEW(execution);
    live->record = (ag_execution){id, id, .submission_time = -1, .completion_time = AG_NONE, .origin = AG_NO_ORIGIN};
    live->known = AG_NEW(ag_known_metrics);
    live->known->refcount = 1;
    return live;
}

/* Sets *is_revived if the execution had been written and forgotten. */
static execution *execution_for(ag_state *state, int64_t id, bool *is_revived)
{
    execution *live = ag_map_get_id(&state->sql->executions, id);
    *is_revived = false;
    if (live)
        return live;
    live = new_execution(state, id);
    ag_execution stored;
    if (!ag_bitset_has(&state->sql->written, id) ||
        !ag_writer_read(state->writer, AG_EXECUTIONS, AG_KEY(id), &stored, &live->arena))
        return live;
    *is_revived = true;
    live->record = stored;
    live->record.jobs = (ag_sql_job_list){0};
    live->record.stage_ids = (ag_i64_list){0};
    AG_EACH (job, stored.jobs)
        AG_APPEND(&live->arena, live->record.jobs, *job);
    AG_EACH (stage, stored.stage_ids)
        list_stage(state->sql, live, *stage);
    return live;
}

static unsigned bucket_of(int64_t id, unsigned shift)
{
    uint32_t hash = (uint32_t)id;
    hash += ~(hash << 9);
    hash ^= hash >> 14;
    hash += hash << 4;
    hash ^= hash >> 10;
    return hash >> shift & 31;
}

static void sort_level(int64_t *ids, int64_t *spare, size_t count, unsigned shift)
{
    size_t sizes[32] = {0}, ends[32], place = 0;
    for (size_t i = 0; i < count; i++)
        sizes[bucket_of(ids[i], shift)]++;
    for (int is_branch = 0; is_branch < 2; is_branch++)
        for (int bucket = 0; bucket < 32; bucket++)
            if ((sizes[bucket] > 1) == is_branch) {
                ends[bucket] = place;
                place += sizes[bucket];
            }
    for (size_t i = 0; i < count; i++)
        spare[ends[bucket_of(ids[i], shift)]++] = ids[i];
    memcpy(ids, spare, count * sizeof *ids);
    for (int bucket = 0; bucket < 32 && shift < 30; bucket++)
        if (sizes[bucket] > 1)
            sort_level(ids + ends[bucket] - sizes[bucket], spare, sizes[bucket], shift + 5);
}

/* Puts distinct 32-bit ids in the order of Scala's immutable set, which decides the task that Spark names for a maximum
 * that two stages share. Up to four members keep their order. More go into a trie on five bits of their hash at a
 * time, in which each level yields its lone members first and then its branches. */
static void sort_as_scala_set(ag_i64_list ids)
{
    if (ids.count <= 4)
        return;
    int64_t *spare = ag_alloc(ids.count * sizeof *spare);
    sort_level(ids.items, spare, ids.count, 0);
    free(spare);
}

static void write_values(const ag_state *state, const execution *live)
{
    ag_i64_list ids = live->record.stage_ids;
    ag_value_own(&ag_i64_list_type, &ids, state->scratch);
    sort_as_scala_set(ids);
    const ag_stage_metrics **stages = AG_ARENA_NEW(state->scratch, const ag_stage_metrics *, ids.count);
    for (size_t i = 0; i < ids.count; i++)
        stages[i] = &((const sql_stage *)ag_map_get_id(&state->sql->stages, ids.items[i]))->metrics;
    ag_spill *spill = &state->sql->spill;
    ag_metric_value_list values =
        ag_aggregate_metrics(live->known, stages, ids.count, live->from_driver, spill, state->scratch);
    if (spill->err.code)
        ag_writer_fail(state->writer, &spill->err);
    ag_write(state->writer, AG_METRIC_VALUES, AG_KEY(live->record.id), &values);
}

static void write_execution(const ag_state *state, const execution *live)
{
    ag_key key = AG_KEY(live->record.id);
    ag_write(state->writer, AG_EXECUTIONS, key, &live->record);
    if (live->plan_text.len)
        ag_write_bytes(state->writer, AG_PLAN_TEXTS, key, ag_buf_str(&live->plan_text));
    if (live->graph.len)
        ag_write_bytes(state->writer, AG_PLAN_GRAPHS, key, ag_buf_str(&live->graph));
    if (live->first_graph.len)
        ag_write_bytes(state->writer, AG_FIRST_PLANS, key, ag_buf_str(&live->first_graph));
}

static bool has_ended(const execution *live)
{
    return live->record.completion_time != AG_NONE;
}

static void retire_if_done(ag_state *state, execution *live)
{
    if (!has_ended(live) || live->running_jobs)
        return;
    write_execution(state, live);
    ag_bitset_add(&state->sql->written, live->record.id);
    ag_map_remove(&state->sql->executions, ag_map_find_id(&state->sql->executions, live->record.id));
    free_execution(state->sql, live);
}

static void take_plan(ag_state *state, execution *live, const ag_sql_start *event)
{
    ag_plan_graph graph = event->plan ? ag_plan_graph_of(event->plan, state->scratch) : (ag_plan_graph){0};
    AG_EACH (node, graph.nodes)
        AG_EACH (metric, node->metrics)
            ag_map_put_id(&live->known->kinds, metric->accumulator)->number = metric->kind;
    live->plan_text.len = live->graph.len = 0;
    ag_value_encode(&ag_str_type, &event->plan_text, &live->plan_text);
    ag_value_encode(&ag_plan_graph_type, &graph, &live->graph);
}

/* Takes whatever it does not know yet of where it comes from. */
static void adopt_origin(ag_state *state, execution *live, ag_origin found)
{
    ag_origin *own = &live->record.origin;
    if (own->operation != AG_NONE)
        found.operation = AG_NONE;
    else
        *own = (ag_origin){found.operation_subject, found.operation, own->run, own->batch};
    if (own->run != AG_NONE)
        found.run = AG_NONE;
    else
        *own = (ag_origin){own->operation_subject, own->operation, found.run, found.batch};
    ag_link_origin(state->writer, &found, (ag_link){AG_SUBJECT_SQL, live->record.id});
}

/* A micro-batch's description has lines such as "runId = ..." and "batch = 3". */
static ag_str described_as(ag_str description, const char *label)
{
    for (ag_str line; ag_str_split(&description, '\n', &line);)
        if (ag_str_starts(line, label))
            return ag_str_from(line, strlen(label));
    return AG_NO_STR;
}

static void on_start(ag_state *state, const ag_sql_start *event)
{
    execution *live = ag_map_get_id(&state->sql->executions, event->id);
    live = live ? live : new_execution(state, event->id);
    ag_execution *record = &live->record;
    record->root_id = ag_or(event->root_id, event->id);
    record->query_id = ag_arena_str(&live->arena, event->query_id);
    record->description = ag_arena_str(&live->arena, event->description);
    record->call_site = ag_arena_str(&live->arena, event->details);
    record->submission_time = event->time;
    record->settings = event->settings;
    ag_value_own(&ag_text_map_type, &record->settings, &live->arena);
    take_plan(state, live, event);

    ag_origin origin = AG_NO_ORIGIN;
    ag_find_operation(state, event->tags, event->group, &origin);
    ag_find_batch(state, described_as(event->description, "runId = "), AG_NO_STR,
                  described_as(event->description, "batch = "), &origin);
    adopt_origin(state, live, origin);
    if (record->root_id == record->id)
        return;
    ag_link_write(state->writer, (ag_link){AG_SUBJECT_SQL, record->root_id}, 0, (ag_link){AG_SUBJECT_SQL, record->id});
    const execution *root = ag_map_get_id(&state->sql->executions, record->root_id);
    if (root)
        adopt_origin(state, live, root->record.origin);
}

/* For the two adaptive events, which make Spark start a finished execution afresh. */
static execution *execution_to_adapt(ag_state *state, int64_t id)
{
    bool is_revived;
    execution *live = execution_for(state, id, &is_revived);
    if (is_revived && !live->record.is_blanked) {
        live->record.is_blanked = true;
        live->record.forgotten_jobs = (int64_t)live->record.jobs.count;
    }
    return live;
}

static void on_end(ag_state *state, const ag_sql_end *event)
{
    execution *live = ag_map_get_id(&state->sql->executions, event->id);
    if (!live)
        return;
    if (!has_ended(live))
        write_values(state, live);
    live->record.completion_time = event->time;
    live->record.error = ag_arena_str(&live->arena, event->error);
    AG_EACH (id, live->record.stage_ids) {
        sql_stage *stage = ag_map_get_id(&state->sql->stages, *id);
        if (stage->refcount == 1)
            drop_metrics(state->sql, stage);
    }
    retire_if_done(state, live);
}

void ag_on_sql_event(ag_state *state, const ag_event *event)
{
    execution *live;
    if (event->kind == AG_EVENT_SQL_START)
        on_start(state, event->body);
    else if (event->kind == AG_EVENT_SQL_END)
        on_end(state, event->body);
    else if (event->kind == AG_EVENT_SQL_REPLAN) {
        const ag_sql_start *replan = event->body;
        live = execution_to_adapt(state, replan->id);
        if (!live->first_graph.len && !live->record.is_blanked) {
            live->first_graph = live->graph;
            live->graph = (ag_buf){0};
        }
        take_plan(state, live, replan);
        retire_if_done(state, live);
    } else if (event->kind == AG_EVENT_SQL_METRICS_ADDED) {
        const ag_sql_metrics_added *added = event->body;
        live = execution_to_adapt(state, added->id);
        AG_EACH (metric, added->metrics)
            ag_map_put_id(&live->known->kinds, metric->accumulator)->number = ag_metric_kind_of(metric->type);
        retire_if_done(state, live);
    } else {
        const ag_driver_updates *driver = event->body;
        live = ag_map_get_id(&state->sql->executions, driver->id);
        AG_EACH (pair, driver->updates)
            if (live && pair->count == 2)
                AG_APPEND(&live->arena, live->from_driver, (ag_metric_update){pair->items[0], pair->items[1]});
    }
}

void ag_sql_add_job(ag_state *state, const ag_job *job, ag_stage_info_list stages)
{
    bool is_revived;
    execution *live = execution_for(state, job->sql_id, &is_revived);
    live->record.is_error_forgotten |= is_revived;
    AG_APPEND(&live->arena, live->record.jobs, (ag_sql_job){job->id, AG_JOB_RUNNING});
    live->running_jobs++;
    adopt_origin(state, live, job->origin);
    AG_EACH (info, stages) {
        sql_stage *stage = list_stage(state->sql, live, info->id);
        if (!live->known->kinds.count)
            continue;
        live->known->refcount++;
        drop_metrics(state->sql, stage);
        stage->metrics = (ag_stage_metrics){info->id, 0, info->tasks, live->known};
    }
}

void ag_sql_end_job(ag_state *state, const ag_job *job)
{
    execution *live = ag_map_get_id(&state->sql->executions, job->sql_id);
    for (size_t i = live ? live->record.jobs.count : 0; i > 0; i--) {
        ag_sql_job *listed = &live->record.jobs.items[i - 1];
        if (listed->id == job->id && listed->status == AG_JOB_RUNNING) {
            listed->status = job->status;
            live->running_jobs--;
            retire_if_done(state, live);
            return;
        }
    }
}

void ag_sql_begin_attempt(ag_state *state, int64_t stage, int64_t attempt)
{
    sql_stage *found = ag_map_get_id(&state->sql->stages, stage);
    if (found && found->metrics.attempt != attempt)
        ag_stage_metrics_retry(&found->metrics, attempt, &state->sql->spill);
}

void ag_sql_take_updates(ag_state *state, int64_t stage, int64_t attempt, const ag_task_info *task)
{
    sql_stage *found = ag_map_get_id(&state->sql->stages, stage);
    if (found && found->metrics.known && found->metrics.attempt == attempt)
        ag_stage_metrics_take(&found->metrics, task, &state->sql->spill);
}

size_t ag_sql_live_count(const ag_state *state)
{
    size_t count = 0;
    AG_MAP_EACH (entry, &state->sql->executions)
        count += !has_ended(entry->value);
    return count;
}

void ag_sql_flush(const ag_state *state)
{
    AG_MAP_EACH (entry, &state->sql->executions) {
        if (!has_ended(entry->value))
            write_values(state, entry->value);
        write_execution(state, entry->value);
        ag_arena_reset(state->scratch);
    }
}
