#include "insight/findings/losses.h"

enum { EXECUTORS_LINKED = 3 };

typedef struct {
    const ag_executor_info *linked[EXECUTORS_LINKED];
    size_t count;
    bool share_a_host;
    ag_error_kind kind; /* The first executor was lost for this reason. */
} lost_executors;

void ag_losses_free(ag_losses *losses)
{
    ag_map_free(&losses->lost_with_tasks);
}

static void add_lost_executor(lost_executors *all, const ag_executor_info *executor, ag_error_kind kind)
{
    all->kind = all->count ? all->kind : kind;
    all->share_a_host =
        all->count && (all->count == 1 || all->share_a_host) && ag_str_eq(executor->host, all->linked[0]->host);
    if (all->count < EXECUTORS_LINKED)
        all->linked[all->count] = executor;
    all->count++;
}

static void link_loss(ag_draft *draft, const ag_loss *loss, const lost_executors *executors)
{
    if (loss->stage)
        ag_link_stage(draft, loss->stage, loss->tasks.longest_task);
    draft->stage = loss->stage;
    for (size_t i = 0; i < AG_MIN(executors->count, (size_t)EXECUTORS_LINKED); i++)
        ag_link_executor(draft, executors->linked[i]->id);
}

static void report_memory(ag_report *report, const ag_loss *loss, const lost_executors *executors)
{
    ag_draft *draft = ag_report_add(report, AG_FINDING_OUT_OF_MEMORY, 0, loss->cost);
    const char *tasks = ag_add_count(draft, "attempts out of memory", (double)loss->tasks.count, "task attempt");
    const char *lost = ag_add_count(draft, "executors lost to it", (double)executors->count, "executor");
    const char *time = ag_add_figure(draft, "core time lost", loss->cost.core, AG_UNIT_MILLIS);
    const char *failed = !executors->count    ? tasks
                         : !loss->tasks.count ? lost
                                              : ag_arena_printf(draft->arena, "%s and %s", tasks, lost).ptr;
    const ag_kind_facts *facts = &ag_error_kinds[loss->tasks.count ? loss->tasks.longest_error : executors->kind];
    AG_DESCRIBE(draft, "%s: %s failed, at a loss of %s of core time.", facts->title, failed, time);
    AG_ADVISE(draft, "%s", facts->next_step);
    link_loss(draft, loss, executors);
}

static bool ran_out_of_memory(ag_reader *reader, int64_t query)
{
    ag_arena arena = {0};
    ag_execution execution;
    bool did = false;
    if (ag_read_into(reader, AG_EXECUTIONS, AG_KEY(query), &execution, &arena) && execution.error.len) {
        ag_error_text error = ag_read_error(execution.error);
        did = ag_kind_is(ag_kind_of(&error), AG_OF_MEMORY);
    }
    ag_arena_free(&arena);
    return did;
}

/* If a query ran out of memory and no task did, the driver did, in collecting a result or building a broadcast. */
static void report_driver_memory(ag_report *report)
{
    AG_EACH (query, report->stats->queries) {
        if (!query->has_failed || !ran_out_of_memory(report->stats->app->reader, query->id))
            continue;
        ag_cost cost = {ag_length(query->span), ag_curve_area(&report->stats->held, query->span)};
        ag_draft *draft = ag_report_add(report, AG_FINDING_OUT_OF_MEMORY, 0, cost);
        if (!draft)
            continue;
        AG_DESCRIBE(draft, "Query %" PRId64 " ran out of memory in the driver after %s.", query->id,
                    ag_add_figure(draft, "time lost", cost.wall, AG_UNIT_MILLIS));
        AG_ADVISE(draft, "%s", ag_error_kinds[AG_ERROR_DRIVER_MEMORY].next_step);
        ag_link_query(draft, query->id);
    }
}

