/* Finds tasks that are much slower than the rest of their stage, because of their data, their host, or neither. */
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"
#include "insight/findings/stage_input.h"
#include "insight/findings/task_sample.h"

typedef struct {
    int64_t tasks, slow_tasks; /* Heavy tasks are not counted. */
    double slow_time;
    int64_t slowest_task, slowest_time;
} executor_tally;

/* A tail is the slow tasks that kept a stage running after the others had ended. */
typedef struct {
    int64_t count;
    ag_sampled_task last; /* It is valid only if `count` is not 0. */
    int64_t others_end;
} tail;

typedef struct {
    ag_report *report;
    const ag_stage_stats *stage;
    executor_tally *executors; /* It is indexed by a task's `executor`. */
    AG_VEC(size_t) used;       /* These executors have tasks of the stage. A run may have had thousands of others. */
    ag_sampled_task median;
    int64_t tasks;
    double work;
    tail slow;
} check;

/* Gives the first load in which the task stands out, or AG_LOADS. What it wrote counts only if it multiplied its rows.
 */
static ag_load_kind heavy_load(const check *in, const ag_sampled_task *task)
{
    for (ag_load_kind load = 0; load < AG_LOADS; load++)
        if ((double)task->loads[load] >= ag_threshold.heavy_task * fmax((double)in->median.loads[load], 1) &&
            (load != AG_RECORDS_WRITTEN || task->loads[load] > task->loads[AG_RECORDS_READ]))
            return load;
    return AG_LOADS;
}

static bool is_slower_by(const check *in, const ag_sampled_task *task, double ratio)
{
    double allowance = task->is_cold && heavy_load(in, task) == AG_LOADS ? ag_threshold.warm_up : 0;
    return (double)task->time - allowance >= ratio * fmax((double)in->median.time, 1);
}

static bool is_slow_executor(const executor_tally *tally)
{
    return (double)tally->slow_tasks >=
           fmax(ag_threshold.slow_host_tasks, ag_threshold.slow_host_share * (double)tally->tasks);
}

static double delay_by_tail(const check *in)
{
    const ag_run_stats *stats = in->report->stats;
    const ag_sampled_task *last = &in->slow.last;
    if (!in->slow.count)
        return 0;
    /* More data is work that must be done somewhere. A task that is only slow would vanish. */
    double slots = fmax(ag_curve_mean(&stats->held, ag_working_span(in->stage)) / stats->task_cores, 1);
    double even_end = heavy_load(in, last) < AG_LOADS ? (double)in->stage->first_launch + in->work / slots : 0;
    return fmin((double)last->end - fmax((double)in->slow.others_end, even_end),
                (double)(last->time - in->median.time));
}

static const char *describe_times(ag_draft *draft, const check *in, const tail *slow)
{
    const char *time = ag_add_figure(draft, "slow task", (double)slow->last.time, AG_UNIT_MILLIS);
    const char *median = ag_add_figure(draft, "median task", (double)in->median.time, AG_UNIT_MILLIS);
    ag_add_figure(draft, "slow tasks", (double)slow->count, AG_UNIT_COUNT);
    ag_add_figure(draft, "tasks", (double)in->tasks, AG_UNIT_COUNT);
    ag_link_stage(draft, in->stage, slow->last.id);
    return ag_arena_printf(draft->arena, "In %s, task %" PRId64 " %s %s against a median of %s",
                           ag_stage_label(draft, in->stage), slow->last.id,
                           slow->last.is_running ? "has run for" : "took", time, median)
        .ptr;
}

static bool has_shuffled_join(const ag_plan *plan, int64_t stage)
{
    AG_EACH (op, *plan)
        if (ag_runs_in(op, stage) &&
            (ag_str_is(op->facts.join_method, "sortMerge") || ag_str_is(op->facts.join_method, "shuffledHash")))
            return true;
    return false;
}

