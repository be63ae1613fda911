#include "replay/state/live.h"
#include "schemas/graph.h"

static ag_stage_slot *slot_for(ag_state *state, int64_t id)
{
    ag_map_entry *entry = ag_map_put_id(&state->stage_slots, id);
    return entry->value ? entry->value : (entry->value = AG_NEW(ag_stage_slot));
}

static void free_slot(ag_stage_slot *slot)
{
    free(slot->attempts.items);
    free(slot->jobs.items);
    free(slot);
}

static void drop_slot_if_empty(ag_state *state, int64_t id)
{
    ag_map_entry *entry = ag_map_find_id(&state->stage_slots, id);
    const ag_stage_slot *slot = entry ? entry->value : NULL;
    if (slot && !slot->attempts.count && !slot->jobs.count)
        free_slot(ag_map_remove(&state->stage_slots, entry));
}

static ag_str encode_graph(const ag_stage_info *info, ag_arena *arena)
{
    ag_stored_graph graph = {info->parent_ids, {ag_alloc(info->rdds.count * sizeof(ag_stored_rdd))}};
    AG_EACH (rdd, info->rdds) {
        bool repeats = graph.rdds.count && ag_str_eq(rdd->call_site, rdd[-1].call_site);
        graph.rdds.items[graph.rdds.count++] =
            (ag_stored_rdd){rdd->id,         rdd->name,
                            rdd->scope,      repeats ? AG_NO_STR : ag_str_or(rdd->call_site, AG_STR("")),
                            rdd->parent_ids, rdd->level.memory || rdd->level.disk,
                            rdd->is_barrier, ag_str_is(rdd->determinism, "INDETERMINATE")};
    }
    ag_buf bytes = {0};
    ag_buf_reserve(&bytes, 1000);
    ag_value_encode(&ag_stored_graph_type, &graph, &bytes);
    ag_str encoded = ag_arena_str(arena, ag_buf_str(&bytes));
    ag_buf_free(&bytes);
    free(graph.rdds.items);
    return encoded;
}

static void take_info(ag_live_stage *stage, const ag_stage_info *info)
{
    ag_arena *arena = &stage->info_arena;
    ag_stage *record = &stage->record;
    ag_arena_reset(arena);
    record->tasks = info->tasks;
    record->submission_time = info->submission_time;
    record->completion_time = info->completion_time;
    record->details = ag_arena_str(arena, info->details);
    record->name = ag_arena_str(arena, info->name);
    record->failure_reason = ag_arena_str(arena, info->failure_reason);
    record->resource_profile_id = info->profile_id;
    record->is_push_enabled = info->is_push_enabled;
    record->mergers = info->mergers;
    record->rdd_ids = (ag_i64_list){0};
    AG_EACH (rdd, info->rdds)
        AG_APPEND(arena, record->rdd_ids, rdd->id);
    if (!record->graph.ptr && info->rdds.count) /* Every later event repeats it. */
        record->graph = encode_graph(info, &stage->arena);
    record->accumulators = info->accumulables.shown;
    ag_value_own(&ag_accumulator_list_type, &record->accumulators, arena);
    AG_SORT(record->accumulators, ag_compare_i64s);
}

static ag_live_stage *stage_for(const ag_state *state, ag_stage_slot *slot, const ag_stage_info *info)
{
    ag_live_stage *stage = ag_stage_find(state, info->id, info->attempt);
    if (!stage) {
        stage = AG_NEW(ag_live_stage);
        stage->record = (ag_stage){AG_STAGE_PENDING, info->id, info->attempt, .first_launch_time = AG_NONE,
                                   .pool = AG_STR("default")};
        AG_PUSH(slot->attempts, stage);
    }
    take_info(stage, info);
    return stage;
}

static void count_towards(ag_live_stage *stage, ag_live_job *job)
{
    AG_PUSH(stage->jobs, job);
    job->refcount++;
}

