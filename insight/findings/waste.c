/* Sums the core time held and used, and finds the attempts that wasted it. */
#include "insight/core/walk.h"
#include "insight/findings/losses.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"

typedef enum { OUT_OF_MEMORY, EXECUTOR_LOST, FAILED, KILLED, CAUSES } cause;

typedef struct {
    ag_report *report;
    double used, wasted;
    ag_losses losses;
} waste;

static void add_attempts(ag_attempts *sum, const ag_attempts *more)
{
    if (more->count && (!sum->count || more->longest_time > sum->longest_time)) {
        sum->longest_time = more->longest_time;
        sum->longest_task = more->longest_task;
        sum->longest_error = more->longest_error;
    }
    sum->count += more->count;
    sum->time += more->time;
}

static cause cause_of(const ag_error_digest *failure)
{
    /* A fetch failure quotes the trouble of another executor, and is only a symptom of it. */
    if (failure->shape == AG_SHAPE_FETCH)
        return EXECUTOR_LOST;
    if (ag_kind_is((ag_error_kind)failure->kind, AG_OF_MEMORY))
        return OUT_OF_MEMORY;
    return failure->shape == AG_SHAPE_LOSS ? EXECUTOR_LOST : FAILED;
}

/* Returns the core time of all the stage's attempts. */
static double read_attempts(waste *all, const ag_stage_stats *stage, ag_attempts ended[CAUSES])
{
    const ag_run_stats *stats = all->report->stats;
    double used = 0;
    ag_walk *walk = ag_walk_begin(stats->app, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            void **cached = ag_walk_cache(walk, AG_TEXT_COLUMN(executor), row);
            if (!*cached)
                *cached =
                    (void *)ag_executor_by_id(stats->executors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
            const ag_executor_info *executor = *cached;
            int64_t status = AG_CELL(walk, status, row), time = ag_walk_number(walk, AG_TIME_TAKEN, row);
            double core_time = (double)time * ag_task_cores(executor);
            used += core_time;
            if (status != AG_TASK_FAILED && status != AG_TASK_KILLED)
                continue;
            all->wasted += core_time;
            ag_error_digest failure = ag_walk_digest(walk, row);
            ag_attempts attempt = {1, (double)time, time, AG_CELL(walk, id, row), (ag_error_kind)failure.kind};
            if (status == AG_TASK_KILLED) {
                add_attempts(&ended[KILLED], &attempt);
                continue;
            }
            add_attempts(&ended[failure.kind == AG_ERROR_NOT_NEEDED ? KILLED : cause_of(&failure)], &attempt);
            if (executor && failure.shape == AG_SHAPE_LOSS)
                ag_bitset_add(&all->losses.lost_with_tasks, executor - stats->executors.items);
        }
    ag_walk_end(walk);
    return used;
}

static void add_loss(const ag_run_stats *stats, ag_loss *sum, const ag_stage_stats *stage, const ag_attempts *lost)
{
    if (lost->count && (!sum->stage || lost->longest_time > sum->tasks.longest_time))
        sum->stage = stage;
    add_attempts(&sum->tasks, lost);
    sum->cost = ag_cost_sum(sum->cost, ag_cost_of_work(stats, stage, lost->time));
}

static void report_retries(ag_report *report, const ag_stage_stats *stage, const ag_attempts ended[CAUSES])
{
    ag_attempts all = ended[FAILED];
    if (!stage->is_cancelled) /* A cancel was wanted, so it wasted nothing. */
        add_attempts(&all, &ended[KILLED]);
    if (!all.count)
        return;
    ag_draft *draft =
        ag_report_stage(report, AG_FINDING_WASTED_WORK, stage, ag_cost_of_work(report->stats, stage, all.time));
    if (!draft)
        return;
    int64_t killed = all.count - ended[FAILED].count;
    const char *count = ag_add_count(draft, "attempts", (double)all.count, "task attempt");
    const char *fate = !killed ? "failed" : killed == all.count ? "were killed" : "failed or were killed";
    const char *time = ag_add_figure(draft, "their task time", all.time, AG_UNIT_MILLIS);
    const char *share =
        ag_add_figure(draft, "of the stage's", fmin(all.time / fmax((double)stage->task_time, 1), 1), AG_UNIT_SHARE);
    AG_DESCRIBE(draft, "In %s, %s that %s took %s, which is %s of its task time.", ag_stage_label(draft, stage), count,
                all.count == 1 && killed ? "was killed" : fate, time, share);
    if (ended[FAILED].count)
        AG_ADVISE(draft,
                  "Read the error of task %" PRId64 " and mend its cause. If it is transient, retry the failing call "
                  "inside the task, so that the task's other work is kept.",
                  ended[FAILED].longest_task);
    else if (all.longest_error == AG_ERROR_NOT_NEEDED && ag_setting_is(draft->stats, "spark.speculation", "true"))
        AG_ADVISE(draft,
                  "Task %" PRId64 " lost a race with another attempt. If speculative copies seldom win, raise "
                  "spark.speculation.multiplier or spark.speculation.quantile, so that fewer start.",
                  all.longest_task);
    else
        AG_ADVISE(draft, "Read why task %" PRId64 " was killed.", all.longest_task);
    ag_link_stage(draft, stage, ended[FAILED].count ? ended[FAILED].longest_task : all.longest_task);
}

/* Successes beyond the stage's partitions made output again that had been lost. */
static void add_repeats(waste *all, const ag_stage_stats *stage, int64_t repeats, const ag_attempts ended[CAUSES])
{
    double time = (double)stage->task_time;
    for (cause c = 0; c < CAUSES; c++)
        time -= ended[c].time;
    ag_cost cost =
        ag_cost_of_work(all->report->stats, stage, fmax(time, 0) * (double)repeats / (double)stage->succeeded);
    all->losses.repeats += (double)repeats;
    all->losses.repeated = all->losses.repeated ? all->losses.repeated : stage;
    all->wasted += cost.core;
    all->losses.executors.cost = ag_cost_sum(all->losses.executors.cost, cost);
}

static int64_t whole_millis(double time)
{
    return llround(fmin(fmax(time, 0), 0x1p62));
}

void ag_find_waste(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    waste all = {report};
    ag_core_account *cores = &report->cores;
    cores->held = whole_millis(ag_curve_area(&stats->held, stats->span));
    int64_t partitions_left = 0;
    AG_EACH (stage, stats->stages) {
        ag_attempts ended[CAUSES] = {0};
        if (stage->unsuccessful || stage->running || !stats->has_uniform_task_cores)
            all.used += read_attempts(&all, stage, ended);
        else
            all.used += (double)stage->task_time * stats->task_cores;
        add_loss(stats, &all.losses.memory, stage, &ended[OUT_OF_MEMORY]);
        add_loss(stats, &all.losses.executors, stage, &ended[EXECUTOR_LOST]);
        report_retries(report, stage, ended);
        if (stage == stats->stages.items || stage[-1].id != stage->id)
            partitions_left = AG_MAX(stage->tasks, 0);
        if (stage->succeeded > partitions_left)
            add_repeats(&all, stage, stage->succeeded - partitions_left, ended);
        partitions_left = AG_MAX(partitions_left - stage->succeeded, 0);
    }
    cores->used = whole_millis(all.used);
    AG_RECONCILE_CORES(stats->executors, cores->held, cores->used);
    cores->idle = cores->held - cores->used;
    cores->wasted = AG_MIN(whole_millis(all.wasted), cores->used);
    ag_report_losses(report, &all.losses);
    ag_losses_free(&all.losses);
}
