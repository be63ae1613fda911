/* Finds small files, oversized broadcasts and joins that multiply rows in the metrics of a query's operators. */
#include "insight/core/executions.h"
#include "insight/findings/files.h"
#include "insight/findings/rules.h"

#define ROWS "number of output rows"

typedef struct {
    ag_report *report;
    const ag_query_stats *query;
    ag_measured_plan plan;
    ag_map *claimed; /* This has the task time that findings have claimed, by stage and kind. */
    /* Each node got this many rows from all its children, and from the largest. Negative means unknown. */
    double *rows_in, *largest_side;
} check;

/* Spark 2 puts the unit after the name. */
static const ag_metric_value *metric_of(const ag_measured_plan *plan, const ag_plan_node *node, const char *name)
{
    AG_EACH (metric, node->metrics) {
        ag_str rest = ag_str_from(metric->name, strlen(name));
        if (ag_str_starts(metric->name, name) &&
            (!rest.len || ag_str_starts(rest, " (") || ag_str_starts(rest, " total (")))
            return ag_plan_value(plan, metric);
    }
    return NULL;
}

static double total_of(const check *in, const ag_plan_node *node, const char *name)
{
    const ag_metric_value *value = metric_of(&in->plan, node, name);
    return value ? fmax((double)value->total, 0) : 0;
}

static bool is_named(const ag_plan_node *node, const char *part)
{
    return ag_str_find(node->name, ag_str_of(part));
}

static bool is_join(const ag_plan_node *node)
{
    return is_named(node, "Join") || is_named(node, "CartesianProduct");
}

/* Finds the longest of the stages that reported the metric, if any did. */
static const ag_stage_stats *stage_of(const check *in, const ag_metric_value *value)
{
    const ag_stage_stats *longest = NULL;
    for (size_t i = 0; value && i < value->stage_ids.count; i++) {
        const ag_stage_stats *stage = ag_find_stage_stats(in->report->stats, value->stage_ids.items[i]);
        longest = stage && (!longest || stage->task_time > longest->task_time) ? stage : longest;
    }
    return longest;
}

/* Several operators may run in one stage, but together they cannot have cost more than its task time. */
static ag_cost cost_within(const check *in, ag_finding_kind kind, const ag_stage_stats *stage, double task_time)
{
    if (!stage)
        return (ag_cost){0};
    int64_t *claimed =
        &ag_map_put_id(in->claimed, (stage - in->report->stats->stages.items) * AG_FINDING_KINDS + kind)->number;
    task_time = fmax(fmin(task_time, (double)(stage->task_time - *claimed)), 0);
    *claimed += llround(task_time);
    return ag_cost_of_work(in->report->stats, stage, task_time);
}

static ag_cost cost_in_driver(const check *in, double time)
{
    time = fmin(time, ag_length(in->query->span));
    return (ag_cost){time, time * ag_curve_mean(&in->report->stats->held, in->query->span)};
}

static ag_draft *report_node(const check *in, ag_finding_kind kind, const ag_plan_node *node,
                             const ag_stage_stats *stage, ag_cost cost)
{
    int64_t id = node - in->plan.graph.nodes.items;
    ag_draft *draft = ag_report_add(in->report, kind, ag_stable_hash(node->name, in->query->site + (uint64_t)id), cost);
    if (draft)
        ag_link_node(draft, in->query->id, id, node->name);
    if (draft && stage)
        ag_link_stage(draft, stage, AG_NONE);
    return draft;
}

static const char *query_label(ag_draft *draft, const check *in)
{
    return ag_arena_printf(draft->arena, "query %" PRId64, in->query->id).ptr;
}

static void check_scan(const check *in, const ag_plan_node *node)
{
    double files = total_of(in, node, "number of files read") + total_of(in, node, "number of files") +
                   total_of(in, node, "files read");
    if (files < ag_threshold.many_files)
        return;
    const ag_stage_stats *stage = stage_of(in, metric_of(&in->plan, node, ROWS));
    double bytes = total_of(in, node, "size of files read");
    bytes = bytes || !stage ? bytes : (double)stage->input_bytes; /* Spark 2 does not report the size. */
    if (!ag_are_small_files(files, bytes))
        return;
    ag_cost cost = ag_cost_sum(cost_within(in, AG_FINDING_SMALL_FILES_READ, stage, ag_needless_file_time(files, bytes)),
                               cost_in_driver(in, total_of(in, node, "metadata time")));
    ag_draft *draft = report_node(in, AG_FINDING_SMALL_FILES_READ, node, stage, cost);
    if (draft)
        ag_describe_small_reads(draft, query_label(draft, in), files, bytes);
}