static void release_jobs(ag_live_stage *stage)
{
    AG_EACH (job, stage->jobs)
        ag_job_release(*job);
    stage->jobs.count = 0;
}

static void free_stage(ag_live_stage *stage)
{
    release_jobs(stage);
    free(stage->jobs.items);
    ag_map_free(&stage->executors);
    ag_map_free(&stage->completed_indices);
    ag_map_free(&stage->kill_reasons);
    ag_arena_free(&stage->info_arena);
    ag_arena_free(&stage->arena);
    free(stage);
}

/* A later job may list an attempt that was written before, which Spark then forgets; the earlier jobs still ran it. */
static void keep_earlier(const ag_state *state, ag_stage *record)
{
    ag_stage earlier;
    ag_key key = AG_KEY(record->id, record->attempt);
    if (!ag_bitset_has(&state->written_stages, ag_pair(record->attempt, record->id)) ||
        !ag_writer_read(state->writer, AG_STAGES, key, &earlier, state->scratch))
        return;
    AG_EACH (job, earlier.job_ids)
        AG_APPEND(state->scratch, record->job_ids, *job);
    record->hides_run = !ag_stage_has_run(record) && (ag_stage_has_run(&earlier) || earlier.hides_run);
    if (record->hides_run && ag_stage_has_run(&earlier))
        ag_write(state->writer, AG_OVERWRITTEN_STAGES, key, &earlier);
}

/* Thousands of jobs may list one shuffle, and each writes its stage again. So the list in the record stays short. */
static void move_out_jobs(const ag_state *state, ag_stage *record)
{
    enum { MAX_JOBS = 16 };
    ag_i64_list *jobs = &record->job_ids;
    if (!record->hides_run || jobs->count <= MAX_JOBS)
        return;
    for (size_t i = MAX_JOBS - 1; i + 1 < jobs->count; i++)
        ag_write(state->writer, AG_MORE_STAGE_JOBS, AG_KEY(record->id, jobs->items[i]), &jobs->items[i]);
    jobs->items[MAX_JOBS - 1] = jobs->items[jobs->count - 1];
    jobs->count = MAX_JOBS;
}

static void write_stage(const ag_state *state, ag_live_stage *stage, bool is_final)
{
    ag_key key = AG_KEY(stage->record.id, stage->record.attempt);
    ag_stage record = stage->record;
    record.shuffle_read_bytes = record.sums.read.local_bytes + record.sums.read.remote_bytes;
    record.kill_reasons = ag_sorted_counts(&stage->kill_reasons, state->scratch);
    record.peaks = stage->peaks.is_set ? &stage->peaks.values : NULL;
    record.origin = stage->jobs.count ? stage->jobs.items[0]->record.origin : AG_NO_ORIGIN;
    keep_earlier(state, &record);
    AG_EACH (job, stage->jobs)
        AG_APPEND(state->scratch, record.job_ids, (*job)->record.id);
    move_out_jobs(state, &record);
    ag_write(state->writer, AG_STAGES, key, &record);

    ag_stage_details details = {.speculation = stage->has_speculation ? &stage->speculation : NULL};
    AG_MAP_EACH (entry, &stage->executors) {
        ag_live_stage_executor *live = entry->value;
        if (!(is_final ? live->is_counted : live->is_copied))
            continue;
        ag_executor_totals *on_executor = is_final ? &live->now : &live->copied;
        ag_stage_executor totals = on_executor->totals;
        totals.peaks = on_executor->peaks.is_set ? &on_executor->peaks.values : NULL;
        AG_APPEND(state->scratch, details.executors, (ag_stage_executor_entry){entry->text, totals});
    }
    AG_SORT(details.executors, ag_compare_strs);
    if (details.executors.count || details.speculation)
        ag_write(state->writer, AG_STAGE_DETAILS, key, &details);
}