/* Adaptive execution splits only the partitions of a join. */
static const char *join_advice(ag_draft *draft, const ag_plan *plan, const ag_stage_stats *stage)
{
    static const char *const switches[] = {"spark.sql.adaptive.enabled", "spark.sql.adaptive.skewJoin.enabled"};
    if (!has_shuffled_join(plan, stage->id) || stage->is_streaming)
        return "";
    bool is_adaptive = false;
    AG_EACH (op, *plan)
        is_adaptive |= ag_str_starts(op->node->name, "AdaptiveSparkPlan");
    for (size_t i = is_adaptive; i < AG_COUNT(switches); i++)
        if (ag_str_is_nocase(ag_setting_in(draft->stats, stage->sql_id, switches[i]).value, "false"))
            return AG_PHRASE(draft, " Or set %s, which splits the skewed partitions of a join.",
                             ag_propose_setting(draft, stage->sql_id, switches[i], "true"));
    return " Or broadcast the smaller side of the join, if it fits in memory.";
}

static void advise_on_skew(ag_draft *draft, const check *in)
{
    ag_stage_input input = ag_input_of(in->report, in->stage);
    ag_str_list keys = input.op && input.op->facts.kind == AG_OP_SHUFFLE ? input.op->facts.keys : (ag_str_list){0};
    const char *key = keys.count ? ag_names_text(draft, keys) : "key";
    if (input.op)
        ag_link_operator(draft, input.plan, input.op);
    if (input.kind == AG_FROM_FILES || in->stage->shuffle_bytes < in->stage->input_bytes)
        AG_ADVISE(draft, "The input is split unevenly: %s. Rewrite it in even parts, or add %s straight after reading.",
                  in->stage->reading == AG_READS_COLUMNS
                      ? "a task reads whole row groups, and some have most of the rows"
                      : "some files or cached partitions are far larger than the rest",
                  ag_propose_code(draft, NULL, "repartition(%" PRId64 ")", in->stage->tasks));
    else if (input.kind == AG_FROM_JDBC)
        AG_ADVISE(draft, "The database's rows are split unevenly. Choose %s.",
                  ag_propose_code(draft, NULL, "a partitionColumn and bounds that spread them"));
    else if (!input.op)
        AG_ADVISE(draft,
                  "Count the rows by key to find the hot ones. Use %s, or combine before the shuffle with reduceByKey "
                  "or aggregateByKey.",
                  ag_propose_code(draft, NULL, "a salted key"));
    else
        AG_ADVISE(draft, "Count the rows by %s, and salt or filter the hot ones, such as null.%s", key,
                  join_advice(draft, input.plan, in->stage));
}

static void describe_data_skew(ag_draft *draft, const check *in, const tail *slow)
{
    static const struct {
        const char *verb, *noun, *own_name, *median_name;
        ag_figure_unit unit;
    } words[AG_LOADS] = {
        {"read", "", "its bytes read", "median bytes read", AG_UNIT_BYTES},
        {"read", " records", "its records read", "median records read", AG_UNIT_COUNT},
        {"wrote", " records", "its records written", "median records written", AG_UNIT_COUNT},
    };
    ag_load_kind load = AG_MIN(heavy_load(in, &slow->last), AG_RECORDS_WRITTEN);
    const char *times = describe_times(draft, in, slow);
    const char *own = ag_add_figure(draft, words[load].own_name, (double)slow->last.loads[load], words[load].unit);
    const char *median =
        ag_add_figure(draft, words[load].median_name, (double)in->median.loads[load], words[load].unit);
    double spilled = (double)in->stage->disk_spilled;
    AG_DESCRIBE(draft, "%s, and %s %s%s against %s.%s", times, words[load].verb, own, words[load].noun, median,
                spilled < ag_threshold.spill_bytes
                    ? ""
                    : AG_PHRASE(draft, " The stage also spilled %s.",
                                ag_add_figure(draft, "spilled to disk", spilled, AG_UNIT_BYTES)));
    if (load == AG_RECORDS_WRITTEN)
        AG_ADVISE(draft, "A few input rows make most of the output. Find the key that a join or an explode multiplies, "
                         "and filter it out or repartition before that step.");
    else
        advise_on_skew(draft, in);
}

/* Spark does not speculate in local mode. */
static bool could_speculate(const ag_run_stats *stats)
{
    return !stats->is_local && !ag_setting_is(stats, "spark.speculation", "true");
}

