#include "insight/simulation/scheduler.h"

#include <math.h>

#include "insight/simulation/heap.h"

/* Far from its end, a long stage hands out its tasks in batches. Each slot still gets this many more of them, so the
 * last waves, which decide when the stage ends, are run task by task. */
enum { BATCHES_LEFT = 8, MIN_BATCHED_TASKS = 1000 };
enum { WARM_STAGES = 8, MAX_MISFITS = 64 };

typedef enum {
    TASKS_END,
    STAGE_ENDS,
    STAGE_SUBMITTED,
    STAGE_READY,
    EXECUTOR_ARRIVES,
    IDLE_TIMEOUT,
    BACKLOG_TIMEOUT
} event_kind;

typedef struct {
    double cores, free;
    double added, idle_since;
    uint32_t group, next;       /* `next` links those that have free cores. */
    uint32_t warm[WARM_STAGES]; /* These are stages that it has finished a task of, plus one. */
    bool is_listed, is_gone, has_timer;
} executor;

typedef struct {
    ag_heap stages; /* These have tasks to launch. */
    int64_t running;
} pool;

typedef struct {
    pool pools[AG_MAX_POOLS];
    uint64_t waiting_pools; /* This has a bit for each pool with stages. */
    uint32_t first_free, last_free, free_count;
    int64_t executor_cores, held_cores;
    int64_t alive, coming;
    double demand;  /* Waiting and running tasks need this many cores. */
    int64_t step;   /* Dynamic allocation adds this many executors next. */
    uint32_t timer; /* Only the backlog timer with this number counts. */
    bool has_backlog;
} group;

typedef struct {
    size_t launched, ended;
    uint32_t awaited;
    uint32_t turn; /* It was submitted as this one, from 1. */
} progress;

typedef struct {
    const ag_workload *workload;
    ag_cluster_size size;
    double now;
    ag_heap events;
    AG_VEC(executor) executors;
    group *groups;
    progress *stages;
    size_t stages_left;
    uint32_t submitted;
    size_t *taken; /* Threads have taken so many of each backlog. */
    ag_simulated result;
} simulation;

static void schedule(simulation *s, double delay, event_kind kind, uint32_t subject, uint32_t place, uint32_t count)
{
    ag_heap_push(&s->events, (ag_heap_item){s->now + delay, kind, subject, place, count});
}

/* ---- executors ---- */

/* Spark offers tasks to the executors in turn, so those with free cores form a queue. */
static void offer(simulation *s, uint32_t id)
{
    executor *one = &s->executors.items[id];
    group *owner = &s->groups[one->group];
    if (one->is_listed || one->free <= 0 || one->is_gone)
        return;
    one->is_listed = true;
    *(owner->free_count++ ? &s->executors.items[owner->last_free].next : &owner->first_free) = id;
    owner->last_free = id;
}

static bool take_cores(simulation *s, group *owner, double cores, uint32_t *id)
{
    for (uint32_t tries = AG_MIN(owner->free_count, (uint32_t)MAX_MISFITS); tries && owner->free_count;) {
        executor *one = &s->executors.items[ *id = owner->first_free];
        owner->first_free = one->next;
        owner->free_count--;
        one->is_listed = false;
        bool fits = !one->is_gone && one->free >= cores;
        one->free -= fits ? cores : 0;
        tries -= !one->is_gone;
        offer(s, *id);
        if (fits)
            return true;
    }
    return false;
}

static void watch_idleness(simulation *s, uint32_t id)
{
    executor *one = &s->executors.items[id];
    const ag_allocation *allocation = &s->workload->allocation;
    if (!allocation->is_dynamic || one->has_timer || one->free < one->cores || isinf(allocation->idle_timeout))
        return;
    one->has_timer = true;
    schedule(s, one->idle_since + allocation->idle_timeout - s->now, IDLE_TIMEOUT, id, 0, 0);
}

static void release(simulation *s, executor *one)
{
    one->is_gone = true;
    s->groups[one->group].alive--;
    s->groups[one->group].held_cores -= (int64_t)one->cores;
    s->result.executor_time += s->now - one->added;
    s->result.core_time += (s->now - one->added) * one->cores;
}

static int64_t fewest_executors(const simulation *s)
{
    return AG_MIN(s->workload->allocation.min, ag_executors_in(s->size));
}

static int64_t executors_needed(const simulation *s, const group *owner)
{
    double needed = ceil(owner->demand * s->workload->allocation.ratio / (double)owner->executor_cores);
    return AG_MAX((int64_t)fmin(needed, (double)ag_executors_in(s->size)), fewest_executors(s));
}

