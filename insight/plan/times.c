/* Timers are of two sorts. An own timer covers one operator. An enclosing timer also covers all that feeds it in the
 * stage, so it marks off a segment of the plan; the stage itself is the outermost. What a segment has left after its
 * own timers and inner segments is apportioned among its operators by kind and rows.
 *
 * The duration of a code generation group is of no use: it also runs while the operators after the group work. */
#include "insight/plan/times.h"

#include <math.h>

#include "base/clock.h"
#include "base/map.h"
#include "insight/core/items.h"
#include "insight/plan/metrics.h"

enum { MAX_TIMERS = 3, MAX_PLACEMENTS = 1 << 21 };

typedef enum { WHOLE, PARTIAL, ENCLOSING } coverage;

/* An operator's first whole timer in this order is its only one. */
static const struct {
    const char *name;
    coverage covers;
} known_timers[] = {
    {"exclusive time", WHOLE},
    {"op time", WHOLE},
    {"total time (in ms) spent in this operator", WHOLE},
    {"time of scan and filter", WHOLE},
    {"time of scan", WHOLE},
    {"time of filter", WHOLE},
    {"time of project", WHOLE},
    {"time of aggregation", WHOLE},
    {"time of sort", WHOLE},
    {"time of window", WHOLE},
    {"time of expand", WHOLE},
    {"time of generate", WHOLE},
    {"scan time", WHOLE},
    {"sort time", PARTIAL},
    {"shuffle write time", PARTIAL},
    {"fetch wait time", PARTIAL},
    {"task commit time", PARTIAL},
    {"time to commit changes", PARTIAL},
    {"time of hash build", PARTIAL},
    {"time of hash probe", PARTIAL},
    {"cumulative time", ENCLOSING},
    {"time in aggregation build", ENCLOSING},
    {"aggregate time", ENCLOSING},
    {"time to run Python workers", ENCLOSING},
};

typedef struct {
    coverage covers;
    double share; /* It ran for this share of the task time of its stages. */
    ag_i64_list stage_ids;
} timer;

typedef struct member {
    ag_operator *op;
    timer timers[MAX_TIMERS];
    size_t timer_count;

    /* The rest is about the stage at hand. */
    int64_t stage;
    struct member *segment; /* This is the nearest at or above it that has an enclosing timer, or the stage's own. */
    struct member *outer;   /* A segment's head lies within this one. */
    double measured, weight;
    double left, weights; /* A segment's head has this much to give to its operators, whose weights have this sum. */
} member;

typedef struct {
    ag_stage_time time;
    struct {
        member **items;
        size_t count;
    } members;
} stage;

double ag_waiting_time(const ag_stage_sums *sums)
{
    return sums->cpu_time > 0
               ? fmax((double)sums->run_time - (double)sums->cpu_time / AG_NANOS_PER_MILLI - (double)sums->gc_time, 0)
               : 0;
}

ag_stage_time ag_read_stage_time(const void *app, int64_t stage_id)
{
    ag_stage_time time = {0};
    ag_item_record record;
    for (int64_t attempt = 0; ag_item_read(app, &ag_stage_items, stage_id, attempt, &record); attempt++) {
        time.task_time += fmax((double)ag_stage_items.item_of(app, &record).work.task_time, 0);
        time.waiting_time += ag_waiting_time(&record.stage.sums);
    }
    return time;
}

static void find_timers(const ag_plan *plan, const ag_map *stages, member *one)
{
    for (size_t i = 0; i < AG_COUNT(known_timers) && one->timer_count < MAX_TIMERS; i++)
        AG_EACH (metric, one->op->node->metrics) {
            const ag_metric_value *value =
                ag_metric_is(metric, known_timers[i].name) ? ag_plan_value(&plan->measured, metric) : NULL;
            if (!value)
                continue;
            double time = (double)value->total + (double)(value->retries ? value->retries->earlier : 0), whole = 0;
            AG_EACH (id, value->stage_ids)
                whole += ((const stage *)ag_map_get_id(stages, *id))->time.task_time;
            time /= metric->kind == AG_METRIC_NS_TIMING ? AG_NANOS_PER_MILLI : 1;
            one->timers[one->timer_count++] =
                (timer){known_timers[i].covers, whole > 0 ? fmax(time, 0) / whole : 0, value->stage_ids};
            if (known_timers[i].covers == WHOLE)
                return;
            break;
        }
}