void ag_stage_retire(ag_state *state, ag_live_stage *stage)
{
    int64_t id = stage->record.id, attempt = stage->record.attempt;
    write_stage(state, stage, false);
    state->counts.unended +=
        stage->record.status == AG_STAGE_ACTIVE ||
        (stage->record.status == AG_STAGE_COMPLETE && stage->record.completed_indices < stage->record.tasks);
    ag_bitset_add(&state->written_stages, ag_pair(attempt, id));
    ag_stage_slot *slot = slot_for(state, id);
    AG_EACH (other, slot->attempts)
        if (*other == stage)
            *other = slot->attempts.items[--slot->attempts.count];
    free_stage(stage);
    drop_slot_if_empty(state, id);
    ag_rows_retire(state, id, attempt);
}

void ag_stage_list_in_job(ag_state *state, const ag_stage_info *info, ag_live_job *job)
{
    ag_stage_slot *slot = slot_for(state, info->id);
    count_towards(stage_for(state, slot, info), job);
    if (!slot->jobs.count || slot->jobs.items[slot->jobs.count - 1] != job)
        AG_PUSH(slot->jobs, job);
}

static void count_as_skipped(ag_live_job *job, const ag_stage *stage)
{
    job->record.skipped_stages += ag_bitset_add(&job->skipped_stages, stage->id);
    job->record.skipped_tasks += stage->tasks;
}

void ag_stage_unlist_job(ag_state *state, int64_t id, ag_live_job *job)
{
    ag_stage_slot *slot = ag_map_get_id(&state->stage_slots, id);
    size_t place = 0;
    while (slot && place < slot->jobs.count && slot->jobs.items[place] != job)
        place++;
    if (!slot || place == slot->jobs.count) /* The job lists this id twice. */
        return;
    /* The job is still in the slot, which keeps the slot alive while attempts retire. */
    for (size_t i = slot->attempts.count; i > 0; i--) {
        ag_live_stage *stage = slot->attempts.items[i - 1];
        if (stage->record.status == AG_STAGE_PENDING && job->record.status != AG_JOB_RUNNING) {
            stage->record.status = AG_STAGE_SKIPPED;
            count_as_skipped(job, &stage->record);
            ag_stage_retire(state, stage);
        }
    }
    slot->jobs.items[place] = slot->jobs.items[--slot->jobs.count];
    drop_slot_if_empty(state, id);
}

void ag_on_stage_submitted(ag_state *state, const ag_stage_event *event)
{
    ag_stage_slot *slot = slot_for(state, event->info.id);
    ag_live_stage *stage = stage_for(state, slot, &event->info);
    stage->record.status = AG_STAGE_ACTIVE;
    stage->record.pool = ag_str_or(ag_arena_str(&stage->arena, event->properties.pool), AG_STR("default"));
    stage->record.description = ag_arena_str(&stage->arena, event->properties.description);
    release_jobs(stage);
    AG_EACH (job, slot->jobs) {
        count_towards(stage, *job);
        (*job)->record.completed_stages -= ag_bitset_remove(&(*job)->completed_stages, event->info.id);
        (*job)->record.active_stages++;
    }
    AG_EACH (rdd, event->info.rdds)
        ag_storage_track(state, rdd);
    ag_sql_begin_attempt(state, event->info.id, event->info.attempt);
}

static void end_exclusions(ag_state *state, const ag_live_stage *stage)
{
    AG_MAP_EACH (entry, &stage->executors) {
        bool is_excluded = ((const ag_live_stage_executor *)entry->value)->now.totals.is_excluded;
        ag_live_executor *executor = is_excluded ? ag_map_get(&state->executors, entry->text) : NULL;
        if (executor)
            ag_map_remove(&executor->excluded_stages, ag_map_find_id(&executor->excluded_stages, stage->record.id));
    }
}

