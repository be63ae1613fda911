#include "insight/cause/executors.h"

#include <ctype.h>

#include "insight/cause/groups.h"
#include "insight/core/executors.h"

/* The driver may learn of a loss only when heartbeats have been missing for two minutes. */
enum { MAX_LOSS_DELAY = 180000 };

ag_known_executor *ag_find_executor(ag_run_errors *errors, ag_str id, ag_str host)
{
    ag_map_entry *entry = ag_map_put(&errors->executors, ag_str_or(id, AG_STR("")));
    if (!entry->value) {
        entry->value = AG_ARENA_NEW(errors->arena, ag_known_executor, 1);
        ((ag_known_executor *)entry->value)->id = entry->text = ag_arena_str(errors->arena, entry->text);
    }
    ag_known_executor *executor = entry->value;
    if (!executor->host.ptr)
        executor->host = ag_arena_str(errors->arena, host);
    return executor;
}

static ag_group *count_as_lost(ag_run_errors *errors, ag_known_executor *executor)
{
    if (executor->loss_group)
        return executor->loss_group;
    ag_error_text error = ag_read_loss(executor->reason);
    ag_error_digest digest = ag_digest_error(&error);
    ag_group *group = executor->loss_group = ag_group_of(errors, &digest, AG_GROUP_LIMIT);
    ag_group_add(errors, group, &executor->loss);
    ag_group_add_host(group, executor);
    AG_APPEND(errors->arena, group->losses, executor);
    group->counts.lost_executors++;
    return group;
}

static void note_removal(ag_run_errors *errors, ag_known_executor *executor, ag_str reason, int64_t time)
{
    executor->reason = ag_arena_str(errors->arena, reason);
    executor->loss = ag_new_occurrence(AG_SOURCE_EXECUTOR, time);
    executor->loss.executor = executor;
}

static int compare_loss_times(const void *left, const void *right)
{
    const ag_known_executor *a = *(ag_known_executor *const *)left, *b = *(ag_known_executor *const *)right;
    return a->loss.time != b->loss.time ? AG_COMPARE(a->loss.time, b->loss.time) : ag_compare_executor_ids(a, b);
}

void ag_gather_losses(ag_run_errors *errors)
{
    int64_t end = ag_or(errors->meta->summary.end_time, INT64_MAX);
    ag_executor_table lives = ag_read_executors(errors->app->reader);
    AG_EACH (life, lives) {
        ag_known_executor *executor = ag_find_executor(errors, life->id, life->host);
        if (life->removed == AG_NONE || life->removed > end)
            continue;
        note_removal(errors, executor, ag_str_or(life->reason, AG_STR("")), life->removed);
        executor->was_released = !life->was_lost;
        AG_APPEND(errors->arena, errors->gone, executor);
    }
    AG_SORT(errors->gone, compare_loss_times);
    AG_EACH (executor, errors->gone)
        if (!(*executor)->was_released)
            count_as_lost(errors, *executor);
}

static bool could_explain(const ag_run_errors *errors, const ag_known_executor *executor, int64_t time)
{
    if (!executor->reason.ptr)
        return false;
    if (!executor->was_released)
        return executor->loss.time <= time + MAX_LOSS_DELAY;
    bool keeps_files = ag_str_is_nocase(ag_map_value(errors->settings, "spark.shuffle.service.enabled"), "true");
    return !keeps_files && executor->loss.time <= time;
}

/* Guesses who had a block whose place the driver has forgotten. A recent loss is likelier than a release. */
static ag_known_executor *last_removed(const ag_run_errors *errors, int64_t time)
{
    enum { LOOK_BACK = 64 };
    size_t low = 0, high = errors->gone.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (errors->gone.items[middle]->loss.time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t back = 1; back <= AG_MIN(low, (size_t)LOOK_BACK); back++)
        if (!errors->gone.items[low - back]->was_released)
            return errors->gone.items[low - back];
    return low ? errors->gone.items[low - 1] : NULL;
}

static ag_group *blame_fetch(ag_run_errors *errors, const ag_error_text *error, ag_occurrence *seen, ag_group *group)
{
    ag_known_executor *source =
        error->executor.ptr ? ag_find_executor(errors, error->executor, error->host) : last_removed(errors, seen->time);
    bool has_gone = source && could_explain(errors, source, seen->time);
    if (has_gone || error->executor.ptr)
        seen->executor = source;
    return has_gone ? ag_group_variant(errors, group, AG_ERROR_FETCH, count_as_lost(errors, source)) : group;
}

static bool names_host(ag_str line, ag_str host)
{
    const char *found = host.len ? ag_str_find(line, host) : NULL;
    return found && (found + host.len == line.ptr + line.len || !isalnum((unsigned char)found[host.len]));
}

bool ag_may_name_executor(const ag_error_digest *digest)
{
    return digest->shape == AG_SHAPE_LOSS || digest->kind == AG_ERROR_FETCH || digest->kind == AG_ERROR_NETWORK;
}

ag_group *ag_blame(ag_run_errors *errors, const ag_error_digest *digest, const ag_error_text *error,
                   ag_occurrence *seen, size_t group_limit)
{
    if (digest->shape == AG_SHAPE_LOSS) {
        seen->executor = ag_find_executor(errors, error->executor, AG_NO_STR);
        if (!seen->executor->reason.ptr) /* The log lacks its removal. */
            note_removal(errors, seen->executor, error->loss.whole, seen->time);
        return count_as_lost(errors, seen->executor);
    }
    ag_group *group = ag_group_of(errors, digest, group_limit);
    bool is_on_driver = errors->is_local || seen->task == AG_NONE;
    if (group->kind == AG_ERROR_HEAP_MEMORY && is_on_driver)
        return ag_group_variant(errors, group, AG_ERROR_DRIVER_MEMORY, NULL);
    if (digest->kind == AG_ERROR_FETCH)
        return blame_fetch(errors, error, seen, group);
    if (digest->kind != AG_ERROR_NETWORK)
        return group;

    /* Cached blocks and broadcasts are fetched from executors too. */
    ag_known_executor *peer = last_removed(errors, seen->time);
    if (!peer || peer->was_released || !names_host(error->line, peer->host) ||
        seen->time - peer->loss.time > AG_LINKED_MILLIS)
        return group;
    seen->executor = peer;
    return ag_group_variant(errors, group, AG_ERROR_NETWORK, peer->loss_group);
}

/* The memory error that came just before at least half of the group's losses, or NULL. */
static ag_group *memory_error_behind(const ag_group *group)
{
    ag_group *found = NULL;
    size_t explained = 0;
    AG_EACH (lost, group->losses) {
        const ag_known_executor *executor = *lost;
        if (executor->memory_group && executor->loss.time - executor->memory_error.time <= AG_LINKED_MILLIS) {
            found = executor->memory_group;
            explained++;
        }
    }
    return 2 * explained >= group->losses.count ? found : NULL;
}

void ag_link_losses(ag_run_errors *errors)
{
    AG_EACH (each, errors->groups) {
        ag_group *group = *each;
        AG_SORT(group->losses, compare_loss_times);
        if (group->losses.count && (ag_kind_is(group->kind, AG_UNEXPLAINED) || group->kind == AG_ERROR_HEAP_MEMORY))
            group->cause = memory_error_behind(group);
    }
}
