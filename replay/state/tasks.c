/* What a task's events add to the counters of its stage, jobs and executor. */
#include "replay/state/end_reason.h"
#include "replay/state/live.h"

void ag_on_task_start(ag_state *state, const ag_task_start *event)
{
    const ag_task_info *info = &event->info;
    ag_row_open(state, event);
    ag_live_stage *stage = ag_stage_find(state, event->stage, event->attempt);
    if (stage) {
        stage->record.active_tasks++;
        stage->record.last_task_time = AG_MAX(stage->record.last_task_time, info->launch_time);
        stage->record.first_launch_time = AG_MIN(ag_or(stage->record.first_launch_time, INT64_MAX), info->launch_time);
        ag_stage_executor_for(stage, info->executor)->active_tasks++;
        AG_EACH (job, stage->jobs)
            (*job)->record.active_tasks++;
        if (info->speculative) {
            stage->has_speculation = true;
            stage->speculation.tasks++;
            stage->speculation.active_tasks++;
        }
    }
    ag_live_executor *executor = ag_map_get(&state->executors, info->executor);
    if (executor) {
        executor->record.active_tasks++;
        executor->record.total_tasks++;
    }
}

typedef struct {
    bool completed, failed, killed;
    bool stopped; /* false for Resubmitted, which is news of a task that had ended before */
    int64_t duration;
    ag_str error;
} ending;

#define COUNT_ENDING(counters, end)                     \
    do {                                                \
        (counters).active_tasks -= (end)->stopped;      \
        (counters).completed_tasks += (end)->completed; \
        (counters).failed_tasks += (end)->failed;       \
        (counters).killed_tasks += (end)->killed;       \
    } while (0)

static void count_in_stage_executor(ag_live_stage_executor *on_executor, const ag_task_end *event, const ending *end,
                                    const ag_task_metrics *growth)
{
    ag_stage_executor *totals = &on_executor->now.totals;
    totals->task_time += end->duration;
    totals->succeeded_tasks += end->completed;
    totals->failed_tasks += end->failed;
    totals->killed_tasks += end->killed;
    ag_stage_executor_add(on_executor, growth);
    ag_update_peaks(&on_executor->now.peaks, &event->peaks);
    on_executor->active_tasks -= end->stopped;
    if (!on_executor->active_tasks)
        ag_stage_executor_copy(on_executor);
}

static void count_in_stage(ag_state *state, ag_live_stage *stage, const ag_task_end *event, const ending *end,
                           const ag_task_metrics *growth)
{
    ag_stage *record = &stage->record;
    COUNT_ENDING(*record, end);
    record->resubmitted_tasks += !end->stopped;
    record->last_task_time = AG_MAX(record->last_task_time, event->info.finish_time);
    record->task_time += end->stopped ? end->duration : 0;
    ag_add_metrics(&record->sums, growth, 1);
    ag_update_peaks(&stage->peaks, &event->peaks);
    if (end->completed)
        record->completed_indices += ag_bitset_add(&stage->completed_indices, event->info.index);
    if (end->killed)
        ag_count_key(&stage->kill_reasons, end->error, &stage->arena);
    count_in_stage_executor(ag_stage_executor_for(stage, event->info.executor), event, end, growth);
    if (event->info.speculative) {
        stage->has_speculation = true;
        COUNT_ENDING(stage->speculation, end);
    }

    bool is_drained =
        !record->active_tasks && (record->status == AG_STAGE_COMPLETE || record->status == AG_STAGE_FAILED);
    AG_EACH (listed, stage->jobs) {
        ag_live_job *job = *listed;
        COUNT_ENDING(job->record, end);
        job->record.resubmitted_tasks += !end->stopped;
        if (end->completed)
            job->record.completed_indices +=
                ag_bitset_add(&job->completed_indices, ag_pair(event->stage, event->info.index));
        if (end->killed)
            ag_count_key(&job->kill_reasons, end->error, &job->arena);
        if (is_drained)
            ag_job_write(state, job);
    }
    if (is_drained)
        ag_stage_retire(state, stage);
}

static void count_in_executor(ag_live_executor *executor, const ag_task_end *event, const ending *end)
{
    ag_executor *record = &executor->record;
    record->active_tasks -= end->stopped;
    record->completed_tasks += end->completed;
    record->failed_tasks += end->failed;
    record->total_duration += end->duration;
    ag_update_peaks(&executor->peaks, &event->peaks);
    if (!end->stopped)
        return;
    record->total_gc_time += event->metrics.gc_time;
    record->total_input_bytes += event->metrics.input.bytes;
    record->total_shuffle_read += event->metrics.read.local_bytes + event->metrics.read.remote_bytes;
    record->total_shuffle_write += event->metrics.write.bytes;
}

void ag_on_task_end(ag_state *state, const ag_task_end *event)
{
    const ag_task_info *info = &event->info;
    ending end = {
        .error = ag_end_reason_text(&event->reason, state->scratch),
        .killed = ag_str_is(event->reason.name, "TaskKilled") || ag_str_is(event->reason.name, "TaskCommitDenied"),
        .stopped = !ag_str_is(event->reason.name, "Resubmitted"),
        .duration = info->finish_time ? info->finish_time - info->launch_time : 0,
    };
    end.completed = !end.error.ptr;
    end.failed = !end.completed && !end.killed;

    ag_task_metrics growth;
    if (!ag_row_close(state, event, end.error, &growth)) {
        growth = (ag_task_metrics){0};
        state->counts.ends_without_start += end.stopped;
    }
    state->counts.resubmissions += !end.stopped;
    ag_live_stage *stage = ag_stage_find(state, event->stage, event->attempt);
    if (stage)
        count_in_stage(state, stage, event, &end, &growth);
    ag_live_executor *executor = ag_map_get(&state->executors, info->executor);
    if (executor)
        count_in_executor(executor, event, &end);
    ag_sql_take_updates(state, event->stage, event->attempt, info);
}

static ag_task_metrics metrics_from(ag_accumulable_list updates)
{
    ag_task_metrics metrics = {0};
    const ag_field *fields = ag_metric_names_type.fields();
    AG_EACH (update, updates)
        for (size_t i = 0; ag_str_starts(update->name, AG_OWN_ACCUMULATOR) && i < ag_metric_names_type.count; i++)
            if (ag_str_eq(ag_str_from(update->name, strlen(AG_OWN_ACCUMULATOR)), ag_field_name(&fields[i])))
                ag_str_to_i64(update->update, (int64_t *)((char *)&metrics + fields[i].offset));
    return metrics;
}

void ag_on_task_progress(ag_state *state, const ag_task_progress *progress, ag_str executor)
{
    ag_task_metrics metrics = metrics_from(progress->updates), growth;
    ag_live_stage *stage = ag_stage_find(state, progress->stage, progress->attempt);
    if (ag_row_update(state, progress->task, &metrics, &growth) && stage) {
        ag_add_metrics(&stage->record.sums, &growth, 1);
        ag_stage_executor_add(ag_stage_executor_for(stage, executor), &growth);
    }
    ag_task_info running = {progress->task, ag_row_index(state, progress->task)};
    AG_EACH (update, progress->updates)
        ag_accumulables_add(&running.accumulables, update, state->scratch);
    if (running.index != AG_NONE)
        ag_sql_take_updates(state, progress->stage, progress->attempt, &running);
}