static void describe_stragglers(ag_draft *draft, const check *in, const tail *slow)
{
    AG_DESCRIBE(draft, "%s, and neither its data nor its host explains that.", describe_times(draft, in, slow));
    AG_ADVISE(draft,
              "Look in the executor's log for what task %" PRId64 " waited on, such as a remote call or a costly "
              "record.%s",
              slow->last.id,
              could_speculate(draft->stats) ? AG_PHRASE(draft, " If it is another task in each run, set %s.",
                                                        ag_propose_setting(draft, AG_NONE, "spark.speculation", "true"))
                                            : "");
    const ag_executor_table *executors = &in->report->stats->executors;
    if ((size_t)slow->last.executor < executors->count)
        ag_link_executor(draft, executors->items[slow->last.executor].id);
}

/* The host is to blame if no executor there kept up. */
static const char *slow_host_name(ag_draft *draft, const check *in, const ag_executor_info *slow)
{
    const ag_executor_table *executors = &in->report->stats->executors;
    const char *host = ag_short_name(draft, slow->host);
    AG_EACH (index, in->used)
        if (*index < executors->count && in->executors[*index].tasks && !is_slow_executor(&in->executors[*index]) &&
            ag_str_eq(executors->items[*index].host, slow->host))
            return ag_arena_printf(draft->arena, "executor %s on %s", ag_short_name(draft, slow->id), host).ptr;
    return ag_arena_printf(draft->arena, "host %s", host).ptr;
}

static void report_slow_executor(const check *in, size_t index, double delay)
{
    const ag_run_stats *stats = in->report->stats;
    const ag_executor_info *executor = &stats->executors.items[index];
    const executor_tally *tally = &in->executors[index];
    double median = (double)in->median.time;
    ag_cost cost = ag_cost_of_work(stats, in->stage, tally->slow_time - median * (double)tally->slow_tasks);
    cost.wall = fmax(cost.wall, ag_cost_of_delay(stats, in->stage, delay, AG_NO_SLOW_TASKS).wall);
    ag_draft *draft = ag_report_add(in->report, AG_FINDING_SLOW_HOST, ag_stable_hash(executor->host, 0), cost);
    if (!draft)
        return;
    draft->stage = in->stage;
    const char *name = slow_host_name(draft, in, executor);
    const char *count = ag_add_count(draft, "slow tasks there", (double)tally->slow_tasks, "task");
    const char *mean = ag_add_figure(draft, "their mean", tally->slow_time / (double)tally->slow_tasks, AG_UNIT_MILLIS);
    AG_DESCRIBE(draft, "In %s, %s took %s for each of %s against a median of %s, on no more data than the others.",
                ag_stage_label(draft, in->stage), name, mean, count,
                ag_add_figure(draft, "median task", median, AG_UNIT_MILLIS));
    AG_ADVISE(draft, "Check the disks, network and other load of %s, or take it out of the cluster.%s", name,
              could_speculate(stats) ? " Meanwhile spark.speculation can run its slow tasks elsewhere." : "");
    ag_link_stage(draft, in->stage, AG_NONE);
    ag_link_stage(draft, in->stage, tally->slowest_task);
    ag_link_executor(draft, executor->id);
}

static void tally_executor(check *in, const ag_sampled_task *task)
{
    executor_tally *tally = &in->executors[task->executor];
    bool is_slow = is_slower_by(in, task, ag_threshold.slow_host);
    bool may_be_warming_up = !is_slow && task->is_cold && task->time > in->median.time;
    if (task->is_running || may_be_warming_up || heavy_load(in, task) < AG_LOADS)
        return;
    if (!tally->tasks++)
        AG_PUSH(in->used, (size_t)task->executor);
    if (!is_slow)
        return;
    tally->slow_time += (double)task->time;
    if (!tally->slow_tasks++ || task->time > tally->slowest_time) {
        tally->slowest_task = task->id;
        tally->slowest_time = task->time;
    }
}