/* These are rough costs of one row, against a projection's. */
static double weight_of(const ag_plan *plan, const ag_operator *op)
{
    static const double by_kind[AG_OP_COMMAND + 1] = {
        [AG_OP_OTHER] = 1,     [AG_OP_SCAN] = 20,      [AG_OP_CACHE_SCAN] = 2, [AG_OP_SOURCE] = 1, [AG_OP_FILTER] = 1,
        [AG_OP_PROJECT] = 1,   [AG_OP_CONVERSION] = 1, [AG_OP_GENERATE] = 2,   [AG_OP_JOIN] = 3,   [AG_OP_SORT] = 6,
        [AG_OP_AGGREGATE] = 4, [AG_OP_WINDOW] = 8,     [AG_OP_SHUFFLE] = 8,    [AG_OP_STATE] = 20, [AG_OP_PYTHON] = 100,
        [AG_OP_FUNCTION] = 20, [AG_OP_BROADCAST] = 2,  [AG_OP_WRITE] = 20};
    const double trace = 1e-9; /* An operator that does next to nothing gets time only where no other can. */
    double rows = fmax((double)AG_MAX(op->work.rows_in, op->work.rows_out), 1), weight = by_kind[op->facts.kind];
    if (op->inputs.count == 2 && !op->facts.keys.count && op->facts.kind == AG_OP_JOIN)
        rows = fmax(rows, fmax((double)plan->items[op->inputs.items[0]].work.rows_out, 0) *
                              fmax((double)plan->items[op->inputs.items[1]].work.rows_out, 0));
    if (ag_str_find(op->node->description, AG_STR("UDF")) &&
        (op->facts.kind == AG_OP_PROJECT || op->facts.kind == AG_OP_FILTER) &&
        !ag_str_find(op->node->description, AG_STR("pythonUDF")))
        weight = by_kind[AG_OP_FUNCTION];
    if (ag_str_ends(op->node->name, "WriteFiles")) /* The command above it stands for the write. */
        weight = 0;
    return fmax(weight * rows, trace);
}

static void read_timers(const ag_plan *plan, const stage *at, int64_t id, member *one)
{
    one->weight = weight_of(plan, one->op);
    double enclosed = -1;
    for (const timer *each = one->timers; each < one->timers + one->timer_count; each++) {
        if (!ag_has_id(each->stage_ids, id))
            continue;
        double time = each->share * at->time.task_time;
        if (each->covers == ENCLOSING)
            enclosed = time;
        else
            one->measured += time;
        one->weight = each->covers == WHOLE ? 0 : one->weight;
    }
    if (enclosed >= 0) {
        one->segment->left -= enclosed;
        one->outer = one->segment;
        one->segment = one;
        one->left = enclosed;
    }
    one->segment->left -= one->measured;
    one->segment->weights += one->weight;
}

/* Before Spark 4.1 nothing times Python. Its work shows as time in which the task's own thread was not running. */
static double time_in_python(const stage *at, const member *one)
{
    if (one->op->facts.kind != AG_OP_PYTHON || one->timer_count)
        return 0;
    return fmin(at->time.waiting_time, fmax(one->segment->left, 0));
}

/* An operator whose work is known cannot have spent long on few rows. What is over, such as compiling and starting
 * tasks, goes to the whole stage. */
static double plausible_time(const member *one)
{
    const double most_per_weight = 0.005;
    switch (one->op->facts.kind) {
    case AG_OP_WRAPPER:
    case AG_OP_SHUFFLE:
    case AG_OP_SHUFFLE_READ:
    case AG_OP_BROADCAST:
    case AG_OP_CONVERSION:
    case AG_OP_SORT:
    case AG_OP_LIMIT:
    case AG_OP_UNION:
        return one->op->work.rows_out == AG_NONE ? INFINITY : one->weight * most_per_weight;
    default:
        return INFINITY;
    }
}

