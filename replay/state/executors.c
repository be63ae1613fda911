#include <inttypes.h>

#include "replay/state/live.h"

/* An executor that was given up for lost may register its block manager again. Spark then forgets all that it was. */
static void keep_earlier(const ag_state *state, ag_str id)
{
    ag_executor earlier;
    if (ag_writer_read(state->writer, AG_EXECUTORS, AG_TEXT_KEY(id), &earlier, state->scratch) && earlier.total_cores)
        ag_write(state->writer, AG_OVERWRITTEN_EXECUTORS, AG_TEXT_KEY(id), &earlier);
}

static ag_live_executor *executor_for(ag_state *state, ag_str id, int64_t time)
{
    ag_map_entry *entry = ag_map_put(&state->executors, id);
    if (!entry->value) {
        keep_earlier(state, id);
        ag_live_executor *executor = entry->value = AG_NEW(ag_live_executor);
        entry->text = ag_arena_str(&executor->arena, id);
        executor->record = (ag_executor){entry->text, .is_active = true, .add_time = time, .remove_time = AG_NONE};
    }
    return entry->value;
}

static void free_executor(ag_live_executor *executor)
{
    if (!executor)
        return;
    ag_map_free(&executor->excluded_stages);
    ag_arena_free(&executor->arena);
    free(executor);
}

static void write_executor(const ag_state *state, ag_live_executor *executor)
{
    ag_executor record = executor->record;
    record.host_port = ag_str_or(record.host_port, executor->host);
    record.memory = executor->has_memory ? &executor->memory : NULL;
    record.peaks = executor->peaks.is_set ? &executor->peaks.values : NULL;
    AG_MAP_EACH (stage, &executor->excluded_stages)
        AG_APPEND(state->scratch, record.excluded_in_stages, stage->id);
    AG_SORT(record.excluded_in_stages, ag_compare_i64s);
    ag_write(state->writer, AG_EXECUTORS, AG_TEXT_KEY(record.id), &record);
}

static void take_logs(ag_live_executor *executor, ag_text_map logs, ag_text_map attributes)
{
    ag_value_own(&ag_text_map_type, &logs, &executor->arena);
    ag_value_own(&ag_text_map_type, &attributes, &executor->arena);
    executor->record.logs = logs;
    executor->record.attributes = attributes;
}

void ag_on_executor_added(ag_state *state, const ag_executor_added *event)
{
    const ag_executor_info *info = &event->info;
    ag_live_executor *executor = executor_for(state, event->id, event->time);
    const ag_map_entry *profile = ag_map_find_id(&state->task_cpus, info->profile_id);
    int64_t task_cpus = profile ? profile->number : state->default_task_cpus;
    executor->host = ag_arena_str(&executor->arena, info->host);
    executor->record.total_cores = info->cores;
    executor->record.max_tasks = AG_MIN(AG_MAX(info->cores, 0), INT32_MAX) * AG_CPU_PARTS / task_cpus;
    executor->record.resource_profile_id = info->profile_id;
    executor->record.resources = info->resources;
    ag_value_own(&ag_resource_map_type, &executor->record.resources, &executor->arena);
    take_logs(executor, info->logs, info->attributes);
}

void ag_on_block_manager_added(ag_state *state, const ag_block_manager_added *event)
{
    const ag_block_manager *manager = &event->manager;
    ag_live_executor *executor = executor_for(state, manager->executor, ag_or(event->time, -1));
    executor->record.host_port =
        ag_arena_printf(&executor->arena, "%.*s:%" PRId64, AG_FMT(manager->host), manager->port);
    executor->record.max_memory = event->max_memory;
    if (event->max_on_heap != AG_NONE) {
        executor->has_memory = event->max_on_heap >= 0;
        executor->memory =
            (ag_memory_metrics){.total_on_heap = event->max_on_heap, .total_off_heap = event->max_off_heap};
    }
}

