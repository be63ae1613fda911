#include "insight/cause/effects.h"

#include "insight/core/executions.h"
#include "insight/core/task_totals.h"
#include "insight/plan/kinds.h"
#include "schemas/stage.h"

enum {
    TOP_NODES = 3, /* A command may stand under AdaptiveSparkPlan and a vendor's wrapper. */
    SMALL_ACTIONS = 4,
    SMALL_JOBS = 24, /* One commit to a Delta table runs several. */
    SMALL_ROWS = 1000,
    SMALL_MILLIS = 60000,
    SEARCHED_QUERIES = 20,
};

/* Each is a part of a command's name. */
static const char *const cleanups[] = {"DropTable",    "DropView",     "DropTempView", "DropNamespace", "DropDatabase",
                                       "DropFunction", "UncacheTable", "ClearCache",   "Vacuum"};

/* A node's description is its name, and then its arguments. */
static ag_str first_argument(const ag_plan_node *node)
{
    ag_str arguments = ag_str_from(node->description, node->name.len), first = AG_NO_STR;
    ag_str_split(&arguments, ',', &first);
    return ag_str_trim(first);
}

static ag_effect effect_of_plan(ag_reader *reader, int64_t query)
{
    ag_plan_graph graph;
    if (!ag_read(reader, AG_PLAN_GRAPHS, AG_KEY(query), &graph))
        return (ag_effect){AG_EFFECT_NONE};
    graph.nodes.count = AG_MIN(graph.nodes.count, (size_t)TOP_NODES);
    AG_EACH (node, graph.nodes) {
        if (ag_kind_of_operator(node->name) == AG_OP_WRITE)
            return (ag_effect){AG_EFFECT_WRITE, first_argument(node)};
        for (size_t i = 0; i < AG_COUNT(cleanups); i++)
            if (ag_str_find(ag_operator_class(node->name), ag_str_of(cleanups[i])))
                return (ag_effect){AG_EFFECT_CLEANUP, first_argument(node)};
    }
    return (ag_effect){AG_EFFECT_NONE};
}

static ag_effect effect_of_job(const ag_job *job)
{
    bool saves = ag_str_starts(job->name, "saveAs") || ag_str_find(job->name, AG_STR("SparkHadoopWriter"));
    return (ag_effect){saves ? AG_EFFECT_WRITE : AG_EFFECT_NONE};
}

ag_effect ag_effect_of(const ag_app_reader *app, int64_t query, int64_t job)
{
    ag_job record;
    ag_execution execution;
    if (query == AG_NONE || !ag_read(app->reader, AG_EXECUTIONS, AG_KEY(query), &execution))
        return job != AG_NONE && ag_read(app->reader, AG_JOBS, AG_KEY(job), &record) ? effect_of_job(&record)
                                                                                     : (ag_effect){AG_EFFECT_NONE};
    ag_effect outer = effect_of_plan(app->reader, execution.root_id);
    return outer.kind || execution.root_id == query ? outer : effect_of_plan(app->reader, query);
}

static void add_action(ag_later_work *work, ag_effect effect, ag_str target)
{
    work->actions++;
    work->writes += effect.kind == AG_EFFECT_WRITE;
    work->cleanups += effect.kind == AG_EFFECT_CLEANUP;
    work->repeats_write |= effect.kind == AG_EFFECT_WRITE && target.len && ag_str_eq(effect.target, target);
    work->is_small &= work->actions <= SMALL_ACTIONS;
}

static void add_jobs_after(const ag_app_reader *app, int64_t time, ag_later_work *work)
{
    int64_t count = 0, millis = 0;
    ag_scan *scan = ag_scan_begin(app->reader, AG_JOBS, AG_NO_KEY, AG_DESCENDING);
    for (ag_job job; work->is_small && ag_scan_next(scan, &job) && job.submission_time > time;) {
        if (job.sql_id == AG_NONE)
            add_action(work, effect_of_job(&job), AG_NO_STR);
        ag_stage stage;
        AG_EACH (id, job.stage_ids)
            if (ag_read(app->reader, AG_STAGES, AG_KEY(*id, 0), &stage))
                work->rows = AG_MAX(work->rows, AG_MAX(stage.sums.input.records, stage.sums.output.records));
        millis += ag_or(job.completion_time, app->clock) - job.submission_time;
        work->is_small &= ++count <= SMALL_JOBS && work->rows <= SMALL_ROWS && millis <= SMALL_MILLIS;
    }
    ag_scan_end(scan);
}

ag_later_work ag_work_after(const ag_app_reader *app, int64_t time, ag_str target)
{
    ag_later_work work = {.is_small = true};
    ag_scan *scan = ag_scan_begin(app->reader, AG_EXECUTIONS, AG_NO_KEY, AG_DESCENDING);
    for (ag_execution query; work.is_small && ag_scan_next(scan, &query) && query.submission_time > time;)
        if (query.root_id == query.id)
            add_action(&work, effect_of_plan(app->reader, query.id), target);
    ag_scan_end(scan);
    add_jobs_after(app, time, &work);
    return work;
}

static bool has_stage_output(ag_reader *reader, int64_t time)
{
    ag_task_adder successes = ag_read_successes(reader);
    bool may_have_output = false, has_output = false;
    AG_EACH (executor, successes.sums.executors)
        may_have_output |= executor->work.output_records > 0 || executor->work.output_bytes > 0;
    ag_adder_free(&successes);
    if (!may_have_output)
        return false;
    ag_scan *scan = ag_scan_begin(reader, AG_STAGES, AG_NO_KEY, AG_DESCENDING);
    ag_scan_unmask(scan);
    for (ag_stage stage; !has_output && ag_scan_next(scan, &stage);)
        has_output = stage.status == AG_STAGE_COMPLETE && stage.completion_time <= time &&
                     (stage.sums.output.records > 0 || stage.sums.output.bytes > 0);
    ag_scan_end(scan);
    return has_output;
}

/* Not every data source reports what it wrote, so the last few plans are read as well. */
bool ag_has_output(const ag_app_reader *app, int64_t time)
{
    bool has_output = false;
    int searched = 0;
    ag_scan *scan = ag_scan_begin(app->reader, AG_EXECUTIONS, AG_NO_KEY, AG_DESCENDING);
    ag_scan_unmask(scan);
    for (ag_execution query; !has_output && searched++ < SEARCHED_QUERIES && ag_scan_next(scan, &query);)
        has_output = ag_execution_status(&query) == AG_SQL_COMPLETED && query.completion_time <= time &&
                     effect_of_plan(app->reader, query.id).kind == AG_EFFECT_WRITE;
    ag_scan_end(scan);
    return has_output || has_stage_output(app->reader, time);
}