static void tally_task(void *context, const ag_sampled_task *task)
{
    check *in = context;
    in->tasks++;
    in->work += (double)task->time;
    tally_executor(in, task);
    if (!is_slower_by(in, task, ag_threshold.slow_task))
        in->slow.others_end = AG_MAX(in->slow.others_end, task->end);
    else if (!in->slow.count++ || task->end > in->slow.last.end)
        in->slow.last = *task;
}

/* Where slow tasks are common, some executor has mostly those by chance. */
static bool are_slow_tasks_confined(const check *in)
{
    double tasks = 0, slow_tasks = 0;
    AG_EACH (index, in->used)
        if (!is_slow_executor(&in->executors[*index])) {
            tasks += (double)in->executors[*index].tasks;
            slow_tasks += (double)in->executors[*index].slow_tasks;
        }
    return slow_tasks <= ag_threshold.slow_elsewhere * tasks;
}

/* A host that takes twice as long explains no task that takes a hundred times as long. */
static bool host_explains(const check *in, size_t index)
{
    const executor_tally *tally = &in->executors[index];
    return (double)in->slow.last.time < ag_threshold.slow_task * tally->slow_time / (double)tally->slow_tasks;
}

/* An executor's slowest task is no evidence against it if that is also far slower than the others there. */
static void drop_outlier(executor_tally *tally)
{
    double others = tally->slow_time - (double)tally->slowest_time;
    if (tally->slow_tasks < 2 ||
        (double)tally->slowest_time < ag_threshold.slow_task * others / (double)(tally->slow_tasks - 1))
        return;
    tally->slow_time = others;
    tally->slow_tasks--;
    tally->tasks--;
}

static void run_check(check *in)
{
    const ag_run_stats *stats = in->report->stats;
    ag_sample_tasks(stats, in->stage, tally_task, in);
    const tail *slow = &in->slow;
    /* Without its slow tasks, a stage that hung would have ended no sooner. */
    double delay = ag_bitset_has(&in->report->hung, in->stage - stats->stages.items) ? 0 : delay_by_tail(in);
    bool is_heavy = slow->count && heavy_load(in, &slow->last) < AG_LOADS;
    AG_SORT(in->used, ag_compare_i64s);
    AG_EACH (index, in->used)
        if (*index < stats->executors.count)
            drop_outlier(&in->executors[*index]);
    bool are_confined = are_slow_tasks_confined(in);
    AG_EACH (used, in->used) {
        size_t index = *used;
        if (!are_confined || index == stats->executors.count || !is_slow_executor(&in->executors[index]))
            continue;
        bool has_tail = slow->count && !is_heavy && (size_t)slow->last.executor == index && host_explains(in, index);
        report_slow_executor(in, index, has_tail ? delay : 0);
        delay = has_tail ? 0 : delay;
    }
    ag_cost cost = ag_cost_of_delay(stats, in->stage, delay, is_heavy ? AG_EVEN_TASKS : AG_NO_SLOW_TASKS);
    if (!slow->count || cost.wall < ag_threshold.min_delay)
        return;
    if (is_heavy)
        ag_bitset_add(&in->report->skewed, in->stage - stats->stages.items);
    ag_draft *draft =
        ag_report_stage(in->report, is_heavy ? AG_FINDING_DATA_SKEW : AG_FINDING_STRAGGLERS, in->stage, cost);
    if (draft)
        (is_heavy ? describe_data_skew : describe_stragglers)(draft, in, slow);
}

void ag_find_skew(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    ag_candidates stages = {0};
    AG_EACH (stage, stats->stages)
        if (stage->succeeded + stage->running > 1 && ag_length(ag_working_span(stage)) >= ag_threshold.min_delay)
            AG_PUSH(stages, (ag_candidate){stage->span.to - stage->first_launch, stage});
    ag_keep_longest(&stages);
    executor_tally *executors = ag_alloc((stats->executors.count + 1) * sizeof *executors);
    AG_EACH (candidate, stages) {
        const ag_stage_stats *stage = candidate->item;
        check in = {report, stage, executors, .slow.others_end = stage->first_launch};
        if (ag_median_task(stats, stage, &in.median))
            run_check(&in);
        AG_EACH (index, in.used)
            executors[*index] = (executor_tally){0};
        free(in.used.items);
    }
    free(executors);
    free(stages.items);
}