/* The driver reports what a write did, so no metric names the stage. It is the query's last. */
static const ag_stage_stats *last_stage(const check *in)
{
    ag_reader *reader = in->report->stats->app->reader;
    ag_execution execution;
    if (!ag_read(reader, AG_EXECUTIONS, AG_KEY(in->query->id), &execution))
        return NULL;
    const ag_stage_stats *last = NULL;
    AG_EACH (id, execution.stage_ids) {
        const ag_stage_stats *stage = ag_find_stage_stats(in->report->stats, *id);
        last = stage && (!last || stage->span.to > last->span.to) ? stage : last;
    }
    return last;
}

static void check_write(const check *in, const ag_plan_node *node)
{
    double files = total_of(in, node, "number of written files");
    double bytes = total_of(in, node, "written output") + total_of(in, node, "bytes of written output");
    if (!ag_are_small_files(files, bytes))
        return;
    const ag_stage_stats *stage = last_stage(in);
    ag_cost cost =
        ag_cost_sum(cost_within(in, AG_FINDING_SMALL_FILES_WRITTEN, stage, ag_needless_file_time(files, bytes)),
                    cost_in_driver(in, total_of(in, node, "job commit time")));
    ag_draft *draft = report_node(in, AG_FINDING_SMALL_FILES_WRITTEN, node, stage, cost);
    if (draft)
        ag_describe_small_writes(draft, query_label(draft, in), files, bytes);
}

static void check_broadcast(const check *in, const ag_plan_node *node)
{
    double bytes = total_of(in, node, "data size");
    if (bytes < ag_threshold.broadcast_bytes)
        return;
    double time = total_of(in, node, "time to collect") + total_of(in, node, "time to build") +
                  total_of(in, node, "time to broadcast");
    ag_draft *draft = report_node(in, AG_FINDING_LARGE_BROADCAST, node, NULL, cost_in_driver(in, time));
    if (!draft)
        return;
    const char *size = ag_add_figure(draft, "size in memory", bytes, AG_UNIT_BYTES);
    AG_DESCRIBE(draft, "Query %" PRId64 " broadcast %s, which took %s to collect, build and send.", in->query->id, size,
                ag_add_figure(draft, "time to make it", time, AG_UNIT_MILLIS));
    AG_ADVISE(draft, "Select fewer columns and rows of that side before the join. Or shuffle instead: remove the "
                     "broadcast hint, or lower spark.sql.autoBroadcastJoinThreshold.");
}

static void check_join(const check *in, const ag_plan_node *node)
{
    size_t id = (size_t)(node - in->plan.graph.nodes.items);
    double rows = total_of(in, node, ROWS), side = in->largest_side[id];
    if (rows < ag_threshold.join_rows || in->rows_in[id] <= 0 || rows < ag_threshold.join_growth * side)
        return;
    const ag_stage_stats *stage = stage_of(in, metric_of(&in->plan, node, ROWS));
    ag_cost cost =
        cost_within(in, AG_FINDING_EXPLODING_JOIN, stage, stage ? (double)stage->run_time * (1 - side / rows) : 0);
    ag_draft *draft = report_node(in, AG_FINDING_EXPLODING_JOIN, node, stage, cost);
    if (!draft)
        return;
    const char *made = ag_add_figure(draft, "rows out", rows, AG_UNIT_COUNT);
    const char *growth = ag_add_figure(draft, "growth", rows / side, AG_UNIT_RATIO);
    AG_DESCRIBE(draft, "In query %" PRId64 ", %s made %s rows, %s the %s of its larger side.", in->query->id,
                ag_short_name(draft, node->name), made, growth,
                ag_add_figure(draft, "rows of the larger side", side, AG_UNIT_COUNT));
    if (is_named(node, "NestedLoop") || is_named(node, "Cartesian"))
        AG_ADVISE(draft, "The join has no equality between its sides, so it pairs every row with every other. Add one, "
                         "for a range by putting both sides into buckets.");
    else
        AG_ADVISE(draft, "The key repeats on both sides. Check that the condition has all of the key's columns, or "
                         "deduplicate or aggregate one side first.");
}

