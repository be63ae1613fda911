#include "insight/views/trace.h"

#include <inttypes.h>

#include "insight/core/executors.h"
#include "insight/core/items.h"
#include "insight/core/walk.h"

enum { MICROS_PER_MILLI = 1000, SEARCHED_LANES = 256 };
enum { QUERIES = 1, JOBS, STAGES, OTHER_TASKS, FIRST_EXECUTOR };

typedef struct {
    int64_t start, end, id, stage;
    int32_t process, attempt;
    const char *status;
    ag_str title;
} slice;

typedef struct {
    AG_VEC(slice) slices;
    int32_t process;
    const ag_type *statuses;
    ag_arena *arena;
} collector;

static void add_item(const ag_item_record *record, const ag_item *item, void *context)
{
    (void)record;
    collector *all = context;
    if (item->span.start != AG_NONE)
        AG_PUSH(all->slices, (slice){item->span.start, item->span.start + item->span.duration, item->id, AG_NONE,
                                     all->process, (int32_t)item->attempt, all->statuses->names[item->status],
                                     ag_arena_str(all->arena, ag_headline(item->title))});
}

static void add_tasks(const ag_app_reader *app, ag_executor_table executors, collector *all)
{
    ag_walk *walk = ag_walk_begin(app, AG_NO_KEY);
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            const ag_executor_info *executor =
                ag_executor_by_id(executors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
            AG_PUSH(all->slices,
                    (slice){AG_CELL(walk, launch_time, row), ag_walk_number(walk, AG_END_TIME, row),
                            AG_CELL(walk, id, row), walk->block.stage,
                            executor ? FIRST_EXECUTOR + (int32_t)(executor - executors.items) : OTHER_TASKS,
                            (int32_t)walk->block.attempt, ag_task_status_type.names[AG_CELL(walk, status, row)]});
        }
    ag_walk_end(walk);
}

static int compare_slices(const void *left, const void *right)
{
    const slice *a = left, *b = right;
    return a->process != b->process ? AG_COMPARE(a->process, b->process)
           : a->start != b->start   ? AG_COMPARE(a->start, b->start)
                                    : AG_COMPARE(a->id, b->id);
}

typedef AG_VEC(int64_t) lane_ends;

/* A viewer drops a slice that overlaps another in its lane. */
static int64_t take_lane(lane_ends *ends, const slice *next)
{
    size_t lane = ends->count - AG_MIN(ends->count, (size_t)SEARCHED_LANES);
    while (lane < ends->count && ends->items[lane] > next->start)
        lane++;
    if (lane == ends->count)
        AG_PUSH(*ends, 0);
    ends->items[lane] = next->end;
    return (int64_t)lane;
}

static ag_str process_name(int32_t process, ag_executor_table executors, ag_arena *arena)
{
    static const char *const names[] = {
        [QUERIES] = "Queries", [JOBS] = "Jobs", [STAGES] = "Stages", [OTHER_TASKS] = "Other executors"};
    if (process < FIRST_EXECUTOR)
        return ag_str_of(names[process]);
    const ag_executor_info *executor = &executors.items[process - FIRST_EXECUTOR];
    return ag_arena_printf(arena, "Executor %.*s on %.*s", AG_FMT(executor->id), AG_FMT(executor->host));
}

/* A viewer colours by name, so a task is named after its stage. */
static ag_str slice_name(const slice *one, ag_arena *arena)
{
    static const char *const nouns[] = {[QUERIES] = "query", [JOBS] = "job", [STAGES] = "stage"};
    if (one->process > STAGES)
        return ag_arena_printf(arena, "stage %" PRId64 ".%" PRId32, one->stage, one->attempt);
    return ag_arena_printf(arena, "%s %" PRId64 ": %.*s", nouns[one->process], one->id, AG_FMT(one->title));
}

void ag_trace_run(const ag_app_reader *app, ag_trace_sink *sink, void *context)
{
    collector all = {.arena = app->reader->arena};
    const ag_item_kind *kinds[] = {[QUERIES] = &ag_sql_items, [JOBS] = &ag_job_items, [STAGES] = &ag_stage_items};
    const ag_type *statuses[] = {
        [QUERIES] = &ag_sql_status_type, [JOBS] = &ag_job_status_type, [STAGES] = &ag_stage_status_type};
    for (all.process = QUERIES; all.process <= STAGES; all.process++) {
        all.statuses = statuses[all.process];
        ag_items_visit(app, kinds[all.process], AG_MASKED_TEXTS, add_item, &all);
    }
    ag_executor_table executors = ag_read_executors(app->reader);
    add_tasks(app, executors, &all);
    AG_SORT(all.slices, compare_slices);

    int64_t origin = ag_application_range(app).from, first_lane = 0;
    lane_ends ends = {0};
    ag_arena texts = {0};
    bool goes_on = true;
    for (const slice *one = all.slices.items; goes_on && one && one < all.slices.items + all.slices.count;
         one++, ag_arena_reset(&texts)) {
        if (one == all.slices.items || one[-1].process != one->process) {
            first_lane += (int64_t)ends.count; /* A lane's number must differ from those of other processes. */
            ends.count = 0;
            ag_text_entry name = {AG_STR("name"), process_name(one->process, executors, &texts)};
            sink(&(ag_trace_event){AG_STR("M"), AG_STR("process_name"), one->process, 0, AG_NONE, AG_NONE, {&name, 1}},
                 context);
        }
        ag_text_entry details[] = {{AG_STR("id"), ag_arena_printf(&texts, "%" PRId64, one->id)},
                                   {AG_STR("status"), ag_str_of(one->status)}};
        int64_t lane = FIRST_EXECUTOR + (int64_t)executors.count + first_lane + take_lane(&ends, one);
        goes_on = sink(&(ag_trace_event){AG_STR("X"),
                                         slice_name(one, &texts),
                                         one->process,
                                         lane,
                                         AG_MAX(one->start - origin, 0) * MICROS_PER_MILLI,
                                         AG_MAX(one->end - AG_MAX(one->start, origin), 0) * MICROS_PER_MILLI,
                                         {details, AG_COUNT(details)}},
                       context);
    }
    ag_arena_free(&texts);
    free(ends.items);
    free(all.slices.items);
}
