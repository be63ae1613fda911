/* Finds the jobs that Spark runs to list a table's files. */
#include "insight/core/items.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"

#define PARALLELISM "spark.sql.sources.parallelPartitionDiscovery.parallelism"

/* The description ends in "paths:<br/>FIRST, ...". The table is what comes before its partition directories. */
static ag_str listed_table(ag_str description)
{
    const char *start = ag_str_find(description, AG_STR("<br/>"));
    ag_str path = start ? ag_str_from(description, (size_t)(start - description.ptr) + strlen("<br/>")) : AG_NO_STR;
    const char *partition = ag_str_find(path, AG_STR("="));
    const char *end = path.len ? memrchr(path.ptr, '/', partition ? (size_t)(partition - path.ptr) : path.len) : NULL;
    return end && end - path.ptr <= AG_MAX_EXCERPT ? ag_str_head(path, (size_t)(end - path.ptr)) : AG_NO_STR;
}

static void describe(ag_draft *draft, const ag_stage_stats *stage)
{
    const ag_run_stats *stats = draft->stats;
    ag_item_record record;
    ag_str table = ag_item_read(stats->app, &ag_stage_items, stage->id, stage->attempt, &record)
                       ? listed_table(record.stage.description)
                       : AG_NO_STR;
    const char *time = ag_add_figure(draft, "listing time", ag_length(ag_working_span(stage)), AG_UNIT_MILLIS);
    draft->finding.table = ag_arena_str(draft->arena, table);
    AG_DESCRIBE(draft, "Spark listed the files%s%s in %s, as %s that took %s.", table.ptr ? " of " : "",
                table.ptr ? draft->finding.table.ptr : "", ag_stage_label(draft, stage),
                ag_add_count(draft, "tasks", (double)stage->tasks, "task"), time);
    const char *lasting = "A table in a catalog, Delta or Iceberg needs no listing, and fewer directories need less.";
    double slots = fmax(round(ag_curve_mean(&stats->held, stage->span) / stats->task_cores), 1);
    bool is_mostly_overhead = stage->task_time > 2 * stage->run_time ||
                              (double)stage->run_time <= ag_threshold.short_task * (double)stage->tasks;
    if (is_mostly_overhead && (double)stage->tasks >= ag_threshold.many_waves * slots &&
        ag_setting_in(stats, stage->sql_id, PARALLELISM).value.ptr)
        AG_ADVISE(draft, "Its tasks are tiny, so use fewer: set %s. %s",
                  ag_propose_setting(draft, stage->sql_id, PARALLELISM, "%.0f", 2 * slots), lasting);
    else
        AG_ADVISE(draft, "Name only the directories that the job needs. %s", lasting);
}

/* All listings are one finding, since one change mends them. */
void ag_find_file_listing(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    AG_EACH (stage, stats->stages) {
        if (!stage->is_listing || (double)stage->tasks < ag_threshold.many_files)
            continue;
        ag_draft *draft =
            ag_report_add(report, AG_FINDING_FILE_LISTING, 0, ag_cost_of_work(stats, stage, (double)stage->task_time));
        if (!draft)
            continue;
        ag_link_stage(draft, draft->stage = stage, AG_NONE);
        describe(draft, stage);
    }
}
