/* Finds stages with too few tasks to fill the cores, or so many that starting them outweighs their work. */
#include "insight/findings/files.h"
#include "insight/findings/rules.h"

static const char *partition_setting(const ag_stage_stats *stage)
{
    if (stage->sql_id == AG_NONE)
        return "the number of partitions given to the operation, or spark.default.parallelism";
    return stage->is_streaming ? "spark.sql.shuffle.partitions, which takes a new checkpoint if the query has state"
                               : "spark.sql.shuffle.partitions";
}

static void advise_more_partitions(ag_draft *draft, const ag_stage_stats *stage, const char *wanted)
{
    if (stage->sql_id != AG_NONE && stage->input_bytes > stage->shuffle_bytes)
        AG_ADVISE(draft,
                  "Read the input in at least %s partitions: lower spark.sql.files.maxPartitionBytes, use a splittable "
                  "format (gzip is not), or repartition straight after reading.",
                  wanted);
    else if (stage->sql_id != AG_NONE && !stage->shuffle_bytes)
        AG_ADVISE(draft,
                  "Have the source make at least %s partitions (for JDBC, numPartitions), or repartition its rows.",
                  wanted);
    else
        AG_ADVISE(draft, "Use at least %s partitions: remove any coalesce%s, or raise %s.", wanted,
                  stage->sql_id == AG_NONE ? "" : " and any window without a partitioning", partition_setting(stage));
}

/* With dynamic allocation, more tasks would have brought more cores. */
static void check_too_few(ag_report *report, const ag_stage_stats *stage)
{
    const ag_run_stats *stats = report->stats;
    ag_range span = ag_working_span(stage);
    bool can_grow = ag_setting_is(stats, "spark.dynamicAllocation.enabled", "true");
    double cores = can_grow ? stats->max_cores : ag_curve_mean(&stats->held, span);
    double own = ag_mean_cores_used(stats, stage);
    double slots = (cores - fmax(ag_curve_mean(&stats->busy, span) - own, 0)) / (double)stats->task_cores;
    if ((double)stage->tasks > ag_threshold.few_tasks * round(slots))
        return;
    double mean = (double)stage->run_time / (double)stage->succeeded;
    if (mean < ag_length(span) / 2) /* The slowest tasks then take most of the time, which is skew. */
        return;
    ag_cost cost = ag_cost_of_delay(stats, stage, mean * (1 - (double)stage->tasks / slots));
    ag_draft *draft = cost.wall ? ag_report_stage(report, AG_FINDING_TOO_FEW_PARTITIONS, stage, cost) : NULL;
    if (!draft)
        return;
    const char *tasks = ag_add_count(draft, "tasks", (double)stage->tasks, "task");
    const char *time = ag_add_figure(draft, "mean task", mean, AG_UNIT_MILLIS);
    const char *wanted = ag_add_figure(draft, "tasks that could run at once", round(slots), AG_UNIT_COUNT);
    AG_DESCRIBE(draft, "There was room for %s tasks at once, but %s ran as %s of %s.", wanted,
                ag_stage_label(draft, stage), tasks, time);
    advise_more_partitions(draft, stage, wanted);
}

static void check_too_many(ag_report *report, const ag_stage_stats *stage)
{
    const ag_run_stats *stats = report->stats;
    double tasks = (double)stage->succeeded, mean = (double)stage->run_time / tasks;
    double slots = fmax(round(ag_curve_mean(&stats->held, ag_working_span(stage)) / (double)stats->task_cores), 1);
    double wanted = fmax(2 * slots, ag_good_partitions((double)stage->input_bytes + (double)stage->shuffle_bytes));
    if (mean > ag_threshold.short_task || tasks < ag_threshold.many_waves * slots || wanted >= tasks)
        return;
    double overhead = (double)stage->task_time - (double)stage->run_time;
    ag_cost cost = ag_cost_of_work(stats, stage, overhead * (1 - wanted / tasks));
    ag_draft *draft = ag_report_stage(report, AG_FINDING_TOO_MANY_PARTITIONS, stage, cost);
    if (!draft)
        return;
    const char *count = ag_add_count(draft, "tasks", tasks, "task");
    const char *time = ag_add_figure(draft, "mean run time", mean, AG_UNIT_MILLIS);
    const char *lost = ag_add_figure(draft, "mean overhead", overhead / tasks, AG_UNIT_MILLIS);
    AG_DESCRIBE(draft, "In %s, %s ran for %s each, and took another %s each to schedule, start and finish.",
                ag_stage_label(draft, stage), count, mean < 1 ? "less than 1 ms" : time, lost);
    const char *enough = ag_add_figure(draft, "partitions that would do", wanted, AG_UNIT_COUNT);
    if (stage->sql_id != AG_NONE && !stage->shuffle_bytes)
        AG_ADVISE(draft, "Coalesce the input to about %s partitions.", enough);
    else if (stage->sql_id != AG_NONE && !stage->is_streaming)
        AG_ADVISE(draft,
                  "Use about %s partitions: lower %s or the number given to repartition, or let "
                  "spark.sql.adaptive.coalescePartitions.enabled merge them.",
                  enough, partition_setting(stage));
    else
        AG_ADVISE(draft, "Use about %s partitions: lower %s.", enough, partition_setting(stage));
}

/* An input format makes at least one task of each file. */
static bool check_small_splits(ag_report *report, const ag_stage_stats *stage)
{
    double files = (double)stage->succeeded, bytes = (double)stage->input_bytes;
    if (!stage->reads_splits || !ag_are_small_files(files, bytes))
        return false;
    ag_cost cost =
        ag_cost_of_work(report->stats, stage, fmin(ag_needless_file_time(files, bytes), (double)stage->task_time));
    ag_draft *draft = ag_report_stage(report, AG_FINDING_SMALL_FILES_READ, stage, cost);
    if (draft)
        ag_describe_small_reads(draft, ag_stage_label(draft, stage), files, bytes);
    return true;
}

void ag_find_bad_partitioning(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    AG_EACH (stage, stats->stages) {
        if (stage->attempt || stage->succeeded <= 0 || check_small_splits(report, stage))
            continue; /* A retry has only the partitions that were missing. */
        if ((double)stage->run_time >= ag_threshold.long_task * (double)stage->succeeded)
            check_too_few(report, stage);
        else if ((double)stage->succeeded >= ag_threshold.many_tasks && !stage->unsuccessful)
            check_too_many(report, stage);
    }
}
