/* A log states which stage reads which, but not which thread submitted a job, nor what that thread waited for. So:
 *
 * - An action, which is a query or else a job, that begins while nothing runs has waited for all before it,
 *   unless it does what only one thread did, or what threads have done after the same pause.
 * - One that begins beside others continues the thread of an action that has ended, and that no other has continued.
 * - But if it follows at once, with the code that the threads began with, it was waiting for any thread of a pool.
 * - If there is no such action, it is a new thread, which was started along with the action before it. */
#include "insight/findings/model_order.h"

#include "base/map.h"

enum {
    HANDOVER_MILLIS = 100, /* An action that begins this soon after another's end is in the same thread. */
    MAX_THREADS = 64,
};

typedef struct node {
    const ag_stage_stats *stage;
    uint32_t index;
    bool is_submitted, is_awaited;
    struct node *earlier_result; /* This links an action's results that no stage has waited for yet. */
} node;

typedef struct {
    node *first, *last;                /* These begin and end the action. */
    node *submitted, *ended, *results; /* Each is the latest so far. */
} action;

typedef AG_VEC(node *) node_list;

typedef struct {
    const ag_run_stats *stats;
    const ag_stage_links *links;
    ag_model *model;
    ag_arena *arena;
    ag_map actions, by_id, by_rdd; /* The last two have the stages that have ended. */
    ag_map jobs;                   /* This has each one's first stage. */
    node_list unawaited, threads;  /* These have ended since the last gap: any stages, and those that end actions. */
    node *last_begun;              /* This is the first stage of the latest action. */
    const node *last_forked;       /* This began the latest new thread since the last gap. */
    const node *last_paused;       /* This continued a thread since then, `pause` after its last action. */
    double pause;
    uint32_t backlog; /* This is the number of that time's backlog, or 0. */
    int64_t ready;    /* The stage at hand had all that it waits for at this time. */
    size_t running;
    double lag;
} orderer;

static action *action_of(orderer *o, const ag_stage_stats *stage)
{
    int64_t key = stage->sql_id != AG_NONE ? ~stage->sql_id : stage->job;
    ag_map_entry *entry = ag_map_put_id(&o->actions, key);
    return entry->value ? entry->value : (entry->value = AG_ARENA_NEW(o->arena, action, 1));
}

static void wait_for(orderer *o, const node *waiting, node *awaited, bool is_on_submission)
{
    ag_model_stage *stages = o->model->workload.stages.items;
    AG_APPEND(o->arena, stages[awaited->index].dependants, (ag_dependency){waiting->index, is_on_submission});
    stages[waiting->index].dependency_count++;
    awaited->is_awaited |= !is_on_submission;
    o->ready = AG_MAX(o->ready, is_on_submission ? awaited->stage->span.from : awaited->stage->span.to);
}

/* Returns whether any of them is in the same action. */
static bool wait_for_inputs(orderer *o, const node *one, const ag_map *producers, ag_i64_list ids)
{
    bool has_own = false;
    AG_EACH (id, ids) {
        node *producer = ag_map_get_id(producers, *id);
        if (!producer)
            continue;
        wait_for(o, one, producer, false);
        has_own |= action_of(o, producer->stage) == action_of(o, one->stage);
    }
    return has_own;
}

/* A query's broadcasts and subqueries are jobs whose results no graph shows it reading. */
static void continue_action(orderer *o, const node *one, action *own, bool has_input)
{
    has_input |= own->results != NULL;
    for (; own->results; own->results = own->results->earlier_result)
        wait_for(o, one, own->results, false);
    bool follows_end = own->ended && own->ended->stage->span.to > own->submitted->stage->span.from;
    if (own->ended && (one->stage->attempt || (!has_input && follows_end)))
        wait_for(o, one, own->ended, false);
    else if (!has_input)
        wait_for(o, one, own->submitted, true);
}

