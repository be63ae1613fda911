/* Finds stages that waited for a task that never ended. If only its end event was dropped, the stage did not wait. */
#include "insight/core/walk.h"
#include "insight/findings/rules.h"
#include "insight/findings/task_sample.h"
#include "store/task_measure.h"

/* When a stage is cancelled, the ends of its killed tasks are logged at about the same time, in either order. */
enum { CANCEL_MILLIS = 1000 };

typedef struct {
    int64_t count;
    int64_t task, launch;             /* This is the first of them to be launched. */
    const ag_executor_info *executor; /* It ran there, if the log has that executor. */
    int64_t others_end, slowest_success;
} unfinished_tasks;

static unfinished_tasks find_unfinished(const ag_run_stats *stats, const ag_stage_stats *stage)
{
    unfinished_tasks found = {.others_end = stage->first_launch};
    ag_walk *walk = ag_walk_begin(stats->app, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            int64_t status = AG_CELL(walk, status, row), end = ag_walk_number(walk, AG_END_TIME, row);
            if (status == AG_TASK_SUCCESS)
                found.slowest_success = AG_MAX(found.slowest_success, ag_walk_number(walk, AG_TIME_TAKEN, row));
            bool was_stopped = status == AG_TASK_KILLED && stage->is_stopped && end >= stage->span.to - CANCEL_MILLIS;
            if (ag_task_is_finished(status) && !was_stopped) {
                found.others_end = AG_MAX(found.others_end, end);
                continue;
            }
            const ag_executor_info *executor =
                ag_executor_by_id(stats->executors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
            if (executor && ag_or(executor->removed, INT64_MAX) < stage->span.to - CANCEL_MILLIS)
                continue;
            if (!found.count++ || AG_CELL(walk, launch_time, row) < found.launch) {
                found.task = AG_CELL(walk, id, row);
                found.launch = AG_CELL(walk, launch_time, row);
                found.executor = executor;
            }
        }
    ag_walk_end(walk);
    return found;
}

/* `median` is NULL if no task succeeded. */
static void describe(ag_draft *draft, const ag_stage_stats *stage, const unfinished_tasks *hung,
                     const ag_sampled_task *median, bool may_be_running)
{
    const char *time =
        ag_add_figure(draft, "unfinished after", ag_length((ag_range){hung->launch, stage->span.to}), AG_UNIT_MILLIS);
    const char *contrast = "; no task of the stage succeeded, so it may also have been slow";
    if (median)
        contrast = ag_arena_printf(draft->arena, ", against a median of %s",
                                   ag_add_figure(draft, "median task", (double)median->time, AG_UNIT_MILLIS))
                       .ptr;
    const char *count = ag_add_count(draft, "unfinished tasks", (double)hung->count, "task");
    const char *others = hung->count > 1 ? ag_arena_printf(draft->arena, ", the first of %s,", count).ptr : "";
    AG_DESCRIBE(draft, "In %s, task %" PRId64 "%s hung: it %s not ended after %s%s.", ag_stage_label(draft, stage),
                hung->task, others, may_be_running ? "has" : "had", time, contrast);
    AG_ADVISE(
        draft,
        "%s a thread dump of its executor while it hangs, to see what it waits for: often a remote call without a "
        "timeout, a lock, or a loop on one record.%s",
        may_be_running ? "Take" : "Next time, take",
        may_be_running ? " If the driver has died, the log looks the same." : "");
    ag_link_stage(draft, stage, hung->task);
    if (hung->executor)
        ag_link_executor(draft, hung->executor->id);
}

static void check_stage(ag_report *report, const ag_stage_stats *stage)
{
    const ag_run_stats *stats = report->stats;
    bool may_be_running = stage->is_active && ag_store_meta_of(stats->app->reader->store)->summary.end_time == AG_NONE;
    unfinished_tasks hung = find_unfinished(stats, stage);
    double wait = ag_length((ag_range){AG_MAX(hung.launch, hung.others_end), stage->span.to});
    if (!hung.count || wait < (may_be_running ? ag_threshold.hung_time_running : ag_threshold.hung_time))
        return;
    ag_sampled_task median;
    bool has_median = ag_median_task(stats, stage, &median);
    if (has_median ? wait < fmax(ag_threshold.hung_task * (double)median.time, (double)hung.slowest_success)
                   : may_be_running || wait < ag_threshold.hung_time_alone)
        return;
    ag_bitset_add(&report->hung, stage - stats->stages.items);
    ag_cost cost = ag_cost_of_delay(stats, stage, wait, AG_NO_SLOW_TASKS);
    cost.core = fmax(cost.core, wait * (double)hung.count * stats->task_cores);
    ag_draft *draft = ag_report_stage(report, AG_FINDING_HUNG_TASK, stage, cost);
    if (draft)
        describe(draft, stage, &hung, has_median ? &median : NULL, may_be_running);
}

void ag_find_hung_tasks(ag_report *report)
{
    AG_EACH (stage, report->stats->stages)
        if ((stage->is_active || stage->is_stopped) && (stage->running || stage->unsuccessful) &&
            ag_length(ag_working_span(stage)) >= ag_threshold.hung_time)
            check_stage(report, stage);
}
