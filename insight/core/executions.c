#include "insight/core/executions.h"

ag_measured_plan ag_read_plan(ag_reader *reader, int64_t execution)
{
    ag_measured_plan plan;
    if (!ag_read(reader, AG_PLAN_GRAPHS, AG_KEY(execution), &plan.graph))
        plan.graph = (ag_plan_graph){0};
    if (!ag_read(reader, AG_METRIC_VALUES, AG_KEY(execution), &plan.values))
        plan.values = (ag_metric_value_list){0};
    AG_EACH (node, plan.graph.nodes)
        if (node->cluster != AG_NONE && (uint64_t)node->cluster >= plan.graph.nodes.count) {
            ag_reader_damaged(reader, AG_PLAN_GRAPHS);
            return (ag_measured_plan){0};
        }
    return plan;
}

const ag_metric_value *ag_plan_value(const ag_measured_plan *plan, const ag_plan_metric *metric)
{
    if (!plan->values.count)
        return NULL;
    return bsearch(&metric->accumulator, plan->values.items, plan->values.count, sizeof *plan->values.items,
                   ag_compare_i64s);
}

ag_sql_status ag_execution_status(const ag_execution *execution)
{
    if (execution->error.ptr)
        return execution->error.len ? AG_SQL_FAILED : AG_SQL_COMPLETED;
    if (execution->completion_time == AG_NONE)
        return AG_SQL_RUNNING;
    AG_EACH (job, execution->jobs) /* Before Spark 3.4 the end event has no error. */
        if (job->status == AG_JOB_FAILED)
            return AG_SQL_FAILED;
    return AG_SQL_COMPLETED;
}

ag_str ag_execution_error(ag_reader *reader, const ag_execution *execution)
{
    if (execution->error.len || ag_execution_status(execution) != AG_SQL_FAILED)
        return execution->error.len ? execution->error : AG_NO_STR;
    AG_EACH (job, execution->jobs) { /* Old logs have the error only in the job. */
        ag_job failed;
        if (job->status == AG_JOB_FAILED && ag_read(reader, AG_JOBS, AG_KEY(job->id), &failed) && failed.failure.ptr)
            return failed.failure;
    }
    return AG_NO_STR;
}

ag_sql_job_ids ag_execution_jobs(const ag_execution *execution, ag_arena *arena)
{
    ag_sql_job_ids ids = {0};
    AG_EACH (job, execution->jobs) {
        ag_i64_list *list = job->status == AG_JOB_RUNNING  ? &ids.running
                            : job->status == AG_JOB_FAILED ? &ids.failed
                                                           : &ids.succeeded;
        AG_APPEND(arena, *list, job->id);
    }
    AG_SORT(ids.running, ag_compare_i64s);
    AG_SORT(ids.succeeded, ag_compare_i64s);
    AG_SORT(ids.failed, ag_compare_i64s);
    return ids;
}