/* Threads that pause for equal times go on in the order in which they ended. */
static node **thread_for(orderer *o, const node *one)
{
    const ag_model_stage *stages = o->model->workload.stages.items;
    node **chosen = NULL;
    for (size_t i = o->threads.count; i--;) {
        node **thread = &o->threads.items[i];
        if (stages[(*thread)->index].pool != stages[one->index].pool)
            continue;
        if (!chosen && one->stage->span.from - (*thread)->stage->span.to <= HANDOVER_MILLIS)
            return thread;
        chosen = thread;
    }
    return chosen;
}

static void drop_thread(orderer *o, node **thread)
{
    memmove(thread, thread + 1, (size_t)(o->threads.items + --o->threads.count - thread) * sizeof(node *));
}

static bool are_alike(const orderer *o, const node *a, const node *b)
{
    const ag_model_stage *stages = o->model->workload.stages.items;
    return a->stage->site == b->stage->site && stages[a->index].pool == stages[b->index].pool;
}

static bool continues_last_thread(orderer *o, const node *one)
{
    const double pause_tolerance = 0.2;
    if (o->threads.count < 2)
        return false;
    const node *last = o->threads.items[o->threads.count - 1];
    double pause = ag_length((ag_range){last->stage->span.to, one->stage->span.from});
    if (o->last_paused && are_alike(o, one, o->last_paused) && fabs(pause - o->pause) <= pause_tolerance * o->pause)
        return true;
    size_t alike = 0;
    AG_EACH (thread, o->threads)
        alike += are_alike(o, one, action_of(o, (*thread)->stage)->first);
    return alike == 1 && are_alike(o, one, action_of(o, last->stage)->first);
}

/* The threads that found no more work would have taken some, had they been done sooner. */
static void close_backlog(orderer *o)
{
    AG_EACH (thread, o->threads)
        o->model->workload.stages.items[(*thread)->index].frees_thread = o->backlog;
    o->threads.count = o->backlog = 0;
    o->last_forked = o->last_paused = NULL;
}

static void wait_for_all(orderer *o, const node *one)
{
    AG_EACH (ended, o->unawaited)
        if (!(*ended)->is_awaited || ended + 1 == o->unawaited.items + o->unawaited.count)
            wait_for(o, one, *ended, false);
    o->unawaited.count = 0;
    close_backlog(o);
}

static void wait_for_any_thread(orderer *o, const node *one, const node *freed)
{
    ag_workload *workload = &o->model->workload;
    if (!o->backlog) {
        AG_APPEND(o->arena, workload->backlogs, (ag_thread_backlog){0});
        o->backlog = (uint32_t)workload->backlogs.count;
    }
    AG_APPEND(o->arena, workload->backlogs.items[o->backlog - 1], one->index);
    workload->stages.items[one->index].dependency_count++;
    workload->stages.items[freed->index].frees_thread = o->backlog;
    o->ready = AG_MAX(o->ready, freed->stage->span.to);
}

static void begin_action(orderer *o, node *one)
{
    node **thread = o->running                      ? thread_for(o, one)
                    : continues_last_thread(o, one) ? &o->threads.items[o->threads.count - 1]
                                                    : NULL;
    double pause = thread ? ag_length((ag_range){(*thread)->stage->span.to, one->stage->span.from}) : 0;
    if (pause > HANDOVER_MILLIS) {
        o->last_paused = one;
        o->pause = pause;
    }
    if (thread && pause <= HANDOVER_MILLIS && o->last_forked && are_alike(o, one, o->last_forked))
        wait_for_any_thread(o, one, *thread);
    else if (thread)
        wait_for(o, one, *thread, false);
    else if (o->running)
        wait_for(o, o->last_forked = one, o->last_begun, true);
    else
        wait_for_all(o, one);
    if (thread)
        drop_thread(o, thread);
    o->last_begun = action_of(o, one->stage)->first = one;
}

/* A stage that found the cores taken does not show its own lag, so it gets that of the last one that did. */
static double lag_of(orderer *o, const ag_stage_stats *stage)
{
    ag_range wait = {stage->span.from, stage->first_launch};
    if (!o->running && ag_curve_area(&o->stats->present, wait) >= ag_length(wait))
        return o->lag = ag_length(wait);
    return fmin(fmin(o->lag, HANDOVER_MILLIS), ag_length(wait));
}

