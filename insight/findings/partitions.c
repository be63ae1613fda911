/* Stages with too few tasks to fill the cores, or so many that starting them outweighs their work. */
#include "insight/findings/files.h"
#include "insight/findings/rules.h"

static const char *partition_setting(const ag_stage_outline *stage)
{
    if (stage->sql_id == AG_NONE)
        return "the number of partitions given to the operation, or spark.default.parallelism";
    return stage->is_streaming ? "spark.sql.shuffle.partitions, which takes a new checkpoint if the query has state"
                               : "spark.sql.shuffle.partitions";
}

static void advise_more_partitions(ag_fault *fault, const ag_stage_outline *stage, const char *wanted)
{
    if (stage->sql_id != AG_NONE && stage->input_bytes > stage->shuffle_bytes)
        AG_ADVISE(fault,
                  "Read the input in at least %s partitions: lower spark.sql.files.maxPartitionBytes, use a splittable "
                  "format (gzip is not), or repartition straight after reading.",
                  wanted);
    else if (stage->sql_id != AG_NONE && !stage->shuffle_bytes)
        AG_ADVISE(fault,
                  "Have the source make at least %s partitions (for JDBC, numPartitions), or repartition its rows.",
                  wanted);
    else
        AG_ADVISE(fault, "Use at least %s partitions: remove any coalesce%s, or raise %s.", wanted,
                  stage->sql_id == AG_NONE ? "" : " and any window without a partitioning", partition_setting(stage));
}

/* `busy` is the cores in use by all stages. With dynamic allocation, more tasks would have brought more cores. */
static void check_too_few(ag_report *report, const ag_stage_outline *stage, const ag_curve *busy)
{
    const ag_outline *outline = report->outline;
    ag_range span = ag_working_span(stage);
    bool can_grow = ag_setting_is(outline, "spark.dynamicAllocation.enabled", "true");
    double cores = can_grow ? outline->most_cores : ag_curve_mean(&outline->held, span);
    double own = (double)stage->task_time * (double)outline->task_cores / fmax(ag_length(span), 1);
    double slots = (cores - fmax(ag_curve_mean(busy, span) - own, 0)) / (double)outline->task_cores;
    if ((double)stage->tasks > ag_threshold.few_tasks * round(slots))
        return;
    double mean = (double)stage->run_time / (double)stage->succeeded;
    if (mean < ag_length(span) / 2) /* most of the stage's time is then that of its slowest tasks, which is skew */
        return;
    ag_cost cost = ag_cost_of_delay(outline, stage, mean * (1 - (double)stage->tasks / slots));
    ag_fault *fault = cost.wall ? ag_report_stage(report, AG_FINDING_TOO_FEW_PARTITIONS, stage, cost) : NULL;
    if (!fault)
        return;
    const char *tasks = ag_count_of(fault, "tasks", (double)stage->tasks, "task");
    const char *time = ag_figure_of(fault, "mean task", mean, AG_UNIT_MILLIS);
    const char *wanted = ag_figure_of(fault, "tasks that could run at once", round(slots), AG_UNIT_COUNT);
    AG_STATE(fault, "There was room for %s tasks at once, but %s ran as %s of %s.", wanted,
             ag_stage_label(fault, stage), tasks, time);
    advise_more_partitions(fault, stage, wanted);
}

static void check_too_many(ag_report *report, const ag_stage_outline *stage)
{
    const ag_outline *outline = report->outline;
    double tasks = (double)stage->succeeded, mean = (double)stage->run_time / tasks;
    double slots = fmax(round(ag_curve_mean(&outline->held, ag_working_span(stage)) / (double)outline->task_cores), 1);
    double wanted = fmax(2 * slots, ag_good_partitions((double)stage->input_bytes + (double)stage->shuffle_bytes));
    if (mean > ag_threshold.short_task || tasks < ag_threshold.many_waves * slots || wanted >= tasks)
        return;
    double overhead = (double)stage->task_time - (double)stage->run_time;
    ag_cost cost = ag_cost_of_work(outline, stage, overhead * (1 - wanted / tasks));
    ag_fault *fault = ag_report_stage(report, AG_FINDING_TOO_MANY_PARTITIONS, stage, cost);
    if (!fault)
        return;
    const char *count = ag_count_of(fault, "tasks", tasks, "task");
    const char *time = ag_figure_of(fault, "mean run time", mean, AG_UNIT_MILLIS);
    const char *lost = ag_figure_of(fault, "mean overhead", overhead / tasks, AG_UNIT_MILLIS);
    AG_STATE(fault, "In %s, %s ran for %s each, and took another %s each to schedule, start and finish.",
             ag_stage_label(fault, stage), count, mean < 1 ? "less than 1 ms" : time, lost);
    const char *enough = ag_figure_of(fault, "partitions that would do", wanted, AG_UNIT_COUNT);
    if (stage->sql_id != AG_NONE && !stage->shuffle_bytes)
        AG_ADVISE(fault, "Coalesce the input to about %s partitions.", enough);
    else if (stage->sql_id != AG_NONE && !stage->is_streaming)
        AG_ADVISE(fault,
                  "Use about %s partitions: lower %s or the number given to repartition, or let "
                  "spark.sql.adaptive.coalescePartitions.enabled merge them.",
                  enough, partition_setting(stage));
    else
        AG_ADVISE(fault, "Use about %s partitions: lower %s.", enough, partition_setting(stage));
}

/* An input format makes at least one task of each file. */
static bool check_small_splits(ag_report *report, const ag_stage_outline *stage)
{
    double files = (double)stage->succeeded, bytes = (double)stage->input_bytes;
    if (!stage->reads_splits || !ag_are_small_files(files, bytes))
        return false;
    ag_cost cost =
        ag_cost_of_work(report->outline, stage, fmin(ag_needless_file_time(files, bytes), (double)stage->task_time));
    ag_fault *fault = ag_report_stage(report, AG_FINDING_SMALL_FILES_READ, stage, cost);
    if (fault)
        ag_word_small_reads(fault, ag_stage_label(fault, stage), files, bytes);
    return true;
}

void ag_find_bad_partitioning(ag_report *report)
{
    const ag_outline *outline = report->outline;
    ag_curve busy = {0};
    AG_EACH (stage, outline->stages) {
        ag_range span = ag_working_span(stage);
        ag_curve_add(&busy, span, (double)stage->task_time * (double)outline->task_cores / fmax(ag_length(span), 1));
    }
    ag_curve_seal(&busy, INFINITY);
    AG_EACH (stage, outline->stages) {
        if (stage->attempt || stage->succeeded <= 0 || check_small_splits(report, stage))
            continue; /* a retry has only the partitions that were missing */
        if ((double)stage->run_time >= ag_threshold.long_task * (double)stage->succeeded)
            check_too_few(report, stage, &busy);
        else if ((double)stage->succeeded >= ag_threshold.many_tasks && !stage->unsuccessful)
            check_too_many(report, stage);
    }
    free(busy.items);
}
