#include "insight/findings/critical_path.h"

#include "base/map.h"
#include "insight/core/call_site.h"
#include "insight/core/items.h"

enum {
    MAX_STEPS = 20,
    HANDOVER_MILLIS = 1000, /* A stage that starts this soon after another's end is taken to have waited for it. */
};

typedef struct node {
    int64_t end;
    ag_stage_stats *stage;
    const struct node *earlier; /* This stage ended before it in its query, or else in its job. */
} node;

typedef AG_VEC(node) node_list;

static int compare_nodes(const void *left, const void *right)
{
    const node *a = left, *b = right;
    return a->end != b->end ? AG_COMPARE(a->end, b->end) : AG_COMPARE(a->stage, b->stage);
}

static node_list nodes_by_end(const ag_run_stats *stats)
{
    node_list nodes = {0};
    AG_EACH (stage, stats->stages)
        if (stage->span.to > stage->span.from)
            AG_PUSH(nodes, (node){stage->span.to, stage});
    AG_SORT(nodes, compare_nodes);
    ag_map latest = {0};
    AG_EACH (one, nodes) {
        const ag_stage_stats *stage = one->stage;
        if (stage->sql_id == AG_NONE && stage->job == AG_NONE)
            continue;
        ag_map_entry *entry = ag_map_put_id(&latest, stage->sql_id != AG_NONE ? ~stage->sql_id : stage->job);
        one->earlier = entry->value;
        entry->value = one;
    }
    ag_map_free(&latest);
    return nodes;
}

/* Spark submits a stage when its last parent ends, and an adaptive query its next job likewise. */
static const node *last_parent(const node *child)
{
    const node *parent = child->earlier;
    while (parent && parent->end > child->stage->span.from)
        parent = parent->earlier;
    return parent && child->stage->span.from - parent->end <= HANDOVER_MILLIS ? parent : NULL;
}

void ag_mark_critical_path(ag_run_stats *stats)
{
    node_list nodes = nodes_by_end(stats);
    size_t ended = nodes.count;       /* This many stages had ended by `time`. */
    const node *first_started = NULL; /* Of the others, this one started first. */
    const node *step = NULL;
    for (int64_t time = stats->span.to;; time = step->stage->span.from) {
        for (; ended && nodes.items[ended - 1].end > time; ended--)
            if (!first_started || nodes.items[ended - 1].stage->span.from < first_started->stage->span.from)
                first_started = &nodes.items[ended - 1];
        const node *last_ended = ended ? &nodes.items[ended - 1] : NULL;
        const node *running = first_started && first_started->stage->span.from < time ? first_started : NULL;
        bool is_handover = last_ended && time - last_ended->end <= HANDOVER_MILLIS;
        step = step ? last_parent(step) : NULL;
        if (!step)
            step = running && !is_handover ? running : last_ended;
        if (!step)
            break;
        step->stage->path_time = AG_MIN(step->end, time) - step->stage->span.from;
    }
    free(nodes.items);
}

typedef AG_VEC(ag_path_step) step_list;

static void add_driver_step(step_list *steps, int64_t from, int64_t to, const char *name)
{
    if (to > from)
        AG_PUSH(*steps, (ag_path_step){from, to - from, ag_str_of(name), AG_NONE, AG_NONE, AG_NONE, AG_NONE});
}

static void add_stage_steps(step_list *steps, const ag_run_stats *stats, const ag_stage_stats *stage)
{
    ag_wait wait = ag_wait_of(stats, stage);
    int64_t waited = wait ? AG_MIN(stage->first_launch - stage->span.from, stage->path_time) : 0;
    bool lacks_executors = wait == AG_WAITS_FOR_EXECUTORS;
    if (waited)
        AG_PUSH(*steps,
                (ag_path_step){stage->span.from, waited,
                               lacks_executors ? AG_STR("waiting for an executor") : AG_STR("waiting for free cores"),
                               stage->job, stage->id, stage->attempt, stage->sql_id,
                               lacks_executors ? AG_STR("executors") : AG_STR("cores")});
    if (waited < stage->path_time)
        AG_PUSH(*steps, (ag_path_step){stage->span.from + waited, stage->path_time - waited,
                                       stage->is_listing ? AG_STR("listing files") : AG_STR(""), stage->job, stage->id,
                                       stage->attempt, stage->sql_id});
}

static step_list all_steps(const ag_run_stats *stats)
{
    step_list steps = {0};
    AG_EACH (stage, stats->stages)
        if (stage->path_time)
            add_stage_steps(&steps, stats, stage);
    AG_SORT(steps, ag_compare_i64s);
    size_t stages = steps.count;
    int64_t time = stats->span.from;
    for (size_t i = 0; i < stages; i++) {
        ag_path_step step = steps.items[i];
        add_driver_step(&steps, time, step.start, i ? "driver, between stages" : "driver, before the first stage");
        time = step.start + step.duration;
    }
    add_driver_step(&steps, time, stats->span.to, stages ? "driver, after the last stage" : "driver");
    return steps;
}

static int compare_durations(const void *left, const void *right)
{
    const ag_path_step *a = left, *b = right;
    return a->duration != b->duration ? AG_COMPARE(b->duration, a->duration) : AG_COMPARE(a->start, b->start);
}

ag_critical_path ag_critical_path_of(const ag_run_stats *stats)
{
    const ag_app_reader *app = stats->app;
    step_list steps = all_steps(stats);
    ag_critical_path path = {.duration = stats->span.to - stats->span.from, .step_count = (int64_t)steps.count};
    AG_SORT(steps, compare_durations);
    AG_EACH (step, steps) {
        *(step->stage == AG_NONE ? &path.driver_time : &path.stage_time) += step->duration;
        path.wait_time += step->waits_for.ptr ? step->duration : 0;
        ag_range span = {step->start, step->start + step->duration};
        int64_t unknown = step->stage == AG_NONE ? llround(ag_curve_area(&stats->unknown, span)) : 0;
        path.unknown_time += unknown;
        if (unknown > step->duration / 2)
            step->name = AG_STR("not shown by the log");
        if (path.steps.count == MAX_STEPS)
            continue;
        ag_item_record record;
        if (!step->name.len && ag_item_read(app, &ag_stage_items, step->stage, step->attempt, &record))
            step->name = ag_call_site(app->reader, record.stage.name, step->job);
        AG_APPEND(app->reader->arena, path.steps, *step);
    }
    AG_SORT(path.steps, ag_compare_i64s);
    free(steps.items);
    return path;
}