static const char *cause_of_loss(ag_draft *draft, const ag_loss *loss, const lost_executors *executors)
{
    if (!executors->count)
        return loss->tasks.count ? "Shuffle output could not be fetched" : "Work was done twice";
    const char *lost = ag_add_count(draft, "executors lost", (double)executors->count, "executor");
    return ag_arena_printf(draft->arena, "%s %s lost", lost, executors->count == 1 ? "was" : "were").ptr;
}

static const char *step_after_loss(const ag_loss *loss, const lost_executors *executors)
{
    if (executors->count || loss->tasks.count)
        return ag_error_kinds[executors->count ? executors->kind : AG_ERROR_FETCH].next_step;
    return "If executors were released with their shuffle output, set spark.shuffle.service.enabled or "
           "spark.dynamicAllocation.shuffleTracking.enabled. If speculative copies finished too, raise "
           "spark.speculation.multiplier.";
}

static void report_executors(ag_report *report, const ag_losses *losses, const lost_executors *executors)
{
    const ag_loss *loss = &losses->executors;
    ag_draft *draft =
        ag_report_add(report, executors->count ? AG_FINDING_LOST_EXECUTORS : AG_FINDING_WASTED_WORK, 0, loss->cost);
    if (!draft)
        return;
    const char *cause = cause_of_loss(draft, loss, executors);
    const char *failed = ag_add_count(draft, "attempts that failed", (double)loss->tasks.count, "task attempt");
    const char *repeats = ag_add_count(draft, "tasks run again", losses->repeats, "finished task");
    const char *time = ag_add_figure(draft, "core time lost", loss->cost.core, AG_UNIT_MILLIS);
    if (!loss->tasks.count)
        AG_DESCRIBE(draft, "%s: %s ran again, at a loss of %s of core time.", cause, repeats, time);
    else if (losses->repeats)
        AG_DESCRIBE(draft, "%s: %s failed and %s ran again, at a loss of %s of core time.", cause, failed, repeats,
                    time);
    else
        AG_DESCRIBE(draft, "%s: %s failed, at a loss of %s of core time.", cause, failed, time);
    const char *step = step_after_loss(loss, executors);
    if (executors->share_a_host)
        AG_ADVISE(draft, "All were on %s. %s", ag_short_name(draft, executors->linked[0]->host), step);
    else
        AG_ADVISE(draft, "%s", step);
    link_loss(draft, loss, executors);
    if (losses->repeated && losses->repeated != loss->stage)
        ag_link_stage(draft, losses->repeated, AG_NONE);
}

void ag_report_losses(ag_report *report, ag_losses *losses)
{
    const ag_run_stats *stats = report->stats;
    int64_t end_of_work = stats->span.from;
    AG_EACH (stage, stats->stages)
        end_of_work = AG_MAX(end_of_work, stage->span.to);
    lost_executors out_of_memory = {0}, lost = {0};
    AG_EACH (executor, stats->executors) {
        if (executor->removed == AG_NONE && !ag_bitset_has(&losses->lost_with_tasks, executor - stats->executors.items))
            continue;
        ag_error_kind kind = executor->loss_kind;
        if (ag_kind_is(kind, AG_OF_MEMORY))
            add_lost_executor(&out_of_memory, executor, kind);
        else if (ag_bitset_has(&losses->lost_with_tasks, executor - stats->executors.items) ||
                 (kind != AG_ERROR_RELEASED && executor->removed <= end_of_work))
            add_lost_executor(&lost, executor, kind);
    }

    ag_loss memory = losses->memory;
    if (out_of_memory.count && !lost.count) /* Lack of memory then explains every lost executor. */
        memory.cost = ag_cost_sum(memory.cost, losses->executors.cost);
    else if (losses->executors.tasks.count || losses->repeats)
        report_executors(report, losses, &lost);
    if (memory.tasks.count || out_of_memory.count)
        report_memory(report, &memory, &out_of_memory);
    else
        report_driver_memory(report);
}
