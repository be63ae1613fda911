#include "insight/cause/suspects.h"

#include <ctype.h>

#include "insight/cause/groups.h"
#include "insight/core/executors.h"

/* The driver may learn of a loss only when heartbeats have been missing for two minutes. */
enum { LATE_NEWS_MILLIS = 180000 };

ag_suspect *ag_suspect_named(ag_clues *clues, ag_str id, ag_str host)
{
    ag_map_entry *entry = ag_map_put(&clues->suspects, ag_str_or(id, AG_STR("")));
    if (!entry->value) {
        entry->value = AG_ARENA_NEW(clues->arena, ag_suspect, 1);
        ((ag_suspect *)entry->value)->id = entry->text = ag_arena_str(clues->arena, entry->text);
    }
    ag_suspect *suspect = entry->value;
    if (!suspect->host.ptr)
        suspect->host = ag_arena_str(clues->arena, host);
    return suspect;
}

static ag_group *count_as_lost(ag_clues *clues, ag_suspect *executor)
{
    if (executor->loss_group)
        return executor->loss_group;
    ag_error_text error = ag_read_loss(executor->reason);
    ag_group *group = executor->loss_group = ag_group_of(clues, &error, AG_GROUP_LIMIT);
    ag_group_add(clues, group, &executor->loss);
    ag_group_add_host(group, executor);
    AG_APPEND(clues->arena, group->losses, executor);
    group->counts.lost_executors++;
    return group;
}

static void note_departure(ag_clues *clues, ag_suspect *executor, ag_str reason, int64_t time)
{
    executor->reason = ag_arena_str(clues->arena, reason);
    executor->loss = ag_new_sighting(AG_WITNESS_EXECUTOR, time);
    executor->loss.executor = executor;
}

static int compare_loss_times(const void *left, const void *right)
{
    const ag_suspect *a = *(ag_suspect *const *)left, *b = *(ag_suspect *const *)right;
    return a->loss.time != b->loss.time ? AG_COMPARE(a->loss.time, b->loss.time) : ag_compare_executor_ids(a, b);
}

void ag_gather_losses(ag_clues *clues)
{
    int64_t end = ag_or(clues->meta->summary.end_time, INT64_MAX);
    ag_executor_lives lives = ag_read_lives(clues->app->reader);
    AG_EACH (life, lives) {
        ag_suspect *executor = ag_suspect_named(clues, life->id, life->host);
        if (life->removed == AG_NONE || life->removed > end)
            continue;
        note_departure(clues, executor, ag_str_or(life->reason, AG_STR("")), life->removed);
        ag_error_text error = ag_read_loss(executor->reason);
        executor->was_released = ag_kind_of(&error) == AG_ERROR_RELEASED;
        AG_APPEND(clues->arena, clues->gone, executor);
    }
    AG_SORT(clues->gone, compare_loss_times);
    AG_EACH (executor, clues->gone)
        if (!(*executor)->was_released)
            count_as_lost(clues, *executor);
}

static bool could_explain(const ag_clues *clues, const ag_suspect *executor, int64_t time)
{
    if (!executor->reason.ptr)
        return false;
    if (!executor->was_released)
        return executor->loss.time <= time + LATE_NEWS_MILLIS;
    bool keeps_files = ag_str_is_nocase(ag_map_value(clues->settings, "spark.shuffle.service.enabled"), "true");
    return !keeps_files && executor->loss.time <= time;
}

/* For output whose place the driver has forgotten. A loss is likelier than a release, unless many have left since. */
static ag_suspect *latest_to_go(const ag_clues *clues, int64_t time)
{
    enum { LOOK_BACK = 64 };
    size_t low = 0, high = clues->gone.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (clues->gone.items[middle]->loss.time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t back = 1; back <= AG_MIN(low, (size_t)LOOK_BACK); back++)
        if (!clues->gone.items[low - back]->was_released)
            return clues->gone.items[low - back];
    return low ? clues->gone.items[low - 1] : NULL;
}

static ag_group *blame_fetch(ag_clues *clues, const ag_error_text *error, ag_sighting *seen, ag_group *group)
{
    ag_suspect *source =
        error->executor.ptr ? ag_suspect_named(clues, error->executor, error->host) : latest_to_go(clues, seen->time);
    bool has_gone = source && could_explain(clues, source, seen->time);
    if (has_gone || error->executor.ptr)
        seen->executor = source;
    return has_gone ? ag_group_variant(clues, group, AG_ERROR_FETCH, count_as_lost(clues, source)) : group;
}

static bool names_host(ag_str line, ag_str host)
{
    const char *found = host.len ? ag_str_find(line, host) : NULL;
    return found && (found + host.len == line.ptr + line.len || !isalnum((unsigned char)found[host.len]));
}

ag_group *ag_blame(ag_clues *clues, const ag_error_text *error, ag_sighting *seen, size_t group_limit)
{
    if (error->shape == AG_SHAPE_LOSS) {
        seen->executor = ag_suspect_named(clues, error->executor, AG_NO_STR);
        if (!seen->executor->reason.ptr) /* the log lacks its removal */
            note_departure(clues, seen->executor, error->reason, seen->time);
        return count_as_lost(clues, seen->executor);
    }
    ag_group *group = ag_group_of(clues, error, group_limit);
    bool is_on_driver = clues->is_local || seen->task == AG_NONE;
    if (group->kind == AG_ERROR_HEAP_MEMORY && is_on_driver)
        return ag_group_variant(clues, group, AG_ERROR_DRIVER_MEMORY, NULL);
    if (group->kind == AG_ERROR_FETCH)
        return blame_fetch(clues, error, seen, group);
    if (group->kind != AG_ERROR_NETWORK)
        return group;

    /* Cached blocks and broadcasts are fetched from executors too. */
    ag_suspect *peer = latest_to_go(clues, seen->time);
    if (!peer || peer->was_released || !names_host(error->line, peer->host) ||
        seen->time - peer->loss.time > AG_LINKED_MILLIS)
        return group;
    seen->executor = peer;
    return ag_group_variant(clues, group, AG_ERROR_NETWORK, peer->loss_group);
}

/* The memory error that came just before at least half of the group's losses, or NULL. */
static ag_group *memory_error_behind(const ag_group *group)
{
    ag_group *found = NULL;
    size_t explained = 0;
    AG_EACH (lost, group->losses) {
        const ag_suspect *executor = *lost;
        if (executor->memory_group && executor->loss.time - executor->memory_error.time <= AG_LINKED_MILLIS) {
            found = executor->memory_group;
            explained++;
        }
    }
    return 2 * explained >= group->losses.count ? found : NULL;
}

void ag_link_losses(ag_clues *clues)
{
    AG_EACH (each, clues->groups) {
        ag_group *group = *each;
        AG_SORT(group->losses, compare_loss_times);
        if (group->losses.count && (ag_kind_is(group->kind, AG_UNEXPLAINED) || group->kind == AG_ERROR_HEAP_MEMORY))
            group->cause = memory_error_behind(group);
    }
}