void ag_on_driver_logs(ag_state *state, const ag_app_start *event)
{
    ag_live_executor *driver = ag_map_get(&state->executors, AG_STR("driver"));
    if (driver && event->driver_logs.items)
        take_logs(driver, event->driver_logs, event->driver_attributes);
}

void ag_on_executor_removed(ag_state *state, const ag_executor_removed *event)
{
    ag_live_executor *executor = ag_map_remove(&state->executors, ag_map_find(&state->executors, event->id));
    if (!executor)
        return;
    executor->record.is_active = false;
    executor->record.remove_time = event->time;
    executor->record.remove_reason = ag_arena_str(&executor->arena, event->reason);
    write_executor(state, executor);
    ag_storage_drop_executor(state, event->id);
    /* A stage that it worked for may yet report its peaks. */
    if (ag_stages_earliest_submission(state, event->time) < event->time) {
        state->earliest_removal =
            state->dead_executors.count ? AG_MIN(state->earliest_removal, event->time) : event->time;
        free_executor(ag_map_remove(&state->dead_executors, ag_map_find(&state->dead_executors, event->id)));
        ag_map_put(&state->dead_executors, executor->record.id)->value = executor;
    } else
        free_executor(executor);
}

void ag_executors_forget_dead(ag_state *state)
{
    if (!state->dead_executors.count)
        return;
    int64_t earliest = ag_stages_earliest_submission(state, state->earliest_removal);
    if (earliest < state->earliest_removal)
        return;
    ag_str_list gone = {0};
    state->earliest_removal = INT64_MAX;
    AG_MAP_EACH (entry, &state->dead_executors) {
        int64_t removal = ((const ag_live_executor *)entry->value)->record.remove_time;
        if (removal <= earliest)
            AG_APPEND(state->scratch, gone, entry->text);
        else
            state->earliest_removal = AG_MIN(state->earliest_removal, removal);
    }
    AG_EACH (id, gone)
        free_executor(ag_map_remove(&state->dead_executors, ag_map_find(&state->dead_executors, *id)));
}

void ag_on_metrics_update(ag_state *state, const ag_metrics_update *event)
{
    AG_EACH (progress, event->tasks)
        ag_on_task_progress(state, progress, event->executor);
    ag_live_executor *executor = ag_map_get(&state->executors, event->executor);
    AG_EACH (seen, event->stages) {
        if (executor)
            ag_update_peaks(&executor->peaks, &seen->peaks);
        ag_stage_update_peaks(state, seen, event->executor);
    }
}

void ag_on_stage_peaks(ag_state *state, const ag_stage_peaks *event)
{
    if (!event->executor.ptr)
        return;
    ag_live_executor *executor = ag_map_get(&state->executors, event->executor);
    if (executor)
        ag_update_peaks(&executor->peaks, &event->peaks);
    else if ((executor = ag_map_get(&state->dead_executors, event->executor)) &&
             ag_update_peaks(&executor->peaks, &event->peaks))
        write_executor(state, executor);
    ag_stage_update_peaks(state, event, event->executor);
}

void ag_on_process_added(ag_state *state, const ag_process_added *event)
{
    ag_process earlier,
        process = {event->id, event->info.host_port, true, event->info.cores, event->time, event->info.logs};
    if (ag_writer_read(state->writer, AG_PROCESSES, AG_TEXT_KEY(event->id), &earlier, state->scratch))
        process.add_time = earlier.add_time;
    ag_write(state->writer, AG_PROCESSES, AG_TEXT_KEY(event->id), &process);
}

void ag_executors_flush(const ag_state *state)
{
    AG_MAP_EACH (entry, &state->executors)
        write_executor(state, entry->value);
}

void ag_executors_free(ag_state *state)
{
    ag_map *maps[] = {&state->executors, &state->dead_executors};
    for (size_t i = 0; i < AG_COUNT(maps); i++) {
        AG_MAP_EACH (entry, maps[i])
            free_executor(entry->value);
        ag_map_free(maps[i]);
    }
}