static void divide_stage(const ag_plan *plan, member *all, const stage *at, int64_t id, ag_arena *arena)
{
    member outermost = {.left = at->time.task_time};
    AG_EACH (place, at->members) {
        member *one = *place, *parent = one->op->parent == AG_NONE ? NULL : &all[one->op->parent];
        one->segment = parent && parent->segment && parent->stage == id ? parent->segment : &outermost;
        one->stage = id;
        one->measured = one->left = one->weights = 0;
        read_timers(plan, at, id, one);
    }
    /* An inner timer that ran longer than the one around it has taken that time from further out. */
    for (size_t i = at->members.count; i-- > 0;) {
        member *one = at->members.items[i];
        if (one->segment == one && one->left < 0)
            one->outer->left += one->left;
    }
    double *times = AG_ARENA_NEW(arena, double, at->members.count), sum = 0;
    stage rest = *at;
    for (size_t i = 0; i < at->members.count; i++) {
        member *one = at->members.items[i];
        times[i] = time_in_python(&rest, one);
        rest.time.waiting_time -= times[i];
        one->segment->left -= times[i];
        if (one->segment == one && (one->op->facts.kind == AG_OP_PYTHON || one->weights == one->weight)) {
            one->measured += fmax(one->left, 0);
            one->left = one->weight = 0;
        }
    }
    double over = 0, weights = 0;
    for (size_t i = 0; i < at->members.count; i++) {
        const member *one = at->members.items[i];
        double share = one->weight ? fmax(one->segment->left, 0) * one->weight / one->segment->weights : 0;
        times[i] += one->measured + fmin(share, plausible_time(one));
        over += fmax(share - plausible_time(one), 0);
        weights += one->weight;
    }
    for (size_t i = 0; i < at->members.count; i++) {
        times[i] += over ? over * at->members.items[i]->weight / weights : 0;
        sum += times[i];
    }
    /* Timers may overlap, and a stage may have no operator without a timer. */
    for (size_t i = 0; i < at->members.count; i++) {
        member *one = at->members.items[i];
        double time = at->time.task_time * (sum > 0 ? times[i] / sum : 1 / (double)at->members.count);
        one->op->work.own_time += time;
        one->op->work.measured_time += time >= AG_MEASURED_SHARE * one->measured ? fmin(one->measured, time) : 0;
        one->segment = NULL;
    }
}

void ag_assign_times(ag_plan *plan, ag_stage_timer *timer_of, const void *context, ag_arena *arena)
{
    size_t placements = 0;
    AG_EACH (op, *plan)
        placements += op->stage_ids.count;
    if (!placements || placements > MAX_PLACEMENTS)
        return;
    member *all = AG_ARENA_NEW(arena, member, plan->count);
    ag_map stages = {0};
    ag_i64_list ids = {0};
    AG_EACH (op, *plan) {
        all[op->id].op = op;
        AG_EACH (id, op->stage_ids) {
            ag_map_entry *entry = ag_map_put_id(&stages, *id);
            if (!entry->value) {
                entry->value = AG_ARENA_NEW(arena, stage, 1);
                ((stage *)entry->value)->time = timer_of(context, *id);
                AG_APPEND(arena, ids, *id);
            }
            if (op->facts.kind != AG_OP_WRAPPER || op->inputs.count) /* A code generation group is no operator. */
                AG_APPEND(arena, ((stage *)entry->value)->members, &all[op->id]);
        }
        find_timers(plan, &stages, &all[op->id]);
    }
    AG_EACH (id, ids)
        divide_stage(plan, all, ag_map_get_id(&stages, *id), *id, arena);
    ag_map_free(&stages);
    AG_EACH (op, *plan) {
        ag_operator_work *work = &op->work;
        work->is_measured = work->own_time > 0 && work->measured_time >= AG_MEASURED_SHARE * work->own_time;
        work->own_time = round(work->own_time * 1e3) / 1e3;
        work->measured_time = round(work->measured_time * 1e3) / 1e3;
    }
}
