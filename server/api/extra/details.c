/* What Spark's routes leave out of a job and a stage, and their links. */
#include <inttypes.h>

#include "errors/trace.h"
#include "insight/core/statement.h"
#include "insight/plan/plan.h"
#include "schemas/stage.h"
#include "server/api/common.h"
#include "server/api/records.h"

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

static ag_stage_nodes nodes_in_stage(ag_reader *reader, int64_t execution, int64_t stage)
{
    ag_stage_nodes found = {execution};
    ag_plan plan = ag_explain_plan(reader, execution);
    AG_EACH (op, plan)
        if (ag_runs_in(op, stage))
            AG_APPEND(reader->arena, found.node_ids, op->id);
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
    {0},
};
