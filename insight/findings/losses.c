#include "insight/findings/losses.h"

#include "insight/findings/wording.h"

enum { EXECUTORS_LINKED = 3 };

typedef struct {
    const ag_executor_life *linked[EXECUTORS_LINKED];
    size_t count;
    bool share_a_host;
} casualties;

static bool was_let_go(ag_str reason)
{
    static const char *const signs[] = {"killed by driver", "explicit termination request", "idle",
                                        "exited with code 0", "Exit status: 0."};
    for (size_t i = 0; i < AG_COUNT(signs); i++)
        if (ag_str_contains_nocase(reason, ag_str_of(signs[i])))
            return true;
    return false;
}

static void add_casualty(casualties *all, const ag_executor_life *life)
{
    all->share_a_host =
        all->count && (all->count == 1 || all->share_a_host) && ag_str_eq(life->host, all->linked[0]->host);
    if (all->count < EXECUTORS_LINKED)
        all->linked[all->count] = life;
    all->count++;
}

static void link_loss(ag_fault *fault, const ag_loss *loss, const casualties *executors)
{
    if (loss->stage)
        ag_link_stage(fault, loss->stage, loss->tasks.longest_task);
    fault->stage = loss->stage;
    for (size_t i = 0; i < AG_MIN(executors->count, (size_t)EXECUTORS_LINKED); i++)
        ag_link_executor(fault, executors->linked[i]->id);
}

static void report_memory(ag_report *report, const ag_loss *loss, const casualties *executors)
{
    ag_fault *fault = ag_report_add(report, AG_FINDING_OUT_OF_MEMORY, 0, loss->cost);
    const char *tasks = ag_count_of(fault, "attempts out of memory", (double)loss->tasks.count, "task attempt");
    const char *lost = ag_count_of(fault, "executors lost to it", (double)executors->count, "executor");
    const char *time = ag_figure_of(fault, "core time lost", loss->cost.core, AG_UNIT_MILLIS);
    if (!executors->count)
        AG_STATE(fault, "%s ran out of memory, at a loss of %s of core time.", tasks, time);
    else if (!loss->tasks.count)
        AG_STATE(fault, "%s ran out of memory, at a loss of %s of core time.", lost, time);
    else
        AG_STATE(fault, "%s and %s ran out of memory, at a loss of %s of core time.", tasks, lost, time);
    ag_str reason = executors->count ? executors->linked[0]->reason : AG_STR("");
    if (ag_str_find(reason, AG_STR("limit")) || ag_str_find(reason, AG_STR("OOMKilled")))
        AG_ADVISE(fault, "The container outgrew its limit, which memory outside the heap does: raise "
                         "spark.executor.memoryOverhead, or lower spark.executor.cores.");
    else
        AG_ADVISE(fault, "Give each task less to hold, with more partitions or a smaller "
                         "spark.sql.files.maxPartitionBytes, or raise the memory that the error names, which for the "
                         "heap is spark.executor.memory.");
    link_loss(fault, loss, executors);
}

/* Where no task did, it was the driver: collecting a result, or building a broadcast. */
static void report_driver_memory(ag_report *report)
{
    AG_EACH (query, report->outline->queries) {
        if (!query->ran_out_of_memory)
            continue;
        ag_cost cost = {ag_length(query->span), ag_curve_area(&report->outline->held, query->span)};
        ag_fault *fault = ag_report_add(report, AG_FINDING_OUT_OF_MEMORY, 0, cost);
        if (!fault)
            continue;
        AG_STATE(fault, "Query %" PRId64 " ran out of memory in the driver after %s.", query->id,
                 ag_figure_of(fault, "time lost", cost.wall, AG_UNIT_MILLIS));
        AG_ADVISE(fault, "Collect or broadcast less, for example with a lower spark.sql.autoBroadcastJoinThreshold, or "
                         "raise spark.driver.memory.");
        ag_link_query(fault, query->id);
    }
}

static void report_executors(ag_report *report, const ag_losses *losses, const casualties *executors)
{
    const ag_loss *loss = &losses->executors;
    ag_fault *fault =
        ag_report_add(report, executors->count ? AG_FINDING_LOST_EXECUTORS : AG_FINDING_WASTED_WORK, 0, loss->cost);
    if (!fault)
        return;
    const char *cause = "Shuffle output could not be fetched";
    if (executors->count) {
        const char *lost = ag_count_of(fault, "executors lost", (double)executors->count, "executor");
        cause = ag_arena_printf(fault->arena, "%s %s lost", lost, executors->count == 1 ? "was" : "were").ptr;
    }
    const char *failed = ag_count_of(fault, "attempts that failed", (double)loss->tasks.count, "task attempt");
    const char *repeats = ag_count_of(fault, "tasks run again", losses->repeats, "finished task");
    const char *time = ag_figure_of(fault, "core time lost", loss->cost.core, AG_UNIT_MILLIS);
    if (losses->repeats)
        AG_STATE(fault, "%s: %s failed and %s ran again, at a loss of %s of core time.", cause, failed, repeats, time);
    else
        AG_STATE(fault, "%s: %s failed, at a loss of %s of core time.", cause, failed, time);
    if (!executors->count)
        AG_ADVISE(fault, "Check the shuffle service and the disks of the host that the error names, and raise "
                         "spark.shuffle.io.maxRetries. With dynamic allocation, keep shuffle tracking on.");
    else if (executors->share_a_host && !ag_str_is(executors->linked[0]->host, "localhost"))
        AG_ADVISE(fault, "All were on %s: check that host, and read the end of these executors' logs.",
                  ag_quoted_name(fault, executors->linked[0]->host));
    else
        AG_ADVISE(
            fault,
            "Read the removal reason and the end of the log of executor %s. If nodes are being taken away, set "
            "spark.decommission.enabled and spark.storage.decommission.enabled, so that their output moves first.",
            ag_quoted_name(fault, executors->linked[0]->id));
    link_loss(fault, loss, executors);
    if (losses->repeated && losses->repeated != loss->stage)
        ag_link_stage(fault, losses->repeated, AG_NONE);
}

void ag_report_losses(ag_report *report, const ag_losses *losses)
{
    const ag_outline *outline = report->outline;
    int64_t end_of_work = outline->span.from;
    AG_EACH (stage, outline->stages)
        end_of_work = AG_MAX(end_of_work, stage->span.to);
    casualties out_of_memory = {0}, lost = {0};
    AG_EACH (life, outline->lives) {
        bool went_early = life->removed != AG_NONE && life->removed <= end_of_work && !was_let_go(life->reason);
        if (ag_tells_of_memory(life->reason))
            add_casualty(&out_of_memory, life);
        else if (went_early || ag_bitset_has(&losses->died_at_work, life - outline->lives.items))
            add_casualty(&lost, life);
    }

    ag_loss memory = losses->memory;
    if (out_of_memory.count && !lost.count) /* all that was lost with executors follows from this */
        memory.cost = ag_cost_sum(memory.cost, losses->executors.cost);
    else if (losses->executors.tasks.count || losses->repeats)
        report_executors(report, losses, &lost);
    if (memory.tasks.count || out_of_memory.count)
        report_memory(report, &memory, &out_of_memory);
    else
        report_driver_memory(report);
}
