/* What Spark's routes leave out of a job, a stage and an SQL execution, and the links between them. */
#include <inttypes.h>

#include "errors/trace.h"
#include "insight/core/executions.h"
#include "insight/core/statement.h"
#include "schemas/stage.h"
#include "server/api/common.h"
#include "server/api/records.h"
#include "store/indexes.h"

static bool show_job(ag_request *request)
{
    ag_job job;
    if (!ag_read_by_id(request, AG_JOBS, &job, "unknown job: "))
        return false;
    ag_sort_distinct(&job.stage_ids);
    ag_initiator cause = ag_initiator_of(&request->reader, &job.origin);
    ag_job_detail detail = {.id = job.id,
                            .failure_reason = job.failure,
                            .error_class = ag_error_class(job.failure),
                            .stage_ids = job.stage_ids,
                            .sql_id = job.sql_id,
                            .origin = cause.links};
    return ag_reply_with(request, &detail);
}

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
                              (double)value->total / scale,
                              (double)value->min / scale,
                              (double)value->median / scale,
                              (double)value->max / scale,
                              value->max_place};
}

/* A node ran in the stages that reported its metrics; one without any, in those of its cluster. */
static ag_node_detail_list describe_nodes(const ag_measured_plan *plan, ag_arena *arena)
{
    ag_node_detail_list nodes = {AG_ARENA_NEW(arena, ag_node_detail, plan->graph.nodes.count), 0};
    AG_EACH (node, plan->graph.nodes) {
        ag_node_detail detail = {(int64_t)nodes.count, ag_str_trim(node->name), node->description, node->cluster};
        AG_EACH (metric, node->metrics) {
            const ag_metric_value *value = ag_plan_value(plan, metric);
            if (!value)
                continue;
            AG_APPEND(arena, detail.metrics, describe_metric(metric, value));
            AG_EACH (stage, value->stage_ids)
                AG_APPEND(arena, detail.stage_ids, *stage);
        }
        ag_sort_distinct(&detail.stage_ids);
        if (!detail.stage_ids.count && node->cluster != AG_NONE)
            detail.stage_ids = nodes.items[node->cluster].stage_ids;
        nodes.items[nodes.count++] = detail;
    }
    return nodes;
}

static bool show_execution(ag_request *request)
{
    ag_reader *reader = &request->reader;
    ag_execution execution;
    if (!ag_read_by_id(request, AG_EXECUTIONS, &execution, "unknown query execution id: "))
        return false;
    ag_measured_plan plan = ag_read_plan(reader, execution.id);
    ag_initiator cause = ag_initiator_of(&request->reader, &execution.origin);
    ag_app_reader app = ag_app_reader_of(request);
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
        .settings = execution.settings,
        .stage_ids = execution.stage_ids,
        .origin = cause.links,
        .nodes = describe_nodes(&plan, reader->arena),
        .edges = plan.graph.edges,
    };
    AG_EACH (job, execution.jobs)
        AG_APPEND(reader->arena, detail.job_ids, job->id);
    detail.error_class = ag_error_class(detail.error);
    ag_sort_distinct(&detail.job_ids);
    ag_sort_distinct(&detail.stage_ids);
    AG_SORT(detail.settings, ag_compare_strs);
    return ag_reply_with(request, &detail);
}

static ag_stage_nodes nodes_in_stage(ag_reader *reader, int64_t execution, int64_t stage)
{
    ag_stage_nodes found = {execution};
    ag_measured_plan plan = ag_read_plan(reader, execution);
    ag_node_detail_list nodes = describe_nodes(&plan, reader->arena);
    AG_EACH (node, nodes)
        AG_EACH (id, node->stage_ids)
            if (*id == stage)
                AG_APPEND(reader->arena, found.node_ids, node->id);
    return found;
}

static bool show_stage(ag_request *request)
{
    ag_reader *reader = &request->reader;
    ag_stage_detail detail = {request->ids[0]};
    bool exists = false;
    ag_scan *scan = ag_scan_begin(reader, AG_STAGES, AG_KEY(detail.id), AG_ASCENDING);
    for (ag_stage attempt; ag_scan_next(scan, &attempt); exists = true)
        AG_EACH (job, attempt.job_ids)
            AG_APPEND(reader->arena, detail.job_ids, *job);
    ag_scan_end(scan);
    scan = ag_scan_begin(reader, AG_MORE_STAGE_JOBS, AG_KEY(detail.id), AG_ASCENDING);
    for (int64_t job; ag_scan_next(scan, &job);)
        AG_APPEND(reader->arena, detail.job_ids, job);
    ag_scan_end(scan);
    if (!exists)
        return ag_fail(&request->err, AG_NOT_FOUND, "unknown stage: %" PRId64, detail.id);
    ag_sort_distinct(&detail.job_ids);

    ag_i64_list executions = {0};
    AG_EACH (id, detail.job_ids) {
        ag_job job;
        if (ag_read(reader, AG_JOBS, AG_KEY(*id), &job) && job.sql_id != AG_NONE)
            AG_APPEND(reader->arena, executions, job.sql_id);
    }
    ag_sort_distinct(&executions);
    AG_EACH (execution, executions)
        AG_APPEND(reader->arena, detail.sql, nodes_in_stage(reader, *execution, detail.id));
    return ag_reply_with(request, &detail);
}

const ag_route ag_detail_routes[] = {
    {"jobs/{jobId:number}/detail", AG_SCOPE_STORE, AG_VIEWERS, show_job, &ag_job_detail_type,
     "Why a job failed, and the query, operation or batch that started it"},
    {"stages/{stageId:number}/detail", AG_SCOPE_STORE, AG_VIEWERS, show_stage, &ag_stage_detail_type,
     "A stage's jobs, and the plan nodes that ran in it"},
    {"sql/{executionId:number}/detail", AG_SCOPE_STORE, AG_VIEWERS, show_execution, &ag_execution_detail_type,
     "An SQL execution's error, settings and links, and its metrics as numbers"},
    {0},
};
