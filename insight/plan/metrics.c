#include "insight/plan/metrics.h"

/* Spark 2 and Iceberg put the unit after the name. */
bool ag_metric_is(const ag_plan_metric *metric, const char *name)
{
    if (!metric->name.len || metric->name.ptr[0] != name[0] || !ag_str_starts(metric->name, name))
        return false;
    ag_str rest = ag_str_trim(ag_str_from(metric->name, strlen(name)));
    return !rest.len || ag_str_starts(rest, "total (") || ag_str_starts(rest, "(min") || ag_str_is(rest, "(ms)") ||
           ag_str_is(rest, "(bytes)");
}

static const ag_plan_metric *reported_metric(const ag_plan *plan, const ag_operator *op, const char *name)
{
    AG_EACH (metric, op->node->metrics)
        if (ag_metric_is(metric, name) && ag_plan_value(&plan->measured, metric))
            return metric;
    return NULL;
}

const ag_metric_value *ag_named_value(const ag_plan *plan, const ag_operator *op, const char *name)
{
    const ag_plan_metric *metric = reported_metric(plan, op, name);
    return metric ? ag_plan_value(&plan->measured, metric) : NULL;
}

int64_t ag_metric_total(const ag_plan_metric *metric, const ag_metric_value *value)
{
    if (metric->kind == AG_METRIC_MAXIMUM || metric->kind == AG_METRIC_MINIMUM)
        return metric->kind == AG_METRIC_MAXIMUM ? value->max : value->min;
    return value->retries ? value->retries->once : value->total;
}

/* Takes the first of the names that was reported. The list ends in NULL. */
static int64_t first_total(const ag_plan *plan, const ag_operator *op, const char *const *names, bool *is_estimate)
{
    for (; *names; names++) {
        const ag_plan_metric *metric = reported_metric(plan, op, *names);
        const ag_metric_value *value = metric ? ag_plan_value(&plan->measured, metric) : NULL;
        if (value && is_estimate)
            *is_estimate = value->retries && value->retries->is_estimate;
        if (value)
            return AG_MAX(ag_metric_total(metric, value), 0);
    }
    return AG_NONE;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

double ag_named_total(const ag_plan *plan, const ag_operator *op, const char *name)
{
    return (double)ag_or(first_total(plan, op, NAMES(name), NULL), 0);
}

ag_operator_work ag_work_of(const ag_plan *plan, const ag_operator *op)
{
#define TOTAL(...) first_total(plan, op, NAMES(__VA_ARGS__), NULL)
    ag_operator_work work;
    ag_record_init(&ag_operator_work_type, &work);
    work.rows_out = first_total(plan, op, NAMES("number of output rows", "output rows", "shuffle records written"),
                                &work.are_rows_estimated);
    work.spilled = TOTAL("spill size", "num bytes spilled to disk due to memory pressure", "bytes written for spilling",
                         "spilled bytes", "total spilled bytes");
    if (op->facts.kind == AG_OP_SCAN) {
        work.bytes = TOTAL("size of files read", "total data file size", "total file size");
        work.files = TOTAL("number of files read", "number of files", "files read", "number of result data files",
                           "number of scanned data files");
        work.skipped_files = TOTAL("files pruned", "number of files pruned", "number of skipped data files");
        work.delete_files = TOTAL("number of result delete files");
        work.partitions_read = TOTAL("number of partitions read", "partitions read");
    } else if (op->facts.kind == AG_OP_WRITE) {
        work.bytes = TOTAL("written output", "bytes of written output");
        work.files = TOTAL("number of written files");
    } else if (op->facts.kind == AG_OP_SHUFFLE) {
        work.bytes = TOTAL("shuffle bytes written", "num bytes written");
    } else if (op->facts.kind == AG_OP_BROADCAST) {
        work.bytes = TOTAL("data size");
    }
    return work;
}
