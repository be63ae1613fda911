/* The clues in task attempts. */
#include "insight/cause/groups.h"
#include "insight/cause/suspects.h"
#include "insight/core/walk.h"

/* What a block's rows with one error text share. */
typedef struct {
    ag_group *group;
    ag_suspect *blamed; /* NULL: the executor that ran the task */
    ag_error_shape shape;
    uint64_t outer_pattern;
} reading;

typedef struct {
    ag_clues *clues;
    ag_walk *walk;
    ag_arena for_block;
} gatherer;

static ag_suspect *executor_of(gatherer *g, size_t row)
{
    void **note = ag_walk_note(g->walk, AG_TEXT_COLUMN(executor), row);
    if (!*note)
        *note = ag_suspect_named(g->clues, ag_walk_text(g->walk, AG_TEXT_COLUMN(executor), row),
                                 ag_walk_text(g->walk, AG_TEXT_COLUMN(host), row));
    return *note;
}

static const reading *read_error(gatherer *g, size_t row, ag_sighting seen)
{
    void **note = ag_walk_note(g->walk, AG_TEXT_COLUMN(error), row);
    if (*note)
        return *note;
    ag_error_text error = ag_read_error(ag_walk_text(g->walk, AG_TEXT_COLUMN(error), row));
    error.task = seen.task;
    reading *result = *note = AG_ARENA_NEW(&g->for_block, reading, 1);
    seen.executor = NULL;
    result->group = ag_blame(g->clues, &error, &seen, AG_TASK_GROUP_LIMIT);
    result->blamed = seen.executor;
    result->shape = error.shape;
    result->outer_pattern = ag_pattern_hash(g->clues, error.chain[0]);
    return result;
}

/* A failed fetch ends its stage attempt at once. Any other error must recur until the task is out of attempts. */
static bool is_heavier(const ag_last_straw *a, const ag_last_straw *b)
{
    if (a->seen.attempt != b->seen.attempt)
        return a->seen.attempt > b->seen.attempt;
    if (a->is_fetch != b->is_fetch)
        return a->is_fetch;
    return a->task_attempt != b->task_attempt ? a->task_attempt > b->task_attempt : a->seen.time < b->seen.time;
}

static void weigh(ag_clues *clues, ag_last_straw straw)
{
    ag_map_entry *entry = ag_map_put_id(&clues->last_straws, straw.seen.stage);
    if (entry->value && !is_heavier(&straw, entry->value))
        return;
    if (!entry->value)
        entry->value = AG_ARENA_NEW(clues->arena, ag_last_straw, 1);
    *(ag_last_straw *)entry->value = straw;
}

static void note_on_executor(ag_suspect *executor, const reading *error, const ag_sighting *seen)
{
    if (error->shape == AG_SHAPE_LOSS) {
        if (executor->loss.task == AG_NONE) {
            executor->loss.stage = seen->stage;
            executor->loss.attempt = seen->attempt;
            executor->loss.task = seen->task;
        }
    } else if (ag_kind_is(error->group->kind, AG_OF_MEMORY) &&
               (!executor->memory_group || seen->time > executor->memory_error.time)) {
        executor->memory_group = error->group;
        executor->memory_error = *seen;
    }
}

static void add_failure(gatherer *g, size_t row)
{
    ag_clues *clues = g->clues;
    ag_walk *walk = g->walk;
    ag_sighting seen = ag_new_sighting(AG_WITNESS_TASK, ag_walk_number(walk, AG_END_TIME, row));
    seen.stage = walk->block.stage;
    seen.attempt = walk->block.attempt;
    seen.task = AG_CELL(walk, id, row);
    ag_suspect *own = executor_of(g, row);
    const reading *error = read_error(g, row, seen);
    seen.executor = error->blamed ? error->blamed : own;
    note_on_executor(seen.executor, error, &seen);

    ag_group *group = error->group;
    ag_sample_add(&group->counts.tasks, seen.task, clues->arena);
    if (!group->counts.stages.count || group->last_stage != seen.stage) /* the walk is in the order of stages */
        ag_sample_add(&group->counts.stages, seen.stage, clues->arena);
    group->last_stage = seen.stage;
    if (error->shape != AG_SHAPE_LOSS) { /* a loss is seen once, however many tasks it takes along */
        ag_group_add(clues, group, &seen);
        ag_group_add_host(group, seen.executor);
    }
    weigh(clues, (ag_last_straw){seen, group, error->shape == AG_SHAPE_FETCH, AG_CELL(walk, attempt, row),
                                 error->outer_pattern});
}

static bool was_outrun(ag_walk *walk, size_t row)
{
    ag_str reason = ag_str_first_line(ag_walk_text(walk, AG_TEXT_COLUMN(error), row));
    return ag_str_ends(reason, "another attempt succeeded") || ag_str_starts(reason, "TaskCommitDenied");
}

static void add_row(gatherer *g, size_t row)
{
    ag_clues *clues = g->clues;
    switch (AG_CELL(g->walk, status, row)) {
    case AG_TASK_SUCCESS:
        clues->tasks.succeeded++;
        clues->last_success_launch = AG_MAX(clues->last_success_launch, AG_CELL(g->walk, launch_time, row));
        break;
    case AG_TASK_FAILED:
        clues->tasks.failed++;
        add_failure(g, row);
        break;
    case AG_TASK_KILLED:
        clues->tasks.killed++;
        clues->outrun_tasks += was_outrun(g->walk, row);
        break;
    default:
        clues->tasks.running++;
    }
}

void ag_gather_attempts(ag_clues *clues)
{
    ag_gather_losses(clues);
    gatherer g = {clues, ag_walk_begin(clues->app, AG_NO_KEY)};
    while (ag_walk_next(g.walk)) {
        for (size_t row = 0; row < g.walk->block.rows; row++)
            add_row(&g, row);
        ag_arena_reset(&g.for_block);
    }
    ag_walk_end(g.walk);
    ag_arena_free(&g.for_block);
    clues->tasks.resubmitted = clues->meta->counts.resubmissions;
    ag_link_losses(clues);
}
