#include "replay/state/sql_metrics.h"

#include "base/select.h"

typedef struct ag_metric_column {
    int64_t accumulator;
    struct ag_metric_column *successor; /* It came next in the last task's list, and probably will again. */
    int64_t max, max_task;              /* the largest ever written, even if it was overwritten later */
    int64_t sum;                        /* of the successful tasks */
    ag_number_list values;
} column;

void ag_known_metrics_release(ag_known_metrics *known)
{
    if (!known || --known->refcount)
        return;
    ag_map_free(&known->kinds);
    free(known);
}

static column *column_for(ag_stage_metrics *stage, int64_t accumulator)
{
    column *found = ag_map_get_id(&stage->columns, accumulator);
    if (AG_LIKELY(found) || !ag_map_find_id(&stage->known->kinds, accumulator))
        return found;
    found = ag_map_put_id(&stage->columns, accumulator)->value = AG_ARENA_NEW(&stage->arena, column, 1);
    found->accumulator = accumulator;
    found->max = INT64_MIN;
    return found;
}

static void free_unsettled(ag_map *values)
{
    ag_map_free(values);
    free(values);
}

void ag_stage_metrics_take(ag_stage_metrics *stage, const ag_task_info *task, ag_spill *spill)
{
    bool has_succeeded = task->finish_time && !task->failed && !task->killed;
    if (has_succeeded ? !ag_bitset_add(&stage->succeeded, task->index) : ag_bitset_has(&stage->succeeded, task->index))
        return;
    ag_map *unsettled = ag_map_get_id(&stage->unsettled, task->index);
    if (!has_succeeded && !unsettled && task->accumulables.updates.count)
        unsettled = ag_map_put_id(&stage->unsettled, task->index)->value = AG_NEW(ag_map);
    stage->successes += has_succeeded;
    column **guess = &stage->first_column;
    AG_EACH (update, task->accumulables.updates) {
        column *target = *guess && (*guess)->accumulator == update->id ? *guess : column_for(stage, update->id);
        if (!target)
            continue;
        *guess = target;
        guess = &target->successor;
        if (update->value > target->max) {
            target->max = update->value;
            target->max_task = task->id;
        }
        target->sum += has_succeeded ? AG_MAX(update->value, 0) : 0;
        if (unsettled)
            ag_map_put_id(unsettled, update->id)->number = update->value;
        else if (update->value)
            ag_number_list_add(&target->values, update->value, spill);
    }
    if (!has_succeeded || !unsettled)
        return;
    AG_MAP_EACH (settled, unsettled)
        if (settled->number)
            ag_number_list_add(&column_for(stage, settled->id)->values, settled->number, spill);
    free_unsettled(ag_map_remove(&stage->unsettled, ag_map_find_id(&stage->unsettled, task->index)));
}

static void clear_attempt(ag_stage_metrics *stage, ag_spill *spill)
{
    AG_MAP_EACH (entry, &stage->columns)
        ag_number_list_free(&((column *)entry->value)->values, spill);
    AG_MAP_EACH (entry, &stage->unsettled)
        free_unsettled(entry->value);
    stage->first_column = NULL;
    ag_map_free(&stage->columns);
    ag_map_free(&stage->succeeded);
    ag_map_free(&stage->unsettled);
    ag_arena_free(&stage->arena);
    stage->successes = 0;
}

void ag_stage_metrics_retry(ag_stage_metrics *stage, int64_t attempt, ag_spill *spill)
{
    AG_MAP_EACH (entry, &stage->columns) {
        int64_t sum = ((const column *)entry->value)->sum;
        ag_map_put_id(&stage->earlier, entry->id)->number += sum;
        if (stage->successes >= stage->tasks)
            ag_map_put_id(&stage->whole, entry->id)->number = sum;
    }
    stage->earlier_successes += stage->successes;
    stage->attempt = attempt;
    clear_attempt(stage, spill);
}

void ag_stage_metrics_clear(ag_stage_metrics *stage, ag_spill *spill)
{
    clear_attempt(stage, spill);
    ag_map_free(&stage->earlier);
    ag_map_free(&stage->whole);
    stage->earlier_successes = 0;
}

typedef struct {
    const ag_stage_metrics *stage;
    const column *column;
} stage_column;

/* Everything that was reported for one accumulator. */
typedef struct {
    struct {
        stage_column *items;
        size_t count;
    } columns;
    ag_i64_list unsettled, from_driver;
} reports;

static reports *reports_for(ag_map *all, int64_t accumulator, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put_id(all, accumulator);
    return entry->value ? entry->value : (entry->value = AG_ARENA_NEW(arena, reports, 1));
}