/* A request that is no longer needed has been withdrawn, but the initial ones stand. */
static void add_executor(simulation *s, uint32_t group_id, bool is_initial)
{
    group *owner = &s->groups[group_id];
    owner->coming--;
    if (!is_initial && owner->alive >= executors_needed(s, owner))
        return;
    int64_t cores = group_id ? owner->executor_cores : AG_MIN(owner->executor_cores, s->size.cores - owner->held_cores);
    owner->alive++;
    owner->held_cores += cores;
    AG_PUSH(s->executors, (executor){(double)cores, (double)cores, s->now, s->now, group_id});
    offer(s, (uint32_t)s->executors.count - 1);
    watch_idleness(s, (uint32_t)s->executors.count - 1);
}

static void check_idleness(simulation *s, uint32_t id)
{
    executor *one = &s->executors.items[id];
    one->has_timer = false;
    if (one->free < one->cores)
        return;
    if (one->idle_since + s->workload->allocation.idle_timeout > s->now + 1)
        watch_idleness(s, id);
    else if (s->groups[one->group].alive > fewest_executors(s))
        release(s, one);
}

/* While tasks wait, Spark asks for one executor, then two, then four, up to what the tasks need. */
static void ask_for_executors(simulation *s, uint32_t group_id)
{
    group *owner = &s->groups[group_id];
    int64_t added = AG_MIN(owner->step, executors_needed(s, owner) - owner->alive - owner->coming);
    for (int64_t i = 0; i < added; i++, owner->coming++)
        schedule(s, s->workload->allocation.start_up, EXECUTOR_ARRIVES, group_id, 0, false);
    owner->step = added == owner->step ? 2 * added : 1;
    schedule(s, s->workload->allocation.sustained_timeout, BACKLOG_TIMEOUT, group_id, 0, owner->timer);
}

/* The timer runs only while there is something to ask for, so that a long wait costs no events. */
static void watch_backlog(simulation *s, uint32_t group_id)
{
    group *owner = &s->groups[group_id];
    bool has_backlog = owner->waiting_pools && executors_needed(s, owner) > owner->alive + owner->coming;
    if (has_backlog == owner->has_backlog)
        return;
    owner->has_backlog = has_backlog;
    owner->timer++;
    owner->step = 1;
    if (has_backlog)
        schedule(s, s->workload->allocation.backlog_timeout, BACKLOG_TIMEOUT, group_id, 0, owner->timer);
}

static void start_executors(simulation *s, uint32_t group_id)
{
    const ag_executor_group *model = &s->workload->groups[group_id];
    const ag_allocation *allocation = &s->workload->allocation;
    group *owner = &s->groups[group_id];
    owner->executor_cores = group_id ? model->cores : s->size.executor_cores;
    owner->coming = ag_executors_in(s->size);
    if (allocation->is_dynamic)
        owner->coming = group_id ? 0 : AG_MIN(owner->coming, allocation->initial);
    for (int64_t i = 0; i < owner->coming; i++) {
        size_t like = (size_t)(((double)i + 0.5) * (double)model->arrivals.count / (double)owner->coming);
        schedule(s, model->arrivals.items[like], EXECUTOR_ARRIVES, group_id, 0, true);
    }
}

/* ---- stages and tasks ---- */

/* The pools' weights and least shares are not in a log, so the pool that runs the fewest tasks goes first. */
static pool *next_pool(group *owner)
{
    pool *next = NULL;
    for (uint64_t left = owner->waiting_pools; left; left &= left - 1) {
        pool *one = &owner->pools[__builtin_ctzll(left)];
        next = !next || one->running < next->running ? one : next;
    }
    return next;
}

static void launch_tasks(simulation *s, group *owner)
{
    for (pool *from; (from = next_pool(owner));) {
        uint32_t index = from->stages.items[0].subject, id;
        const ag_model_stage *stage = &s->workload->stages.items[index];
        if (!take_cores(s, owner, stage->task_cores, &id))
            return;
        size_t first = s->stages[index].launched, count = 1;
        bool is_warm = s->executors.items[id].warm[index % WARM_STAGES] == index + 1;
        if (is_warm && stage->tasks >= MIN_BATCHED_TASKS)
            count += (size_t)((double)(stage->tasks - first - 1) / BATCHES_LEFT * stage->task_cores /
                              (double)(ag_executors_in(s->size) * owner->executor_cores));
        double time =
            (stage->sums[first + count] - stage->sums[first]) * stage->factor + (is_warm ? 0 : stage->warm_up);
        s->result.used_time += time * stage->task_cores;
        schedule(s, time, TASKS_END, index, id, (uint32_t)count);
        from->running++;
        if ((s->stages[index].launched += count) < stage->tasks)
            continue;
        ag_heap_pop(&from->stages);
        owner->waiting_pools &= ~((uint64_t)!from->stages.count << stage->pool);
    }
}

