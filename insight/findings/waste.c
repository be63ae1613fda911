/* Core time held and used, and the attempts that wasted it. */
#include "insight/core/walk.h"
#include "insight/findings/losses.h"
#include "insight/findings/rules.h"

typedef enum { OUT_OF_MEMORY, EXECUTOR_LOST, FAILED, KILLED, CAUSES } cause;

typedef struct {
    ag_report *report;
    double used, wasted;
    ag_losses losses;
} ledger;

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

/* What the rows of a block that have one error text share. */
typedef struct {
    ag_error_shape shape;
    ag_error_kind kind;
} verdict;

static const verdict *verdict_on(ledger *l, ag_walk *walk, size_t row, ag_arena *arena)
{
    void **note = ag_walk_note(walk, AG_TEXT_COLUMN(error), row);
    if (!*note) {
        ag_error_text error = ag_read_error(ag_walk_text(walk, AG_TEXT_COLUMN(error), row));
        *note = AG_ARENA_NEW(arena, verdict, 1);
        *(verdict *)*note = (verdict){error.shape, ag_losses_classify(&l->losses, &error)};
    }
    return *note;
}

static cause cause_of(const verdict *failure)
{
    /* A fetch failure quotes the trouble of another executor, and is only a symptom of it. */
    if (failure->shape == AG_SHAPE_FETCH)
        return EXECUTOR_LOST;
    if (ag_kind_is(failure->kind, AG_OF_MEMORY))
        return OUT_OF_MEMORY;
    return failure->shape == AG_SHAPE_LOSS ? EXECUTOR_LOST : FAILED;
}

/* Returns the core time of all the stage's attempts. */
static double read_attempts(ledger *l, const ag_stage_outline *stage, ag_attempts ended[CAUSES])
{
    const ag_outline *outline = l->report->outline;
    double used = 0;
    ag_arena verdicts = {0};
    ag_walk *walk = ag_walk_begin(outline->app, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            void **note = ag_walk_note(walk, AG_TEXT_COLUMN(executor), row);
            if (!*note)
                *note = ag_find_life(outline->lives, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
            const ag_executor_life *life = *note;
            int64_t status = AG_CELL(walk, status, row), time = ag_walk_number(walk, AG_TIME_TAKEN, row);
            double core_time = (double)time * (double)ag_task_cores(life);
            used += core_time;
            if (status != AG_TASK_FAILED && status != AG_TASK_KILLED)
                continue;
            l->wasted += core_time;
            ag_attempts attempt = {1, (double)time, time, AG_CELL(walk, id, row)};
            if (status == AG_TASK_KILLED) {
                add_attempts(&ended[KILLED], &attempt);
                continue;
            }
            const verdict *failure = verdict_on(l, walk, row, &verdicts);
            attempt.longest_error = failure->kind;
            add_attempts(&ended[cause_of(failure)], &attempt);
            if (life && failure->shape == AG_SHAPE_LOSS)
                ag_bitset_add(&l->losses.died_at_work, life - outline->lives.items);
        }
    ag_walk_end(walk);
    ag_arena_free(&verdicts);
    return used;
}

static void add_loss(const ag_outline *outline, ag_loss *sum, const ag_stage_outline *stage, const ag_attempts *lost)
{
    if (lost->count && (!sum->stage || lost->longest_time > sum->tasks.longest_time))
        sum->stage = stage;
    add_attempts(&sum->tasks, lost);
    sum->cost = ag_cost_sum(sum->cost, ag_cost_of_work(outline, stage, lost->time));
}

static void report_retries(ag_report *report, const ag_stage_outline *stage, const ag_attempts ended[CAUSES])
{
    ag_attempts all = ended[FAILED];
    if (!stage->is_cancelled) /* a cancel is no fault */
        add_attempts(&all, &ended[KILLED]);
    if (!all.count)
        return;
    ag_fault *fault =
        ag_report_stage(report, AG_FINDING_WASTED_WORK, stage, ag_cost_of_work(report->outline, stage, all.time));
    if (!fault)
        return;
    int64_t killed = all.count - ended[FAILED].count;
    const char *count = ag_count_of(fault, "attempts", (double)all.count, "task attempt");
    const char *fate = !killed ? "failed" : killed == all.count ? "were killed" : "failed or were killed";
    const char *time = ag_figure_of(fault, "their task time", all.time, AG_UNIT_MILLIS);
    const char *share =
        ag_figure_of(fault, "of the stage's", fmin(all.time / fmax((double)stage->task_time, 1), 1), AG_UNIT_SHARE);
    AG_STATE(fault, "In %s, %s that %s took %s, which is %s of its task time.", ag_stage_label(fault, stage), count,
             all.count == 1 && killed ? "was killed" : fate, time, share);
    if (ended[FAILED].count)
        AG_ADVISE(fault,
                  "Read the error of task %" PRId64 " and mend its cause. If it is transient, retry the failing call "
                  "inside the task, so that the task's other work is kept.",
                  ended[FAILED].longest_task);
    else
        AG_ADVISE(fault,
                  "Read why task %" PRId64 " was killed. If speculation killed it, raise "
                  "spark.speculation.multiplier or spark.speculation.quantile, so that fewer copies start.",
                  all.longest_task);
    ag_link_stage(fault, stage, ended[FAILED].count ? ended[FAILED].longest_task : all.longest_task);
}

/* Successes beyond the stage's partitions made output again that had been lost. */
static void add_repeats(ledger *l, const ag_stage_outline *stage, int64_t repeats, const ag_attempts ended[CAUSES])
{
    double time = (double)stage->task_time;
    for (cause c = 0; c < CAUSES; c++)
        time -= ended[c].time;
    ag_cost cost =
        ag_cost_of_work(l->report->outline, stage, fmax(time, 0) * (double)repeats / (double)stage->succeeded);
    l->losses.repeats += (double)repeats;
    l->losses.repeated = l->losses.repeated ? l->losses.repeated : stage;
    l->wasted += cost.core;
    l->losses.executors.cost = ag_cost_sum(l->losses.executors.cost, cost);
}

static int64_t whole_millis(double time)
{
    return llround(fmin(fmax(time, 0), 0x1p62));
}

void ag_find_waste(ag_report *report)
{
    const ag_outline *outline = report->outline;
    ledger l = {report};
    ag_core_account *cores = &report->cores;
    cores->held = whole_millis(ag_curve_area(&outline->held, outline->span));
    int64_t partitions_left = 0;
    AG_EACH (stage, outline->stages) {
        ag_attempts ended[CAUSES] = {0};
        if (stage->unsuccessful || stage->running || !outline->are_tasks_alike)
            l.used += read_attempts(&l, stage, ended);
        else
            l.used += (double)stage->task_time * (double)outline->task_cores;
        add_loss(outline, &l.losses.memory, stage, &ended[OUT_OF_MEMORY]);
        add_loss(outline, &l.losses.executors, stage, &ended[EXECUTOR_LOST]);
        report_retries(report, stage, ended);
        if (stage == outline->stages.items || stage[-1].id != stage->id)
            partitions_left = AG_MAX(stage->tasks, 0);
        if (stage->succeeded > partitions_left)
            add_repeats(&l, stage, stage->succeeded - partitions_left, ended);
        partitions_left = AG_MAX(partitions_left - stage->succeeded, 0);
    }
    cores->used = whole_millis(l.used);
    AG_RECONCILE_CORES(outline->lives, cores->held, cores->used);
    cores->idle = cores->held - cores->used;
    cores->wasted = AG_MIN(whole_millis(l.wasted), cores->used);
    ag_report_losses(report, &l.losses);
    ag_losses_free(&l.losses);
}
