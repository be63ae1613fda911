/* An SQL execution with its plan explained, and the tables that a run read and wrote. */
#include <math.h>

#include "errors/trace.h"
#include "insight/compare/adaptive.h"
#include "insight/core/call_site.h"
#include "insight/core/statement.h"
#include "insight/plan/lineage.h"
#include "insight/plan/metrics.h"
#include "insight/plan/tables.h"
#include "insight/plan/times.h"
#include "server/api/common.h"
#include "server/api/records.h"
#include "store/indexes.h"

static ag_metric_detail describe_metric(const ag_plan_metric *metric, const ag_metric_value *value)
{
    static const char *const units[AG_METRIC_MINIMUM + 1] = {[AG_METRIC_SIZE] = "bytes",
                                                             [AG_METRIC_PYTHON_SIZE] = "bytes",
                                                             [AG_METRIC_TIMING] = "ms",
                                                             [AG_METRIC_NS_TIMING] = "ns"};
    double scale = metric->kind == AG_METRIC_AVERAGE ? 10 : 1; /* tasks report an average in tenths */
    return (ag_metric_detail){ag_str_trim(metric->name),
                              metric->accumulator,
                              metric->kind,
                              ag_str_of(units[metric->kind] ? units[metric->kind] : "count"),
                              value->count,
                              (double)ag_metric_total(metric, value) / scale,
                              (double)value->min / scale,
                              (double)value->median / scale,
                              (double)value->max / scale,
                              value->max_place};
}

static ag_node_detail_list describe_nodes(const ag_plan *plan, ag_arena *arena)
{
    ag_node_detail_list nodes = {AG_ARENA_NEW(arena, ag_node_detail, plan->count), plan->count};
    AG_EACH (op, *plan) {
        const ag_plan_node *node = op->node;
        ag_node_detail *detail = &nodes.items[op->id];
        *detail = (ag_node_detail){
            op->id, ag_str_trim(node->name), node->description, node->cluster, op->stage_ids, op->facts, op->work};
        AG_EACH (metric, node->metrics) {
            const ag_metric_value *value = ag_plan_value(&plan->measured, metric);
            if (value)
                AG_APPEND(arena, detail->metrics, describe_metric(metric, value));
        }
    }
    return nodes;
}

static ag_first_plan *describe_first_plan(ag_reader *reader, const ag_plan *last)
{
    ag_plan first = ag_explain_first_plan(reader, last->sql_id);
    if (!first.count)
        return NULL;
    ag_first_plan *shown = AG_ARENA_NEW(reader->arena, ag_first_plan, 1);
    *shown = (ag_first_plan){ag_adaptive_changes(&first, last, reader->arena), describe_nodes(&first, reader->arena),
                             first.measured.graph.edges};
    return shown;
}

static bool show_execution(ag_request *request)
{
    ag_reader *reader = &request->reader;
    ag_execution execution;
    if (!ag_read_by_id(request, AG_EXECUTIONS, &execution, "unknown query execution id: "))
        return false;
    ag_initiator cause = ag_initiator_of(&request->reader, &execution.origin);
    ag_app_reader app = ag_app_reader_of(request);
    ag_plan plan = ag_explain_plan(reader, execution.id);
    ag_assign_times(&plan, ag_read_stage_time, &app, reader->arena);
    double task_time = 0;
    AG_EACH (op, plan)
        task_time += op->work.own_time;
    bool has_start = execution.submission_time >= 0;
    ag_execution_detail detail = {
        .id = execution.id,
        .status = ag_execution_status(&execution),
        .description = execution.description,
        .error = ag_execution_error(reader, &execution),
        .submission_time = has_start ? execution.submission_time : AG_NONE,
        .completion_time = execution.completion_time,
        .duration = ag_sql_items.item_of(&app, &execution).span.duration,
        .root_id = execution.root_id,
        .child_ids = ag_link_targets(reader, (ag_link){AG_SUBJECT_SQL, execution.id}, 0).executions,
        .call_site = execution.call_site,
        .user_call_site = ag_query_call_site(reader, execution.id),
        .task_time = llround(fmin(task_time, 0x1p62)),
        .tables = ag_tables_of_plan(&plan, ag_execution_status(&execution) == AG_SQL_FAILED, reader->arena),
        .settings = execution.settings,
        .stage_ids = execution.stage_ids,
        .origin = cause.links,
        .nodes = describe_nodes(&plan, reader->arena),
        .edges = plan.measured.graph.edges,
        .first_plan = describe_first_plan(reader, &plan),
    };
    AG_EACH (job, execution.jobs)
        AG_APPEND(reader->arena, detail.job_ids, job->id);
    detail.error_class = ag_error_class(detail.error);
    ag_sort_distinct(&detail.job_ids);
    ag_sort_distinct(&detail.stage_ids);
    AG_SORT(detail.settings, ag_compare_strs);
    return ag_reply_with(request, &detail);
}

static bool list_tables(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_table_use_list tables = ag_tables_of_run(&app);
    return ag_reply_with(request, &tables);
}

static bool list_lineage(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_lineage_event_list events = ag_lineage_of_run(&app, ag_param_text(request, "namespace"));
    return ag_reply_with(request, &events);
}

const ag_route ag_plan_routes[] = {
    {"sql/{executionId:number}/detail", AG_SCOPE_STORE, AG_VIEWERS, show_execution, &ag_execution_detail_type,
     "An SQL execution's error, settings and links, and what each of its operators is and did"},
    {"tables", AG_SCOPE_STORE, AG_VIEWERS, list_tables, &ag_table_use_list_type,
     "The tables and paths that the run's queries read and wrote", .defaults_to_newest = true},
    {"lineage", AG_SCOPE_STORE, AG_VIEWERS, list_lineage, &ag_lineage_event_list_type,
     "OpenLineage events for the start and end of each query that names a table or path",
     AG_PARAMS({"namespace", AG_PARAM_TEXT, "default", "The namespace of the jobs, and of tables that have no path"}),
     .defaults_to_newest = true},
    {0},
};
