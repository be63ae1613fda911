/* A task's own row: open from its start to its end, and then handed to its stage attempt's task writer. */
#include "errors/digest.h"
#include "replay/state/live.h"
#include "store/task_writer.h"

typedef struct {
    int64_t stage, attempt;
    int64_t open_rows;
    ag_task_writer *writer;
} group;

typedef struct {
    group *group;
    ag_task_row row;
    char texts[];
} open_row;

static ag_task_status status_of(const ag_task_info *info)
{
    if (!info->finish_time)
        return info->fetch_start ? AG_TASK_GET_RESULT : AG_TASK_RUNNING;
    return info->failed ? AG_TASK_FAILED : info->killed ? AG_TASK_KILLED : AG_TASK_SUCCESS;
}

/* Leaves the metrics and the error as they are. */
static void describe(ag_task_row *row, const ag_task_info *info, ag_arena *arena)
{
    row->id = info->id;
    row->index = info->index;
    row->attempt = ag_or(info->attempt, 1);
    row->partition = ag_or(info->partition, -1);
    row->launch_time = info->launch_time;
    row->fetch_start = info->fetch_start;
    row->duration = info->finish_time ? info->finish_time - info->launch_time : 0;
    row->status = status_of(info);
    row->speculative = info->speculative;
    row->executor = info->executor;
    row->host = info->host;
    row->locality = info->locality;
    row->accumulators = AG_NO_STR;
    if (info->accumulables.shown.count) {
        ag_buf encoded = {0};
        ag_value_encode(&ag_accumulator_list_type, &info->accumulables.shown, &encoded);
        row->accumulators = ag_arena_str(arena, ag_buf_str(&encoded));
        ag_buf_free(&encoded);
    }
}

static void free_group(group *rows)
{
    ag_task_writer_free(rows->writer);
    free(rows);
}

void ag_rows_retire(ag_state *state, int64_t stage, int64_t attempt)
{
    ag_map_entry *entry = ag_map_find_id(&state->task_groups, ag_pair(stage, attempt));
    const group *rows = entry ? entry->value : NULL;
    if (!rows || rows->open_rows)
        return;
    ag_task_writer_flush(rows->writer);
    ag_bitset_add(&state->retired_groups, ag_pair(attempt, stage));
    free_group(ag_map_remove(&state->task_groups, entry));
}

/* Tasks that outlive their stage leave groups behind. Waiting for several keeps their blocks from being tiny. */
static void retire_orphans(ag_state *state)
{
    enum { SLACK = 32 };
    if (state->task_groups.count < 2 * state->groups_kept + SLACK)
        return;
    AG_VEC(group) orphans = {0};
    AG_MAP_EACH (entry, &state->task_groups) {
        const group *rows = entry->value;
        if (!ag_stage_find(state, rows->stage, rows->attempt))
            AG_PUSH(orphans, *rows);
    }
    AG_EACH (orphan, orphans)
        ag_rows_retire(state, orphan->stage, orphan->attempt);
    free(orphans.items);
    state->groups_kept = state->task_groups.count;
}

static group *group_in(ag_map *groups, const ag_state *state, int64_t stage, int64_t attempt)
{
    ag_map_entry *entry = ag_map_put_id(groups, ag_pair(stage, attempt));
    if (!entry->value) {
        entry->value = AG_NEW(group);
        bool may_have_blocks =
            groups != &state->task_groups || ag_bitset_has(&state->retired_groups, ag_pair(attempt, stage));
        *(group *)entry->value =
            (group){stage, attempt, 0, ag_task_writer_new(state->writer, stage, attempt, may_have_blocks)};
    }
    return entry->value;
}

static void discard(open_row *open)
{
    if (open)
        open->group->open_rows--;
    free(open);
}

