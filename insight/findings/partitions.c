/* Finds stages with too few tasks to fill the cores, or so many that starting them outweighs their work. */
#include "insight/findings/files.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"
#include "insight/findings/stage_input.h"

static void advise_partitions(ag_draft *draft, const ag_stage_stats *stage, const ag_stage_input *input,
                              const char *bound, double wanted)
{
    const char *how = ag_propose_partitions(draft, stage, input, wanted);
    if (how)
        AG_ADVISE(draft, "Use %s %.0f partitions: %s.", bound, wanted, how);
    else if (input->kind == AG_FROM_GATHERING)
        AG_ADVISE(
            draft,
            "The plan needs all rows in one task, which no setting changes. Make the rows fewer before that step.");
    else
        AG_ADVISE(draft, "Use %s %.0f partitions. The log does not show what set their number.", bound, wanted);
}

/* Spark splits a file that it can split until each core has a part, down to this size. */
static bool are_files_unsplit(const ag_stage_stats *stage)
{
    const double least_split = 4 * 0x1p20;
    return (double)stage->input_bytes > 2 * least_split * (double)stage->tasks && stage->reading != AG_READS_COLUMNS;
}

static void describe_too_few(ag_draft *draft, const ag_stage_stats *stage, const ag_stage_input *input, double slots)
{
    const char *tasks = ag_add_count(draft, "tasks", (double)stage->tasks, "task");
    const char *time =
        ag_add_figure(draft, "mean task", (double)stage->run_time / (double)stage->succeeded, AG_UNIT_MILLIS);
    const char *room = ag_add_figure(draft, "tasks that could run at once", slots, AG_UNIT_COUNT), *cause = "";
    if (input->kind == AG_FROM_REPARTITION || input->kind == AG_FROM_COALESCE)
        cause = AG_PHRASE(draft, ", because of %s", ag_repartition_call(draft, input, (double)stage->tasks));
    else if (input->kind == AG_FROM_GLOBAL_WINDOW)
        cause = ", because a window without a partition needs all rows in one place";
    AG_DESCRIBE(draft, "There was room for %s tasks at once, but %s ran as %s of %s%s.", room,
                ag_stage_label(draft, stage), tasks, time, cause);
    if (input->op)
        ag_link_operator(draft, input->plan, input->op);
    if (input->kind == AG_FROM_GLOBAL_WINDOW)
        AG_ADVISE(draft,
                  "Give the window %s if the result allows it. To number all rows, zipWithIndex needs no single task; "
                  "for a total, aggregate and join.",
                  ag_propose_code(draft, "a window without partitionBy", "partitionBy(a column)"));
    else if (input->kind == AG_FROM_FILES && are_files_unsplit(stage))
        AG_ADVISE(draft,
                  "Its files were not split, as compressed text and multi-line records cannot be. Store this input %s.",
                  ag_propose_code(draft, NULL, "as Parquet, or in at least %.0f files", slots));
    else if (input->kind == AG_FROM_FILES && input->op && 2 * input->op->work.measured_time > (double)stage->run_time)
        AG_ADVISE(draft,
                  "The time went to reading, which only more files or row groups can spread. Store this input %s.",
                  ag_propose_code(draft, NULL, "in at least %.0f files", slots));
    else
        advise_partitions(draft, stage, input, "at least", slots);
}

/* Stages that read the same files share their cause, wherever they come from. */
static ag_draft *report_too_few(ag_report *report, const ag_stage_stats *stage, ag_input_kind input, ag_cost cost)
{
    if (input == AG_FROM_FILES && stage->scans) {
        ag_draft *draft =
            ag_report_add(report, AG_FINDING_TOO_FEW_PARTITIONS, (uint64_t)(stage->input_bytes / stage->scans), cost);
        if (draft)
            ag_link_stage(draft, draft->stage = stage, AG_NONE);
        return draft;
    }
    ag_finding_kind kind = input == AG_FROM_REPARTITION || input == AG_FROM_COALESCE ? AG_FINDING_NARROW_REPARTITION
                           : input == AG_FROM_GLOBAL_WINDOW                          ? AG_FINDING_GLOBAL_WINDOW
                                                                                     : AG_FINDING_TOO_FEW_PARTITIONS;
    return ag_report_stage(report, kind, stage, cost);
}

/* With dynamic allocation, more tasks would have brought more cores. */
static void check_too_few(ag_report *report, const ag_stage_stats *stage, ag_map *inputs)
{
    const ag_run_stats *stats = report->stats;
    ag_range span = ag_working_span(stage);
    bool can_grow = ag_setting_is(stats, "spark.dynamicAllocation.enabled", "true");
    double cores = can_grow ? stats->max_cores : ag_curve_mean(&stats->held, span);
    double own = ag_mean_cores_used(stats, stage);
    double slots = (cores - fmax(ag_curve_mean(&stats->busy, span) - own, 0)) / stats->task_cores;
    if ((double)stage->tasks > ag_threshold.few_tasks * round(slots))
        return;
    double mean = (double)stage->run_time / (double)stage->succeeded;
    if (mean < ag_length(span) / 2) /* The slowest tasks then take most of the time, which is skew. */
        return;
    ag_cost cost = ag_cost_of_delay(stats, stage, mean * (1 - (double)stage->tasks / slots), AG_MORE_TASKS);
    if (!cost.wall)
        return;
    ag_map_entry *known = ag_map_put_id(inputs, (int64_t)(stage->site + (uint64_t)stage->tasks));
    known->number = known->number ? known->number : 1 + ag_input_of(report, stage).kind;
    ag_draft *draft = report_too_few(report, stage, (ag_input_kind)(known->number - 1), cost);
    if (!draft)
        return;
    ag_stage_input input = ag_input_of(report, stage);
    describe_too_few(draft, stage, &input, round(slots));
}

static void check_too_many(ag_report *report, const ag_stage_stats *stage)
{
    const ag_run_stats *stats = report->stats;
    double tasks = (double)stage->succeeded, mean = (double)stage->run_time / tasks;
    double slots = fmax(round(ag_curve_mean(&stats->held, ag_working_span(stage)) / stats->task_cores), 1);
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
    ag_add_figure(draft, "partitions that would do", wanted, AG_UNIT_COUNT);
    ag_stage_input input = ag_input_of(report, stage);
    if (input.op)
        ag_link_operator(draft, input.plan, input.op);
    advise_partitions(draft, stage, &input, "about", wanted);
}

/* An input format makes at least one task of each file. */
static bool check_small_splits(ag_report *report, const ag_stage_stats *stage)
{
    double files = (double)stage->succeeded, bytes = (double)stage->input_bytes;
    if (stage->reading != AG_READS_SPLITS || !ag_are_small_files(files, bytes))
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
    ag_map inputs = {0}; /* This saves reading a plan for each batch of a stream. */
    AG_EACH (stage, stats->stages) {
        if (stage->attempt || stage->succeeded <= 0 || stage->is_listing || check_small_splits(report, stage))
            continue; /* A retry has only the partitions that were missing. */
        if ((double)stage->run_time >= ag_threshold.long_task * (double)stage->succeeded)
            check_too_few(report, stage, &inputs);
        else if ((double)stage->succeeded >= ag_threshold.many_tasks && !stage->unsuccessful)
            check_too_many(report, stage);
    }
    ag_map_free(&inputs);
}
