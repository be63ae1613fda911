#include "server/api/executions.h"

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
    AG_EACH (job, execution->jobs) /* before Spark 3.4 the end event does not say */
        if (job->status == AG_JOB_FAILED)
            return AG_SQL_FAILED;
    return AG_SQL_COMPLETED;
}
