#include "replay/state/live.h"

bool ag_raise_peaks(ag_live_peaks *peaks, const ag_peaks *seen)
{
    int64_t *highest = (int64_t *)&peaks->values, signs = 0;
    const int64_t *values = (const int64_t *)seen;
    /* A heap size of -1 marks metrics that were never measured, as for the tasks of a lost executor. */
    bool has_risen = seen->jvm_heap_memory >= 0 && !peaks->is_set;
    peaks->is_set |= has_risen;
    for (int i = 0; i < AG_PEAK_COUNT; i++) /* usually none rises, which this finds without a branch */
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

void ag_tally(ag_map *tally, ag_str key, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put(tally, key);
    if (!entry->number++)
        entry->text = ag_arena_str(arena, key);
}

ag_i64_map ag_tally_sorted(const ag_map *tally, ag_arena *arena)
{
    ag_i64_map sorted = {0};
    AG_MAP_EACH (entry, tally)
        AG_APPEND(arena, sorted, (ag_i64_entry){entry->text, entry->number});
    AG_SORT(sorted, ag_compare_strs);
    return sorted;
}
