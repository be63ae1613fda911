/* Spark's routes for an SQL execution and for a page of them. */
#include "server/api/spark/sql.h"

#include <inttypes.h>

#include "insight/core/version.h"
#include "server/api/records.h"
#include "server/api/spark/display.h"

static void display_nanos(ag_buf *out, int64_t nanos)
{
    ag_display_metric_time(out, nanos / 1000000);
}

static void display_spread(ag_buf *out, const ag_metric_value *value, void (*display)(ag_buf *, int64_t),
                           bool has_total)
{
    if (value->count <= 1) {
        display(out, value->total);
        return;
    }
    ag_buf_add_str(out, has_total ? AG_STR("total (min, med, max (stageId: taskId))\n")
                                  : AG_STR("(min, med, max (stageId: taskId)):\n"));
    if (has_total) {
        display(out, value->total);
        ag_buf_add_char(out, ' ');
    }
    ag_buf_add_char(out, '(');
    display(out, value->min);
    ag_buf_add_str(out, AG_STR(", "));
    display(out, value->median);
    ag_buf_add_str(out, AG_STR(", "));
    display(out, value->max);
    const ag_max_place *place = value->max_place;
    if (place)
        ag_buf_printf(out, " (stage %" PRId64 ".%" PRId64 ": task %" PRId64 "))", place->stage, place->attempt,
                      place->task);
    else
        ag_buf_add_str(out, AG_STR(" (driver))"));
}

static void display_metric(ag_buf *out, ag_metric_kind kind, const ag_metric_value *value)
{
    switch (kind) {
    case AG_METRIC_SIZE:
        display_spread(out, value, ag_display_size, true);
        break;
    case AG_METRIC_PYTHON_SIZE: { /* its class is not told where the maximum was */
        ag_metric_value placeless = *value;
        placeless.max_place = NULL;
        display_spread(out, &placeless, ag_display_size, true);
        break;
    }
    case AG_METRIC_TIMING:
        display_spread(out, value, ag_display_metric_time, true);
        break;
    case AG_METRIC_NS_TIMING:
        display_spread(out, value, display_nanos, true);
        break;
    case AG_METRIC_AVERAGE:
        display_spread(out, value, ag_display_tenths, false);
        break;
    case AG_METRIC_CUSTOM: /* only the data source's class knows how; the detail route has the numbers */
        ag_buf_add_str(out, AG_STR("N/A"));
        break;
    default:
        ag_display_count(out, kind == AG_METRIC_MAXIMUM   ? value->max
                              : kind == AG_METRIC_MINIMUM ? value->min
                                                          : value->total);
    }
}

/* The n of "WholeStageCodegen (n)". */
static int64_t codegen_id(const ag_plan_graph *graph, const ag_plan_node *node)
{
    int64_t id = AG_NONE;
    if (node->cluster != AG_NONE) {
        ag_str rest = ag_str_from(ag_str_trim(graph->nodes.items[node->cluster].name), strlen("WholeStageCodegen ("));
        ag_str_to_i64(ag_str_head(rest, rest.len - 1), &id);
    }
    return id;
}

ag_shown_node_list ag_show_nodes(const ag_measured_plan *plan, ag_arena *arena)
{
    ag_buf text = {0};
    ag_shown_node_list shown = {AG_ARENA_NEW(arena, ag_shown_node, plan->graph.nodes.count), plan->graph.nodes.count};
    for (size_t id = 0; id < shown.count; id++) {
        const ag_plan_node *node = &plan->graph.nodes.items[id];
        ag_shown_node *out = &shown.items[shown.count - 1 - id];
        *out = (ag_shown_node){(int64_t)id, ag_str_trim(node->name), codegen_id(&plan->graph, node)};
        AG_EACH (metric, node->metrics) {
            const ag_metric_value *value = ag_plan_value(plan, metric);
            if (!value)
                continue;
            text.len = 0;
            display_metric(&text, metric->kind, value);
            AG_APPEND(arena, out->metrics,
                      (ag_shown_metric){ag_str_trim(metric->name), ag_arena_str(arena, ag_buf_str(&text))});
        }
    }
    ag_buf_free(&text);
    return shown;
}

ag_execution ag_as_spark_remembers(ag_execution execution)
{
    if (execution.is_error_forgotten)
        execution.error = AG_NO_STR;
    if (!execution.is_blanked)
        return execution;
    size_t forgotten = AG_MIN((size_t)execution.forgotten_jobs, execution.jobs.count);
    ag_sql_job_list later = forgotten
                                ? (ag_sql_job_list){execution.jobs.items + forgotten, execution.jobs.count - forgotten}
                                : execution.jobs;
    return (ag_execution){execution.id,  execution.id,      .submission_time = -1, .completion_time = AG_NONE,
                          .jobs = later, .is_blanked = true};
}