static void end_tasks(simulation *s, uint32_t index, uint32_t id, uint32_t count)
{
    const ag_model_stage *stage = &s->workload->stages.items[index];
    executor *one = &s->executors.items[id];
    one->free += stage->task_cores;
    one->warm[index % WARM_STAGES] = index + 1;
    one->idle_since = s->now;
    offer(s, id);
    watch_idleness(s, id);
    s->groups[stage->group].pools[stage->pool].running--;
    s->groups[stage->group].demand -= count * stage->task_cores;
    if ((s->stages[index].ended += count) == stage->tasks)
        schedule(s, stage->tail, STAGE_ENDS, index, 0, 0);
}

static void queue_stage(simulation *s, uint32_t index)
{
    const ag_model_stage *stage = &s->workload->stages.items[index];
    group *owner = &s->groups[stage->group];
    if (!stage->tasks) {
        schedule(s, stage->tail, STAGE_ENDS, index, 0, 0);
        return;
    }
    ag_heap_push(&owner->pools[stage->pool].stages, (ag_heap_item){s->stages[stage->job].turn, 0, index});
    owner->waiting_pools |= (uint64_t)1 << stage->pool;
    owner->demand += (double)stage->tasks * stage->task_cores;
}

static void satisfy(simulation *s, uint32_t index)
{
    if (!--s->stages[index].awaited)
        schedule(s, s->workload->stages.items[index].delay, STAGE_SUBMITTED, index, 0, 0);
}

static void release_dependants(simulation *s, uint32_t index, bool is_submission)
{
    const ag_model_stage *stage = &s->workload->stages.items[index];
    AG_EACH (next, stage->dependants)
        if (next->is_on_submission == is_submission)
            satisfy(s, next->stage);
    if (is_submission || !stage->frees_thread)
        return;
    const ag_thread_backlog *backlog = &s->workload->backlogs.items[stage->frees_thread - 1];
    if (s->taken[stage->frees_thread] < backlog->count)
        satisfy(s, backlog->items[s->taken[stage->frees_thread]++]);
}

static void handle(simulation *s, ag_heap_item event)
{
    switch ((event_kind)event.kind) {
    case TASKS_END:
        end_tasks(s, event.subject, event.place, event.count);
        break;
    case STAGE_ENDS:
        s->stages_left--;
        release_dependants(s, event.subject, false);
        break;
    case STAGE_SUBMITTED:
        s->stages[event.subject].turn = ++s->submitted;
        release_dependants(s, event.subject, true);
        schedule(s, s->workload->stages.items[event.subject].lag, STAGE_READY, event.subject, 0, 0);
        break;
    case STAGE_READY:
        queue_stage(s, event.subject);
        break;
    case EXECUTOR_ARRIVES:
        add_executor(s, event.subject, event.count);
        break;
    case IDLE_TIMEOUT:
        check_idleness(s, event.subject);
        break;
    case BACKLOG_TIMEOUT:
        if (event.count == s->groups[event.subject].timer)
            ask_for_executors(s, event.subject);
        break;
    }
}

/* Executors also come and go while the driver finishes. */
static void run(simulation *s)
{
    const ag_workload *workload = s->workload;
    double end = s->stages_left ? INFINITY : workload->final_delay;
    while (s->events.count && s->events.items[0].key <= end) {
        ag_heap_item event = ag_heap_pop(&s->events);
        s->now = event.key;
        handle(s, event);
        if (!s->stages_left && isinf(end))
            end = s->now + workload->final_delay;
        if (s->events.count && s->events.items[0].key == s->now)
            continue;
        for (uint32_t i = 0; i < workload->group_count; i++) {
            launch_tasks(s, &s->groups[i]);
            if (workload->allocation.is_dynamic)
                watch_backlog(s, i);
        }
    }
    s->result.duration = s->now = isinf(end) ? s->now : end;
}

ag_simulated ag_simulate(const ag_workload *workload, ag_cluster_size size)
{
    simulation s = {workload,
                    size,
                    .groups = ag_alloc(workload->group_count * sizeof(group)),
                    .stages = ag_alloc((workload->stages.count + 1) * sizeof(progress)),
                    .stages_left = workload->stages.count,
                    .taken = ag_alloc((workload->backlogs.count + 1) * sizeof(size_t))};
    for (uint32_t i = 0; i < workload->group_count; i++)
        start_executors(&s, i);
    for (uint32_t i = 0; i < workload->stages.count; i++)
        if (!(s.stages[i].awaited = workload->stages.items[i].dependency_count))
            schedule(&s, workload->stages.items[i].delay, STAGE_SUBMITTED, i, 0, 0);
    run(&s);
    AG_EACH (one, s.executors)
        if (!one->is_gone)
            release(&s, one);
    for (size_t i = 0; i < workload->group_count * AG_MAX_POOLS; i++)
        free(s.groups[i / AG_MAX_POOLS].pools[i % AG_MAX_POOLS].stages.items);
    free(s.groups);
    free(s.stages);
    free(s.taken);
    free(s.executors.items);
    free(s.events.items);
    return s.result;
}
