#include "insight/cause/task_errors.h"

#include "insight/cause/executors.h"
#include "insight/cause/groups.h"
#include "insight/core/walk.h"

typedef struct {
    ag_group *group;
    ag_known_executor *blamed; /* If it is NULL, the executor that ran the task is to blame. */
    ag_error_shape shape;
    bool counts; /* Spark counts it towards the task's limit of failures. */
} parsed_error;

/* This is the failure that the later ones of its task index are put down to. */
typedef struct {
    ag_group *group;
    ag_occurrence seen;
    bool counts;
} first_failure;

typedef struct {
    ag_run_errors *errors;
    ag_walk *walk;
    ag_arena for_block, for_stage;
    ag_map first_failures; /* The keys are the task indexes of this stage attempt. */
    int64_t stage, attempt;
} task_reader;

static ag_known_executor *executor_of(task_reader *reader, size_t row)
{
    void **note = ag_walk_cache(reader->walk, AG_TEXT_COLUMN(executor), row);
    if (!*note)
        *note = ag_find_executor(reader->errors, ag_walk_text(reader->walk, AG_TEXT_COLUMN(executor), row),
                                 ag_walk_text(reader->walk, AG_TEXT_COLUMN(host), row));
    return *note;
}

static parsed_error blame(ag_run_errors *errors, const ag_error_digest *digest, ag_error_text error, ag_occurrence seen)
{
    seen.executor = NULL;
    ag_group *group = ag_blame(errors, digest, &error, &seen, AG_TASK_GROUP_LIMIT);
    return (parsed_error){group, seen.executor, (ag_error_shape)digest->shape,
                          digest->shape != AG_SHAPE_FETCH &&
                              (digest->shape != AG_SHAPE_LOSS || !ag_kind_is(group->kind, AG_TRANSIENT))};
}

/* A block's error texts can take megabytes, so they are read only where the digest is not enough. */
static parsed_error read_error(task_reader *reader, size_t row, ag_occurrence seen)
{
    ag_error_digest digest = ag_walk_digest(reader->walk, row);
    if (!ag_may_name_executor(&digest))
        return blame(reader->errors, &digest, (ag_error_text){0}, seen);
    void **note = ag_walk_cache(reader->walk, AG_TEXT_COLUMN(error), row);
    if (!*note) {
        ag_error_text error = ag_read_error(ag_walk_text(reader->walk, AG_TEXT_COLUMN(error), row));
        *note = AG_ARENA_NEW(&reader->for_block, parsed_error, 1);
        *(parsed_error *)*note = blame(reader->errors, &digest, error, seen);
    }
    return *(parsed_error *)*note;
}

/* A failed fetch ends its stage attempt at once. Any other error must recur until the task is out of attempts. */
static bool is_likelier_fatal(const ag_fatal_task *a, const ag_fatal_task *b)
{
    if (a->seen.attempt != b->seen.attempt)
        return a->seen.attempt > b->seen.attempt;
    if (a->is_fetch != b->is_fetch)
        return a->is_fetch;
    return a->task_attempt != b->task_attempt ? a->task_attempt > b->task_attempt : a->seen.time < b->seen.time;
}

static void consider_as_fatal(ag_run_errors *errors, ag_fatal_task fatal)
{
    ag_map_entry *entry = ag_map_put_id(&errors->fatal_tasks, fatal.seen.stage);
    if (entry->value && !is_likelier_fatal(&fatal, entry->value))
        return;
    if (!entry->value)
        entry->value = AG_ARENA_NEW(errors->arena, ag_fatal_task, 1);
    *(ag_fatal_task *)entry->value = fatal;
}

static void note_on_executor(ag_known_executor *executor, const parsed_error *error, const ag_occurrence *seen)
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

/* Retries often trip over what the first attempt left. But a passing or unexplained fault does not account for a known
 * error of another sort, and one that Spark does not count accounts only for leftovers. */
static bool accounts_for(const first_failure *first, const ag_group *later)
{
    ag_error_kind kind = first->group->kind;
    if (ag_kind_is(later->kind, AG_LEFT_BY_RETRY))
        return true;
    if (!first->counts || (ag_kind_is(kind, AG_OF_MEMORY) && ag_kind_is(later->kind, AG_OF_MEMORY)))
        return false;
    return ag_kind_is(later->kind, AG_UNKNOWN) || !ag_kind_is(kind, AG_TRANSIENT | AG_UNEXPLAINED);
}

