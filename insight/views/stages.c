#include "insight/views/stages.h"

#include "base/map.h"
#include "insight/core/attempts.h"
#include "insight/core/call_site.h"
#include "insight/core/items.h"
#include "insight/core/rdd_graph.h"
#include "insight/core/task_totals.h"
#include "store/executor_logs.h"

/* An executor may have been excluded from a stage without running any of its tasks. */
static void add_executor_summaries(ag_executor_work_list *executors, ag_stage_executor_map summaries, ag_arena *arena)
{
    size_t sorted = executors->count;
    AG_EACH (summary, summaries) {
        ag_executor_work *executor =
            sorted ? bsearch(&summary->key, executors->items, sorted, sizeof *executor, ag_compare_executor_ids) : NULL;
        if (executor) {
            executor->peaks = summary->value.peaks;
            executor->is_excluded = summary->value.is_excluded;
        } else if (summary->value.is_excluded)
            AG_APPEND(arena, *executors, (ag_executor_work){summary->key, .is_excluded = true});
    }
    AG_SORT(*executors, ag_compare_executor_ids);
}

ag_stage_profile ag_profile_stage(const ag_app_reader *app, const ag_stage *stage)
{
    ag_reader *reader = app->reader;
    ag_key key = AG_KEY(stage->id, stage->attempt);
    ag_task_totals totals = ag_sum_tasks(app, key);
    ag_stage_details details;
    if (!ag_read(reader, AG_STAGE_DETAILS, key, &details))
        details = (ag_stage_details){0};
    add_executor_summaries(&totals.executors, details.executors, reader->arena);
    AG_EACH (executor, totals.executors)
        executor->logs = ag_executor_logs(reader, executor->id);
    ag_stage_profile profile = {
        .attempt_ids = ag_attempt_ids(reader, stage->id),
        .failure_reason = stage->failure_reason,
        .call_site = stage->details,
        .user_call_site = ag_stage_call_site(reader, stage),
        .resource_profile_id = stage->resource_profile_id,
        .accumulators = stage->accumulators,
        .kill_reasons = stage->kill_reasons,
        .speculation = details.speculation,
        .localities = totals.localities,
        .time = totals.time,
        .errors = totals.errors,
        .executors = totals.executors,
        .graph = ag_read_stage_graph(app, stage),
    };
    ag_stage_items.summarise(app, stage, SIZE_MAX, &profile.summary);
    profile.summary.work = totals.work;
    profile.summary.work.tasks.resubmitted = stage->resubmitted_tasks;
    return profile;
}

ag_job_stage_list ag_job_graph(const ag_app_reader *app, const ag_job *job)
{
    ag_job_stage_list stages = {0};
    ag_stage_list attempts = ag_job_attempts(app, job);
    AG_EACH (stage, attempts)
        if (stage + 1 == attempts.items + attempts.count || stage[1].id != stage->id)
            AG_APPEND(
                app->reader->arena, stages,
                (ag_job_stage){stage->id, stage->attempt, stage->status, stage->name, ag_read_stage_graph(app, stage)});
    return stages;
}

typedef struct {
    ag_arena *arena;
    ag_map indexes; /* This maps a pool's name to its index plus one. */
    ag_scheduler_pool_list pools;
} pool_totals;

static void add_to_pool(const ag_item_record *record, const ag_item *item, void *context)
{
    pool_totals *all = context;
    if (!ag_stage_has_run(&record->stage))
        return;
    ag_map_entry *entry = ag_map_put(&all->indexes, record->stage.pool);
    if (!entry->number) {
        entry->text = ag_arena_str(all->arena, entry->text);
        AG_APPEND(all->arena, all->pools,
                  (ag_scheduler_pool){entry->text, ag_zero_counts(&ag_stage_status_type, all->arena)});
        entry->number = (int64_t)all->pools.count;
    }
    ag_scheduler_pool *pool = &all->pools.items[entry->number - 1];
    pool->stages.items[item->status].value++;
    ag_add_work(&pool->work, &item->work);
}

ag_scheduler_pool_list ag_list_pools(const ag_app_reader *app)
{
    pool_totals all = {app->reader->arena};
    ag_items_visit(app, &ag_stage_items, AG_MASKED_TEXTS, add_to_pool, &all);
    ag_map_free(&all.indexes);
    AG_SORT(all.pools, ag_compare_strs);
    return all.pools;
}