static void submit(orderer *o, node *one)
{
    const ag_stage_links *links = &o->links[one->index];
    action *own = action_of(o, one->stage);
    o->ready = o->stats->span.from;
    bool has_input = wait_for_inputs(o, one, &o->by_id, links->parent_stages);
    has_input |= wait_for_inputs(o, one, &o->by_rdd, links->parent_rdds);
    if (own->submitted)
        continue_action(o, one, own, has_input);
    else
        begin_action(o, one);
    ag_model_stage *stage = &o->model->workload.stages.items[one->index];
    stage->delay = ag_length((ag_range){o->ready, one->stage->span.from});
    stage->lag = lag_of(o, one->stage);
    int64_t last_task = AG_MAX(one->stage->last_task_time, one->stage->first_launch);
    stage->tail = one->stage->running ? 0 : fmax(ag_length((ag_range){last_task, one->stage->span.to}), 0);
    ag_map_entry *job = ag_map_put_id(&o->jobs, one->stage->job);
    job->value = job->value ? job->value : one;
    stage->job = ((const node *)job->value)->index;
    o->model->traits[one->index].follows_gap = !o->running++;
    own->submitted = one;
    one->is_submitted = true;
}

static void end(orderer *o, node *one)
{
    action *own = action_of(o, one->stage);
    const ag_stage_links *links = &o->links[one->index];
    o->running--;
    own->ended = one;
    ag_map_put_id(&o->by_id, one->stage->id)->value = one;
    if (links->writes_shuffle) {
        ag_map_put_id(&o->by_rdd, links->last_rdd)->value = one;
    } else if (one->stage->sql_id != AG_NONE) {
        one->earlier_result = own->results;
        own->results = one;
    }
    AG_PUSH(o->unawaited, one);
    if (own->last != one)
        return;
    if (o->threads.count == MAX_THREADS)
        drop_thread(o, o->threads.items);
    AG_PUSH(o->threads, one);
}

static int compare_starts(const void *left, const void *right)
{
    const node *a = *(node *const *)left, *b = *(node *const *)right;
    int order = AG_COMPARE(a->stage->span.from, b->stage->span.from);
    return order ? order : AG_COMPARE(a->index, b->index);
}

static int compare_ends(const void *left, const void *right)
{
    int order = AG_COMPARE((*(node *const *)left)->stage->span.to, (*(node *const *)right)->stage->span.to);
    return order ? order : compare_starts(left, right);
}

void ag_model_order(const ag_run_stats *stats, const ag_stage_links *links, ag_model *model, ag_arena *arena)
{
    orderer o = {stats, links, model, arena};
    node *nodes = AG_ARENA_NEW(arena, node, stats->stages.count);
    node_list by_start = {0}, by_end = {0};
    for (uint32_t i = 0; i < stats->stages.count; i++) {
        nodes[i] = (node){&stats->stages.items[i], i};
        AG_PUSH(by_start, &nodes[i]);
        AG_PUSH(by_end, &nodes[i]);
    }
    AG_SORT(by_start, compare_starts);
    AG_SORT(by_end, compare_ends);
    int64_t last_end = stats->span.from;
    AG_EACH (one, by_end) {
        action_of(&o, (*one)->stage)->last = *one;
        last_end = (*one)->stage->span.to;
    }
    size_t ended = 0;
    AG_EACH (one, by_start) {
        while (by_end.items[ended]->is_submitted && by_end.items[ended]->stage->span.to <= (*one)->stage->span.from)
            end(&o, by_end.items[ended++]);
        submit(&o, *one);
    }
    while (ended < by_end.count)
        end(&o, by_end.items[ended++]);
    close_backlog(&o);
    model->workload.final_delay = ag_length((ag_range){last_end, stats->span.to});
    ag_map_free(&o.actions);
    ag_map_free(&o.jobs);
    ag_map_free(&o.by_id);
    ag_map_free(&o.by_rdd);
    free(o.unawaited.items);
    free(o.threads.items);
    free(by_start.items);
    free(by_end.items);
}