void ag_on_stage_completed(ag_state *state, const ag_stage_event *event)
{
    const ag_stage_info *info = &event->info;
    ag_live_stage *stage = ag_stage_find(state, info->id, info->attempt);
    if (stage) {
        ag_stage *record = &stage->record;
        take_info(stage, info);
        AG_MAP_EACH (entry, &stage->executors)
            ag_stage_executor_copy(entry->value);
        record->status = info->failure_reason.ptr           ? AG_STAGE_FAILED
                         : info->submission_time != AG_NONE ? AG_STAGE_COMPLETE
                                                            : AG_STAGE_SKIPPED;
        AG_EACH (listed, stage->jobs) {
            ag_live_job *job = *listed;
            if (record->status == AG_STAGE_COMPLETE)
                job->record.completed_stages += ag_bitset_add(&job->completed_stages, info->id);
            else if (record->status == AG_STAGE_SKIPPED)
                count_as_skipped(job, record);
            else
                job->record.failed_stages++;
            job->record.active_stages--;
        }
        end_exclusions(state, stage);
        if (!record->active_tasks)
            ag_stage_retire(state, stage);
    }
}

ag_live_stage_executor *ag_stage_executor_for(ag_live_stage *stage, ag_str executor)
{
    ag_map_entry *entry = ag_map_put(&stage->executors, executor);
    if (!entry->value) {
        entry->text = ag_arena_str(&stage->arena, executor);
        entry->value = AG_ARENA_NEW(&stage->arena, ag_live_stage_executor, 1);
    }
    return entry->value;
}

void ag_stage_executor_add(ag_live_stage_executor *on_executor, const ag_task_metrics *metrics)
{
    ag_stage_executor *totals = &on_executor->now.totals;
    totals->input_bytes += metrics->input.bytes;
    totals->input_records += metrics->input.records;
    totals->output_bytes += metrics->output.bytes;
    totals->output_records += metrics->output.records;
    totals->shuffle_read += metrics->read.local_bytes + metrics->read.remote_bytes;
    totals->shuffle_read_records += metrics->read.records;
    totals->shuffle_write += metrics->write.bytes;
    totals->shuffle_write_records += metrics->write.records;
    totals->memory_bytes_spilled += metrics->memory_spilled;
    totals->disk_bytes_spilled += metrics->disk_spilled;
    on_executor->is_counted = true;
}

void ag_stage_executor_copy(ag_live_stage_executor *on_executor)
{
    on_executor->copied = on_executor->now;
    on_executor->is_copied = on_executor->is_counted;
}

void ag_stage_update_peaks(ag_state *state, const ag_stage_peaks *seen, ag_str executor)
{
    ag_live_stage *stage = ag_stage_find(state, seen->stage, seen->attempt);
    if (!stage)
        return;
    ag_update_peaks(&stage->peaks, &seen->peaks);
    ag_live_stage_executor *on_executor = ag_stage_executor_for(stage, executor);
    on_executor->is_counted = true;
    if (ag_update_peaks(&on_executor->now.peaks, &seen->peaks))
        ag_stage_executor_copy(on_executor);
}

int64_t ag_stages_earliest_submission(const ag_state *state, int64_t early_enough)
{
    int64_t earliest = INT64_MAX;
    AG_MAP_EACH (entry, &state->stage_slots) {
        AG_EACH (stage, ((const ag_stage_slot *)entry->value)->attempts)
            earliest = AG_MIN(earliest, ag_or((*stage)->record.submission_time, 0));
        if (earliest < early_enough)
            break;
    }
    return earliest;
}

void ag_stages_flush(const ag_state *state)
{
    AG_MAP_EACH (entry, &state->stage_slots)
        AG_EACH (stage, ((const ag_stage_slot *)entry->value)->attempts)
            write_stage(state, *stage, true);
}

void ag_stages_free(ag_state *state)
{
    AG_MAP_EACH (entry, &state->stage_slots) {
        ag_stage_slot *slot = entry->value;
        AG_EACH (stage, slot->attempts)
            free_stage(*stage);
        free_slot(slot);
    }
    ag_map_free(&state->stage_slots);
    ag_map_free(&state->written_stages);
}
