/* Helpers that several kinds of live record need. They call nothing else in this folder. */
#include "replay/state/live.h"

bool ag_update_peaks(ag_live_peaks *peaks, const ag_peaks *seen)
{
    int64_t *highest = (int64_t *)&peaks->values, signs = 0;
    const int64_t *values = (const int64_t *)seen;
    /* A heap size of -1 marks metrics that were never measured, as for the tasks of a lost executor. */
    bool has_risen = seen->jvm_heap_memory >= 0 && !peaks->is_set;
    peaks->is_set |= has_risen;
    for (int i = 0; i < AG_PEAK_COUNT; i++) /* Usually none rises, which this finds without a branch. */
        signs |= highest[i] - values[i];
    for (int i = 0; signs < 0 && i < AG_PEAK_COUNT; i++) {
        has_risen |= values[i] > highest[i];
        highest[i] = AG_MAX(highest[i], values[i]);
    }
    return has_risen;
}

void ag_add_metrics(ag_task_metrics *restrict sums, const ag_task_metrics *restrict metrics, int64_t sign)
{
    for (int i = 0; i < AG_TASK_METRIC_COUNT; i++)
        ((int64_t *)sums)[i] += sign < 0 ? -((const int64_t *)metrics)[i] : ((const int64_t *)metrics)[i];
}

void ag_count_key(ag_map *counts, ag_str key, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put(counts, key);
    if (!entry->number++)
        entry->text = ag_arena_str(arena, key);
}

ag_i64_map ag_sorted_counts(const ag_map *counts, ag_arena *arena)
{
    ag_i64_map sorted = {0};
    AG_MAP_EACH (entry, counts)
        AG_APPEND(arena, sorted, (ag_i64_entry){entry->text, entry->number});
    AG_SORT(sorted, ag_compare_strs);
    return sorted;
}

void ag_job_release(ag_live_job *job)
{
    if (--job->refcount)
        return;
    ag_map_free(&job->completed_stages);
    ag_map_free(&job->skipped_stages);
    ag_map_free(&job->completed_indices);
    ag_map_free(&job->kill_reasons);
    ag_arena_free(&job->arena);
    free(job);
}

void ag_job_write(const ag_state *state, const ag_live_job *job)
{
    ag_job record = job->record;
    record.kill_reasons = ag_sorted_counts(&job->kill_reasons, state->scratch);
    ag_write(state->writer, AG_JOBS, AG_KEY(record.id), &record);
}

ag_live_stage *ag_stage_find(const ag_state *state, int64_t id, int64_t attempt)
{
    const ag_stage_slot *slot = ag_map_get_id(&state->stage_slots, id);
    for (size_t i = slot ? slot->attempts.count : 0; i > 0; i--)
        if (slot->attempts.items[i - 1]->record.attempt == attempt)
            return slot->attempts.items[i - 1];
    return NULL;
}

/* The store's index of names serves requests. A replay keeps the hashes in memory as well, because it looks one up for
 * nearly every event, and a seek in a store that is being written visits each of its files. */
static int64_t key_of(ag_subject subject, ag_str name, ag_str scope)
{
    return (int64_t)ag_stable_hash(scope, ag_stable_hash(name, subject));
}

void ag_name_add(ag_state *state, ag_subject subject, ag_str name, ag_str scope, int64_t number)
{
    ag_map_put_id(&state->names, key_of(subject, name, scope))->number = number;
    ag_name_write(state->writer, subject, name, number);
}

int64_t ag_name_find(const ag_state *state, ag_subject subject, ag_str name, ag_str scope)
{
    const ag_map_entry *entry = name.ptr ? ag_map_find_id(&state->names, key_of(subject, name, scope)) : NULL;
    return entry ? entry->number : AG_NONE;
}