/* `values` are those other than zero, and are used up. */
static void describe_values(ag_metric_value *result, ag_metric_kind kind, int64_t *values, size_t count, int64_t zeros)
{
    /* Sizes and times use -1 for "not set"; an average also leaves out zeros. */
    bool has_negatives = kind == AG_METRIC_SUM || (kind >= AG_METRIC_CUSTOM && kind != AG_METRIC_MINIMUM);
    if (kind == AG_METRIC_AVERAGE || (kind == AG_METRIC_MINIMUM && count))
        zeros = 0;
    size_t kept = 0, negatives = 0;
    int64_t total = 0, min = zeros ? 0 : INT64_MAX, max = zeros ? 0 : INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        int64_t value = values[i];
        if (value < 0 && !has_negatives)
            continue;
        values[kept++] = value;
        negatives += value < 0;
        total += value;
        min = AG_MIN(min, value);
        max = AG_MAX(max, value);
    }
    result->count = (int64_t)kept + zeros;
    if (!result->count)
        return;
    result->total = total;
    result->min = min;
    result->max = max;
    size_t middle = (size_t)result->count / 2;
    if (middle < negatives || middle >= negatives + (size_t)zeros)
        ag_select(values, kept, &(size_t){middle < negatives ? middle : middle - (size_t)zeros}, 1, &result->median);
}

static void add_retries(ag_metric_value *result, const stage_column *part, ag_arena *arena)
{
    const ag_stage_metrics *stage = part->stage;
    const ag_map_entry *earlier = stage->earlier.count ? ag_map_find_id(&stage->earlier, result->accumulator) : NULL;
    if (!earlier)
        return;
    if (!result->retries) {
        result->retries = AG_ARENA_NEW(arena, ag_metric_retries, 1);
        result->retries->once = result->total;
    }
    const ag_map_entry *whole = ag_map_find_id(&stage->whole, result->accumulator);
    int64_t last = part->column->sum, once = last + earlier->number, runs = stage->successes + stage->earlier_successes;
    if (whole || stage->successes >= stage->tasks) {
        once = whole ? whole->number : last;
    } else if (runs > stage->tasks) {
        once = (int64_t)((__int128)once * stage->tasks / runs);
        result->retries->is_estimate = true;
    }
    result->retries->earlier += earlier->number;
    result->retries->once += once - last;
}

static ag_metric_value aggregate(int64_t accumulator, ag_metric_kind kind, const reports *all, ag_spill *spill,
                                 ag_arena *arena)
{
    ag_metric_value result = {accumulator};
    size_t room = all->unsettled.count + all->from_driver.count, count = 0;
    int64_t slots = (int64_t)all->from_driver.count;
    const stage_column *highest = NULL;
    AG_EACH (part, all->columns) {
        room += part->column->values.count;
        slots += AG_MAX(AG_MIN(part->stage->tasks, INT32_MAX), 0);
        highest = !highest || part->column->max > highest->column->max ? part : highest;
        AG_APPEND(arena, result.stage_ids, part->stage->id);
    }
    AG_SORT(result.stage_ids, ag_compare_i64s);

    int64_t few[64], *values = room <= AG_COUNT(few) ? few : ag_realloc(NULL, room * sizeof *values);
    AG_EACH (part, all->columns)
        count += ag_number_list_read(&part->column->values, spill, values + count);
    AG_EACH (value, all->unsettled)
        values[count++] = *value;
    AG_EACH (value, all->from_driver) {
        if (*value)
            values[count++] = *value;
        highest = highest && *value > highest->column->max ? NULL : highest;
    }
    describe_values(&result, kind, values, count, AG_MAX(slots - (int64_t)count, 0));
    if (values != few)
        free(values);
    AG_EACH (part, all->columns)
        add_retries(&result, part, arena);
    if (highest) {
        result.max_place = AG_ARENA_NEW(arena, ag_max_place, 1);
        *result.max_place = (ag_max_place){highest->stage->id, highest->stage->attempt, highest->column->max_task};
    }
    return result;
}

ag_metric_value_list ag_aggregate_metrics(const ag_known_metrics *known, const ag_stage_metrics *const *stages,
                                          size_t stage_count, ag_metric_update_list from_driver, ag_spill *spill,
                                          ag_arena *arena)
{
    ag_map all = {0};
    for (size_t i = 0; i < stage_count; i++) {
        AG_MAP_EACH (entry, &stages[i]->columns) {
            reports *found = reports_for(&all, entry->id, arena);
            AG_APPEND(arena, found->columns, (stage_column){stages[i], entry->value});
        }
        AG_MAP_EACH (index, &stages[i]->unsettled)
            AG_MAP_EACH (value, (const ag_map *)index->value) {
                reports *found = reports_for(&all, value->id, arena);
                if (value->number)
                    AG_APPEND(arena, found->unsettled, value->number);
            }
    }
    AG_EACH (update, from_driver) {
        reports *found = reports_for(&all, update->id, arena);
        AG_APPEND(arena, found->from_driver, update->value);
    }

    ag_metric_value_list results = {AG_ARENA_NEW(arena, ag_metric_value, all.count), 0};
    AG_MAP_EACH (entry, &all) {
        const ag_map_entry *kind = ag_map_find_id(&known->kinds, entry->id);
        if (kind)
            results.items[results.count++] =
                aggregate(entry->id, (ag_metric_kind)kind->number, entry->value, spill, arena);
    }
    AG_SORT(results, ag_compare_i64s);
    ag_map_free(&all);
    return results;
}
