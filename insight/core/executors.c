#include "insight/core/executors.h"

#include "base/map.h"
#include "errors/classify.h"
#include "insight/core/ends.h"
#include "store/memo.h"

static ag_str host_of(ag_str host_port)
{
    const char *colon = host_port.len ? memrchr(host_port.ptr, ':', host_port.len) : NULL;
    return colon ? ag_str_head(host_port, (size_t)(colon - host_port.ptr)) : host_port;
}

void ag_undo_return(ag_reader *reader, ag_executor *executor)
{
    ag_executor earlier;
    if (!executor->total_cores && ag_read(reader, AG_OVERWRITTEN_EXECUTORS, AG_TEXT_KEY(executor->id), &earlier))
        *executor = earlier;
}

static int64_t gpus_of(const ag_executor *executor)
{
    AG_EACH (resource, executor->resources)
        if (ag_str_is(resource->key, "gpu"))
            return (int64_t)resource->value.addresses.count;
    return 0;
}

/* A task takes whole cores, unless no whole number explains how many tasks fit. */
static double task_cores_of(const ag_executor *executor)
{
    if (executor->max_tasks <= 0 || executor->total_cores <= 0)
        return 1;
    int64_t whole = executor->total_cores / executor->max_tasks;
    if (whole && executor->total_cores / whole == executor->max_tasks)
        return (double)whole;
    return (double)executor->total_cores / (double)executor->max_tasks;
}

static ag_memory_peaks peaks_of(const ag_peaks *peaks)
{
    if (!peaks)
        return (ag_memory_peaks){0};
    int64_t resident = peaks->jvm_resident_memory + peaks->python_resident_memory + peaks->other_resident_memory;
    return (ag_memory_peaks){AG_MAX(peaks->jvm_heap_memory, 0), AG_MAX(peaks->off_heap_unified_memory, 0),
                             AG_MAX(resident, 0)};
}

typedef struct {
    ag_executor_info *items;
    size_t count;
} executor_list;

/* Thousands of executors may leave with the same words, so each reason is classified once. */
static void classify_reasons(executor_list executors, int64_t end)
{
    ag_map by_reason = {0};
    AG_EACH (executor, executors) {
        ag_map_entry *entry = ag_map_put(&by_reason, ag_str_or(executor->reason, AG_STR("")));
        if (!entry->value) {
            ag_error_text reason = ag_read_loss(executor->reason);
            executor->loss_kind = ag_kind_of(&reason);
            entry->value = executor;
        }
        executor->loss_kind = ((const ag_executor_info *)entry->value)->loss_kind;
        executor->was_lost =
            executor->removed != AG_NONE && executor->removed <= end && executor->loss_kind != AG_ERROR_RELEASED;
    }
    ag_map_free(&by_reason);
}

/* A log may lack the arrival of an executor that ran tasks. It is taken to be like one of the default profile. */
static void fill_in_cores(executor_list executors, ag_i64_list unannounced)
{
    const ag_executor_info *like = NULL;
    AG_EACH (executor, executors)
        if (executor->cores > 0 && !executor->profile && !ag_is_driver(executor->id))
            like = executor;
    if (!like)
        return;
    AG_EACH (index, unannounced) {
        executors.items[*index].cores = like->cores;
        executors.items[*index].task_cores = like->task_cores;
    }
}

static const void *make_table(ag_reader *reader)
{
    ag_arena *arena = reader->arena;
    executor_list executors = {0};
    ag_i64_list unannounced = {0};
    bool have_cores = false;
    ag_scan *scan = ag_scan_begin(reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING);
    for (ag_executor one; ag_scan_next(scan, &one);) {
        if (ag_str_is(one.id, "fallback")) /* This stands for remote shuffle storage. */
            continue;
        ag_undo_return(reader, &one);
        if (!one.total_cores && one.total_tasks && !ag_is_driver(one.id))
            AG_APPEND(arena, unannounced, (int64_t)executors.count);
        ag_str address = ag_arena_str(arena, one.host_port);
        AG_APPEND(arena, executors,
                  (ag_executor_info){ag_arena_str(arena, one.id), host_of(address),
                                     ag_arena_str(arena, one.remove_reason), one.add_time, one.remove_time,
                                     one.total_cores, task_cores_of(&one), address, one.resource_profile_id,
                                     gpus_of(&one), peaks_of(one.peaks)});
        have_cores |= one.total_cores > 0;
    }
    ag_scan_end(scan);
    fill_in_cores(executors, unannounced);
    AG_SORT(executors, ag_compare_executor_ids);
    classify_reasons(executors, ag_or(ag_store_meta_of(reader->store)->summary.end_time, INT64_MAX));
    ag_executor_table *table = AG_ARENA_NEW(arena, ag_executor_table, 1);
    *table = (ag_executor_table){executors.items, executors.count, have_cores};
    return table;
}

ag_executor_table ag_read_executors(ag_reader *reader)
{
    const ag_executor_table *table = ag_memo(reader, make_table);
    return table ? *table : (ag_executor_table){0};
}

const ag_executor_info *ag_executor_by_id(ag_executor_table executors, ag_str id)
{
    return executors.count
               ? bsearch(&id, executors.items, executors.count, sizeof *executors.items, ag_compare_executor_ids)
               : NULL;
}

ag_range ag_application_range(const ag_app_reader *app)
{
    const ag_store_meta *meta = ag_store_meta_of(app->reader->store);
    return (ag_range){meta->start_time, AG_MAX(ag_app_end(app), meta->start_time)};
}

static int compare_events(const void *left, const void *right)
{
    const ag_executor_event *a = left, *b = right;
    int order = a->time != b->time ? AG_COMPARE(a->time, b->time) : AG_COMPARE(a->change, b->change);
    order = order ? order : ag_compare_executor_ids(&a->executor, &b->executor);
    order = order ? order : ag_str_compare(a->host, b->host);
    return order ? order : AG_COMPARE(a->stage, b->stage);
}

ag_executor_event_list ag_executor_events(const ag_app_reader *app, uint32_t changes, bool only_losses, ag_range window)
{
    ag_arena *arena = app->reader->arena;
    ag_executor_event_list events = {0};
    ag_executor_table executors = ag_read_executors(app->reader);
    AG_EACH (executor, executors) {
        if (only_losses && !executor->was_lost)
            continue;
        ag_executor_event event = {executor->added, AG_EXECUTOR_ADDED, executor->id, executor->host,
                                   AG_NO_STR,       AG_NONE,           AG_NONE,      AG_NONE};
        if (executor->added > 0) /* The oldest logs lack the time. */
            AG_APPEND(arena, events, event);
        event.time = executor->removed;
        event.change = AG_EXECUTOR_REMOVED;
        event.reason = executor->reason;
        if (executor->removed != AG_NONE)
            AG_APPEND(arena, events, event);
    }
    ag_scan *scan = ag_scan_begin(app->reader, AG_EXCLUSIONS, AG_NO_KEY, AG_ASCENDING);
    for (ag_executor_event event; ag_scan_next(scan, &event);) {
        ag_value_own(&ag_executor_event_type, &event, arena);
        AG_APPEND(arena, events, event);
    }
    ag_scan_end(scan);

    size_t kept = 0;
    AG_EACH (event, events)
        if (ag_set_allows(changes, event->change) && (!only_losses || event->change == AG_EXECUTOR_REMOVED) &&
            ag_range_overlaps(window, event->time, event->time))
            events.items[kept++] = *event;
    events.count = kept;
    AG_SORT(events, compare_events);
    return events;
}