/* An operator that counts no rows, such as a sort, passes on what it gets. */
static double rows_out(const check *in, size_t id)
{
    const ag_plan_node *node = &in->plan.graph.nodes.items[id];
    const ag_metric_value *rows = metric_of(&in->plan, node, ROWS);
    rows = rows ? rows : metric_of(&in->plan, node, "shuffle records written");
    if (rows)
        return fmax((double)rows->total, 0);
    return in->largest_side[id] < 0 || is_join(node) ? -1 : in->rows_in[id];
}

static int compare_parents(const void *left, const void *right)
{
    return AG_COMPARE(((const ag_plan_edge *)right)->to, ((const ag_plan_edge *)left)->to);
}

/* Children are numbered after their parents, except for reused exchanges, which count their own rows. */
static void count_rows_in(check *in, ag_arena *arena)
{
    size_t count = in->plan.graph.nodes.count;
    in->rows_in = AG_ARENA_NEW(arena, double, count);
    in->largest_side = AG_ARENA_NEW(arena, double, count);
    for (size_t id = 0; id < count; id++)
        in->largest_side[id] = -1;
    AG_SORT(in->plan.graph.edges, compare_parents);
    AG_EACH (edge, in->plan.graph.edges) {
        if ((uint64_t)edge->from >= count || (uint64_t)edge->to >= count)
            continue;
        double rows = rows_out(in, (size_t)edge->from);
        in->rows_in[edge->to] = rows < 0 || in->rows_in[edge->to] < 0 ? -1 : in->rows_in[edge->to] + rows;
        in->largest_side[edge->to] = fmax(in->largest_side[edge->to], rows);
    }
}

static void run_check(ag_report *report, const ag_query_stats *query, ag_reader *reader)
{
    ag_map claimed = {0};
    check in = {report, query, ag_read_plan(reader, query->id), &claimed};
    AG_EACH (node, in.plan.graph.nodes) {
        if (is_join(node)) {
            if (!in.rows_in)
                count_rows_in(&in, reader->arena);
            check_join(&in, node);
        } else if (is_named(node, "BroadcastExchange")) {
            check_broadcast(&in, node);
        } else if (is_named(node, "Scan")) {
            check_scan(&in, node);
        } else {
            check_write(&in, node);
        }
    }
    ag_map_free(&claimed);
}

void ag_find_plan_problems(ag_report *report)
{
    ag_candidates queries = {0};
    AG_EACH (query, report->stats->queries)
        AG_PUSH(queries, (ag_candidate){query->span.to - query->span.from, query});
    ag_keep_longest(&queries);
    ag_reader *reader = report->stats->app->reader;
    ag_arena for_plan = {0}, *saved = reader->arena;
    reader->arena = &for_plan;
    AG_EACH (candidate, queries) {
        run_check(report, candidate->item, reader);
        ag_arena_reset(&for_plan);
    }
    reader->arena = saved;
    ag_arena_free(&for_plan);
    free(queries.items);
}

static bool is_from_stage(const ag_metric_value *value, int64_t stage)
{
    return value && value->stage_ids.count &&
           bsearch(&stage, value->stage_ids.items, value->stage_ids.count, sizeof stage, ag_compare_i64s);
}

bool ag_link_busiest_operator(const ag_report *report, ag_draft *draft)
{
    const ag_stage_stats *stage = draft->stage;
    ag_measured_plan plan = ag_read_plan(report->stats->app->reader, stage->sql_id);
    const ag_plan_node *busiest = NULL;
    int64_t most_spilled = 0;
    AG_EACH (node, plan.graph.nodes) {
        const ag_metric_value *spill = metric_of(&plan, node, "spill size");
        if (is_from_stage(spill, stage->id) && spill->total > most_spilled) {
            busiest = node;
            most_spilled = spill->total;
        } else if (!busiest && is_join(node) && is_from_stage(metric_of(&plan, node, ROWS), stage->id)) {
            busiest = node;
        }
    }
    if (busiest)
        ag_link_node(draft, stage->sql_id, busiest - plan.graph.nodes.items, busiest->name);
    return busiest;
}
