#include "insight/core/executions.h"

static bool is_sound(ag_plan_graph graph)
{
    AG_EACH (node, graph.nodes)
        if (node->cluster != AG_NONE && (uint64_t)node->cluster >= graph.nodes.count)
            return false;
    AG_EACH (edge, graph.edges)
        if ((uint64_t)edge->from >= graph.nodes.count || (uint64_t)edge->to >= graph.nodes.count)
            return false;
    return true;
}

ag_plan_graph ag_read_graph(ag_reader *reader, ag_table table, int64_t execution)
{
    ag_plan_graph graph;
    bool is_read =
        ag_read(reader, table, AG_KEY(execution), &graph) && (is_sound(graph) || ag_reader_damaged(reader, table));
    return is_read ? graph : (ag_plan_graph){0};
}

ag_measured_plan ag_read_plan(ag_reader *reader, int64_t execution)
{
    ag_measured_plan plan = {ag_read_graph(reader, AG_PLAN_GRAPHS, execution)};
    if (!ag_read(reader, AG_METRIC_VALUES, AG_KEY(execution), &plan.values))
        plan.values = (ag_metric_value_list){0};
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