/* Returns the group of the attempt's error, which is a symptom if an earlier attempt accounts for it. */
static ag_group *follow_retries(task_reader *reader, size_t row, const parsed_error *error, const ag_occurrence *seen)
{
    ag_run_errors *errors = reader->errors;
    if (reader->stage != seen->stage || reader->attempt != seen->attempt) {
        ag_map_free(&reader->first_failures);
        ag_arena_reset(&reader->for_stage);
        reader->stage = seen->stage;
        reader->attempt = seen->attempt;
    }
    ag_group *group = error->group;
    ag_map_entry *entry = ag_map_put_id(&reader->first_failures, AG_CELL(reader->walk, index, row));
    first_failure *first = entry->value;
    if (first && (first->group == group || (first->group->kind == group->kind && !ag_kind_is(group->kind, AG_UNKNOWN))))
        return group;
    if (!first || error->shape == AG_SHAPE_FETCH || !accounts_for(first, group)) {
        first = entry->value = first ? first : AG_ARENA_NEW(&reader->for_stage, first_failure, 1);
        *first = (first_failure){group, *seen, error->counts};
        return group;
    }
    /* Losses and memory errors are tied to each other by executor, so they keep their groups. */
    if (error->shape != AG_SHAPE_LOSS && !group->cause && !ag_kind_is(group->kind, AG_OF_MEMORY) &&
        errors->groups.count < AG_GROUP_LIMIT)
        group = ag_group_variant(errors, group, group->kind, first->group);
    ag_retry *retry = ag_map_put_id(&errors->retries, seen->task)->value = AG_ARENA_NEW(errors->arena, ag_retry, 1);
    *retry = (ag_retry){group, first->group, first->seen};
    return group;
}

static void add_failure(task_reader *reader, size_t row)
{
    ag_run_errors *errors = reader->errors;
    ag_walk *walk = reader->walk;
    ag_occurrence seen = ag_new_occurrence(AG_SOURCE_TASK, ag_walk_number(walk, AG_END_TIME, row));
    seen.stage = walk->block.stage;
    seen.attempt = walk->block.attempt;
    seen.task = AG_CELL(walk, id, row);
    ag_known_executor *own = executor_of(reader, row);
    parsed_error error = read_error(reader, row, seen);
    seen.executor = error.blamed ? error.blamed : own;
    note_on_executor(seen.executor, &error, &seen);

    ag_group *group = follow_retries(reader, row, &error, &seen);
    ag_sample_add(&group->counts.tasks, seen.task, errors->arena);
    if (!group->counts.stages.count || group->last_stage != seen.stage) /* Stages come in order. */
        ag_sample_add(&group->counts.stages, seen.stage, errors->arena);
    group->last_stage = seen.stage;
    if (error.shape != AG_SHAPE_LOSS) { /* A loss counts once, however many tasks fail with it. */
        ag_group_add(errors, group, &seen);
        ag_group_add_host(group, seen.executor);
    }
    consider_as_fatal(errors, (ag_fatal_task){seen, group, error.shape == AG_SHAPE_FETCH, AG_CELL(walk, attempt, row)});
}

static void add_row(task_reader *reader, size_t row)
{
    ag_run_errors *errors = reader->errors;
    ag_walk *walk = reader->walk;
    switch (AG_CELL(walk, status, row)) {
    case AG_TASK_SUCCESS:
        break;
    case AG_TASK_FAILED:
        errors->tasks.failed++;
        if (AG_CELL(walk, digest.kind, row) == AG_ERROR_NOT_NEEDED)
            errors->superseded_tasks++;
        else
            add_failure(reader, row);
        break;
    case AG_TASK_KILLED:
        errors->tasks.killed++;
        errors->superseded_tasks += AG_CELL(walk, digest.kind, row) == AG_ERROR_NOT_NEEDED;
        break;
    default:
        errors->tasks.running++;
    }
}

static void count_successes(ag_run_errors *errors)
{
    errors->last_success_launch = AG_NONE;
    ag_scan *scan = ag_scan_begin(errors->app->reader, AG_SUCCESS_SUMS, AG_NO_KEY, AG_ASCENDING);
    ag_scan_unmask(scan);
    for (ag_task_sums sums; ag_scan_next(scan, &sums);) {
        errors->tasks.succeeded += sums.count;
        if (sums.count)
            errors->last_success_launch = AG_MAX(errors->last_success_launch, sums.last_launch);
    }
    ag_scan_end(scan);
}

void ag_gather_task_errors(ag_run_errors *errors)
{
    ag_gather_losses(errors);
    count_successes(errors);
    task_reader reader = {errors, ag_walk_begin_unsuccessful(errors->app, AG_NO_KEY)};
    while (ag_walk_next(reader.walk)) {
        for (size_t row = 0; row < reader.walk->block.rows; row++)
            add_row(&reader, row);
        ag_arena_reset(&reader.for_block);
    }
    ag_walk_end(reader.walk);
    ag_arena_free(&reader.for_block);
    ag_arena_free(&reader.for_stage);
    ag_map_free(&reader.first_failures);
    errors->tasks.resubmitted = errors->meta->counts.resubmissions;
    ag_link_losses(errors);
}
