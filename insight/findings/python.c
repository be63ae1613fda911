/* Finds Python UDFs that take much of their stage's time. A function of whole groups or partitions is left alone: it
 * is the job's purpose, and has no built-in equal. */
#include "insight/findings/plan_check.h"
#include "insight/findings/settings.h"
#include "insight/plan/metrics.h"

/* Spark can neither push down a filter that Python decides, nor prune by it. */
static const char *hidden_filter(ag_draft *draft, const ag_plan *plan, const ag_operator *python)
{
    const ag_operator *filter = ag_filter_above(plan, python), *scan = ag_scan_below(plan, python);
    if (!filter || !scan || !ag_str_find(filter->facts.condition, AG_STR("pythonUDF")) || filter->work.rows_out < 0 ||
        (double)filter->work.rows_out > ag_threshold.kept_rows * (double)scan->work.rows_out)
        return NULL;
    const char *table = ag_table_text(draft, plan, scan), *read = "every row";
    if (scan->facts.partition_columns.count && scan->facts.partition_filters.items &&
        !scan->facts.partition_filters.count && scan->work.partitions_read > 1)
        read = AG_PHRASE(draft, "all %s",
                         ag_add_count(draft, "partitions read", (double)scan->work.partitions_read, "partition"));
    ag_link_operator(draft, plan, scan);
    return AG_PHRASE(draft, " It decides a filter, so Spark read %s of %s to keep %s.", read,
                     table ? table : "its input",
                     ag_add_count(draft, "rows kept", (double)filter->work.rows_out, "row"));
}

void ag_check_python(const ag_plan_check *in, const ag_operator *python)
{
    const ag_stage_stats *stage = ag_stage_of_operator(in, python);
    if (!stage || !ag_str_ends(python->node->name, "EvalPython"))
        return;
    double whole = 0, waiting = 0;
    AG_EACH (id, python->stage_ids) {
        ag_stage_time each = ag_time_of_stage(in->report->stats, *id);
        whole += each.task_time;
        waiting += each.waiting_time;
    }
    bool is_timed = ag_named_value(in->plan, python, "time to run Python workers");
    double time = is_timed ? python->work.own_time : fmin(python->work.own_time, waiting);
    if (time <= 0 || time < ag_threshold.python_share * whole)
        return;
    ag_draft *draft = ag_report_operator(in, AG_FINDING_PYTHON_UDF, python, ag_claim_time(in, stage, time));
    if (!draft)
        return;
    const char *names = ag_names_text(draft, python->facts.udfs),
               *spent = ag_add_figure(draft, "time in Python", time, AG_UNIT_MILLIS);
    const char *share = ag_add_figure(draft, "of the stage's task time", time / whole, AG_UNIT_SHARE);
    const char *rows =
        python->work.rows_in > 0
            ? AG_PHRASE(draft, " for %s", ag_add_count(draft, "rows", (double)python->work.rows_in, "row"))
            : "";
    const char *filter = hidden_filter(draft, in->plan, python);
    AG_DESCRIBE(
        draft, "In query %" PRId64 ", the Python UDF%s%s took %s%s%s, which is %s of its stage's task time.%s%s",
        in->query->id, *names ? " " : "", names, is_timed ? "" : "about ", spent, rows, share, filter ? filter : "",
        is_timed ? "" : " This Spark does not time Python; that is how long the tasks left the processor to others.");
    AG_ADVISE(draft, "Write %s with %s, if they can do it. %s", filter ? "the condition" : "it",
              ag_propose_code(draft, *names ? names : NULL, "built-in functions"),
              filter ? "Otherwise put what they can test in a filter of its own, before the UDF."
              : ag_str_starts(python->node->name, "Batch")
                  ? "Otherwise a pandas UDF works on whole batches, at less cost for each row."
                  : "Otherwise profile the function itself.");
}