void ag_row_open(ag_state *state, const ag_task_start *event)
{
    retire_orphans(state);
    ag_task_row row = {0};
    describe(&row, &event->info, state->scratch);
    ag_str *texts[] = {&row.executor, &row.host, &row.locality, &row.accumulators};
    open_row *open =
        ag_realloc(NULL, sizeof *open + row.executor.len + row.host.len + row.locality.len + row.accumulators.len);
    char *free_room = open->texts;
    for (size_t i = 0; i < AG_COUNT(texts); free_room += texts[i++]->len)
        if (texts[i]->ptr)
            texts[i]->ptr = memcpy(free_room, texts[i]->ptr, texts[i]->len);
    open->row = row;
    open->group = group_in(&state->task_groups, state, event->stage, event->attempt);
    open->group->open_rows++;

    ag_map_entry *entry = ag_map_put_id(&state->open_tasks, row.id);
    discard(entry->value);
    entry->value = open;
}

static void take_metrics(ag_task_row *row, const ag_task_metrics *metrics, ag_task_metrics *growth)
{
    *growth = *metrics;
    if (row->has_metrics)
        ag_add_metrics(growth, &row->metrics, -1);
    row->metrics = *metrics;
    row->has_metrics = true;
}

bool ag_row_update(ag_state *state, int64_t task, const ag_task_metrics *metrics, ag_task_metrics *growth)
{
    open_row *open = ag_map_get_id(&state->open_tasks, task);
    if (open)
        take_metrics(&open->row, metrics, growth);
    return open;
}

int64_t ag_row_index(const ag_state *state, int64_t task)
{
    const open_row *open = ag_map_get_id(&state->open_tasks, task);
    return open ? open->row.index : AG_NONE;
}

static void add_row(group *rows, ag_task_row *row, ag_task_adder *successes)
{
    if (row->status == AG_TASK_SUCCESS)
        ag_adder_add_row(successes, row, AG_MAX(row->duration, 0));
    if (row->status == AG_TASK_FAILED) {
        ag_error_text error = ag_read_error(row->error);
        error.task = row->id;
        row->digest = ag_digest_error(&error);
    }
    if ((row->status == AG_TASK_FAILED || row->status == AG_TASK_KILLED) && ag_is_superseded(row->error))
        row->digest.kind = AG_ERROR_NOT_NEEDED;
    ag_task_writer_add(rows->writer, row);
}

bool ag_row_close(ag_state *state, const ag_task_end *event, ag_str error, ag_task_metrics *growth)
{
    open_row *open = ag_map_remove(&state->open_tasks, ag_map_find_id(&state->open_tasks, event->info.id));
    if (!open)
        return false;
    describe(&open->row, &event->info, state->scratch);
    take_metrics(&open->row, &event->metrics, growth);
    open->row.error = error;
    add_row(open->group, &open->row, &state->successes);
    discard(open);
    return true;
}

static void flush_groups(const ag_map *groups)
{
    AG_MAP_EACH (entry, groups)
        ag_task_writer_flush(((const group *)entry->value)->writer);
}

static void free_groups(ag_map *groups)
{
    AG_MAP_EACH (entry, groups)
        free_group(entry->value);
    ag_map_free(groups);
}

void ag_rows_flush(const ag_state *state)
{
    flush_groups(&state->task_groups);
    /* Open rows go through writers of their own, whose blocks follow those just written. */
    ag_map unfinished = {0};
    ag_task_adder successes = {0}; /* A start event can show its task's end, if Spark logged it late. */
    AG_MAP_EACH (entry, &state->open_tasks) {
        open_row open = *(const open_row *)entry->value;
        add_row(group_in(&unfinished, state, open.group->stage, open.group->attempt), &open.row, &successes);
    }
    ag_write(state->writer, AG_SUCCESS_SUMS, AG_KEY(0), &state->successes.sums);
    ag_write(state->writer, AG_SUCCESS_SUMS, AG_KEY(1), &successes.sums);
    ag_adder_free(&successes);
    flush_groups(&unfinished);
    free_groups(&unfinished);
}

void ag_rows_free(ag_state *state)
{
    AG_MAP_EACH (entry, &state->open_tasks)
        free(entry->value);
    ag_map_free(&state->open_tasks);
    free_groups(&state->task_groups);
    ag_map_free(&state->retired_groups);
    ag_adder_free(&state->successes);
}