static bool is_since_4_2(const ag_request *request)
{
    return ag_is_spark_at_least(&ag_store_meta_of(request->reader.store)->head, (ag_spark_version){4, 2});
}

static void print_execution(ag_request *request, void *record, void *context)
{
    (void)context;
    ag_reader *reader = &request->reader;
    ag_execution execution = ag_as_spark_remembers(*(ag_execution *)record);
    ag_sql_job_ids jobs = ag_execution_jobs(&execution, reader->arena);
    ag_shown_execution shown = {
        .id = execution.id,
        .status = ag_execution_status(&execution),
        .description = execution.description,
        .plan = AG_STR(""),
        .submission_time = execution.submission_time,
        .duration = ag_or(execution.completion_time, request->clock) - execution.submission_time,
        .running_jobs = jobs.running,
        .succeeded_jobs = jobs.succeeded,
        .failed_jobs = jobs.failed,
        .root_id = AG_NONE,
    };
    if (is_since_4_2(request)) {
        shown.query_id = execution.query_id;
        shown.error = execution.error;
        shown.root_id = execution.root_id;
    }
    if (ag_param_flag(request, "planDescription"))
        ag_read(reader, AG_PLAN_TEXTS, AG_KEY(execution.id), &shown.plan);
    if (ag_param_flag(request, "details")) {
        ag_measured_plan plan = ag_read_plan(reader, execution.id);
        if (execution.is_blanked)
            plan.values.count = 0;
        shown.nodes = ag_show_nodes(&plan, reader->arena);
        shown.edges = plan.graph.edges;
    }
    ag_value_print(&ag_shown_execution_type, &shown, &request->json);
}

/* Without a start event, which old logs never have, an execution is known only from its jobs. */
static bool has_start(const ag_execution *execution)
{
    return execution->submission_time >= 0;
}

/* Spark's answer when it finds no plan, misleading as it is. */
static bool refuse_planless(ag_request *request)
{
    return ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s%s%.*s", AG_FMT(request->app_id),
                   request->attempt_id.ptr ? "/" : "", AG_FMT(request->attempt_id));
}

static ag_scan *scan_page(ag_request *request)
{
    ag_scan *scan = ag_scan_begin(&request->reader, AG_EXECUTIONS, AG_NO_KEY, AG_ASCENDING);
    ag_scan_skip(scan, ag_param_number(request, "offset"));
    return scan;
}

static int64_t page_length(const ag_request *request)
{
    int64_t length = ag_param_number(request, "length");
    if (is_since_4_2(request))
        return length > 0 ? length : -1;
    return ag_or(length, 20);
}

static bool list_executions(ag_request *request)
{
    /* Spark refuses a page for one execution without a plan; we refuse only if none has any. */
    int64_t length = page_length(request), seen = 0;
    bool has_plan = false;
    ag_scan *scan = scan_page(request);
    for (ag_execution execution; !has_plan && seen != length && ag_scan_next(scan, &execution); seen++)
        has_plan = has_start(&execution);
    ag_scan_end(scan);
    if (seen && !has_plan)
        return refuse_planless(request);
    return ag_print_scan(request, scan_page(request), length, print_execution, NULL);
}

static bool show_execution(ag_request *request)
{
    ag_execution execution;
    if (!ag_read_by_id(request, AG_EXECUTIONS, &execution, "unknown query execution id: "))
        return false;
    if (!has_start(&execution))
        return refuse_planless(request);
    print_execution(request, &execution, NULL);
    return true;
}

#define VIEW_PARAMS                                                                             \
    {"details", AG_PARAM_FLAG, "true", "Give the plan's nodes, with their metrics, and edges"}, \
    {                                                                                           \
        "planDescription", AG_PARAM_FLAG, "true", "Give the plan as text"                       \
    }

const ag_route ag_sql_routes[] = {
    {"sql", AG_SCOPE_STORE, AG_VIEWERS, list_executions, &ag_shown_execution_list_type,
     "A page of SQL executions, by id",
     AG_PARAMS({"offset", AG_PARAM_COUNT, "0", "How many to skip"},
               {"length", AG_PARAM_LENGTH, NULL,
                "How many to give; -1 for all. The default is 20, or all for a log of Spark 4.2 or later"},
               VIEW_PARAMS),
     .is_sparks = true},
    {"sql/{executionId:number}", AG_SCOPE_STORE, AG_VIEWERS, show_execution, &ag_shown_execution_type,
     "One SQL execution", AG_PARAMS(VIEW_PARAMS), .is_sparks = true},
    {0},
};
