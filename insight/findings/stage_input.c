#include "insight/findings/stage_input.h"

#include "insight/core/items.h"
#include "insight/core/rdd_graph.h"
#include "insight/findings/settings.h"

#define SHUFFLE_PARTITIONS "spark.sql.shuffle.partitions"
#define MERGING "spark.sql.adaptive.coalescePartitions."

static const ag_operator *find_in_stage(const ag_plan *plan, int64_t stage, ag_operator_kind kind)
{
    const ag_operator *largest = NULL;
    AG_EACH (op, *plan)
        if (op->facts.kind == kind &&
            (kind == AG_OP_SHUFFLE ? ag_is_read_in(plan, op, stage) : ag_runs_in(op, stage)) &&
            (!largest || op->work.rows_out > largest->work.rows_out))
            largest = op;
    return largest;
}

static ag_stage_input input_by_shuffle(const ag_plan *plan, const ag_operator *shuffle, const ag_stage_stats *stage)
{
    const ag_operator_facts *facts = &shuffle->facts;
    if (ag_str_is(facts->requested_by, "program") && facts->partitions == stage->tasks &&
        !ag_str_find(shuffle->node->description, AG_STR("_BY_COL")) &&
        !ag_str_find(shuffle->node->description, AG_STR("REBALANCE")))
        return (ag_stage_input){AG_FROM_REPARTITION, plan, shuffle};
    if (ag_str_is(facts->partitioning, "single") && stage->tasks == 1) {
        const ag_operator *above = ag_operator_above(
            plan, shuffle, 1U << AG_OP_SORT | 1U << AG_OP_WRAPPER | 1U << AG_OP_CONVERSION | 1U << AG_OP_SHUFFLE_READ);
        return above && above->facts.kind == AG_OP_WINDOW ? (ag_stage_input){AG_FROM_GLOBAL_WINDOW, plan, above}
                                                          : (ag_stage_input){AG_FROM_GATHERING, plan, shuffle};
    }
    return (ag_stage_input){facts->partitions > stage->tasks ? AG_FROM_MERGED_SHUFFLE : AG_FROM_SHUFFLE, plan, shuffle};
}

static ag_stage_input input_by_plan(const ag_plan *plan, const ag_stage_stats *stage)
{
    const ag_operator *op = find_in_stage(plan, stage->id, AG_OP_COALESCE);
    if (op && op->facts.partitions == stage->tasks)
        return (ag_stage_input){AG_FROM_COALESCE, plan, op};
    if (stage->shuffle_bytes >= stage->input_bytes && (op = find_in_stage(plan, stage->id, AG_OP_SHUFFLE)))
        return input_by_shuffle(plan, op, stage);
    if ((op = find_in_stage(plan, stage->id, AG_OP_SCAN))) {
        bool has_files = op->work.files != AG_NONE || op->facts.dataset.path.ptr || stage->reading;
        return (ag_stage_input){ag_str_is(op->facts.dataset.format, "jdbc") ? AG_FROM_JDBC
                                : has_files                                 ? AG_FROM_FILES
                                                                            : AG_FROM_SOURCE,
                                plan, op};
    }
    op = find_in_stage(plan, stage->id, AG_OP_SOURCE);
    return (ag_stage_input){op ? AG_FROM_SOURCE : AG_FROM_UNKNOWN, plan, op};
}

static ag_input_kind input_by_graph(const ag_app_reader *app, const ag_stage_stats *stage)
{
    ag_item_record record;
    if (!ag_item_read(app, &ag_stage_items, stage->id, stage->attempt, &record))
        return AG_FROM_UNKNOWN;
    ag_stage_graph graph = ag_read_stage_graph(app, &record.stage);
    ag_input_kind kind = stage->reading ? AG_FROM_FILES : stage->shuffle_bytes ? AG_FROM_UNKNOWN : AG_FROM_SOURCE;
    AG_EACH (rdd, graph.rdds) {
        ag_str scope = rdd->scopes.count ? rdd->scopes.items[0].name : AG_NO_STR;
        if (rdd->is_cached && stage->input_bytes)
            return AG_FROM_UNKNOWN;
        if (ag_str_is(rdd->name, "CoalescedRDD"))
            kind = ag_str_is(scope, "repartition") ? AG_FROM_REPARTITION : AG_FROM_COALESCE;
        else if (kind == AG_FROM_UNKNOWN &&
                 (ag_str_is(rdd->name, "ShuffledRDD") || ag_str_is(rdd->name, "CoGroupedRDD")))
            kind = AG_FROM_RDD_SHUFFLE;
        else if (kind == AG_FROM_UNKNOWN && ag_str_is(scope, "Exchange"))
            kind = AG_FROM_SHUFFLE;
    }
    return kind;
}

ag_stage_input ag_input_of(ag_report *report, const ag_stage_stats *stage)
{
    ag_stage_input input = input_by_plan(ag_report_plan(report, stage->sql_id), stage);
    if (!input.op)
        input.kind = input_by_graph(report->stats->app, stage);
    return input;
}

const char *ag_repartition_call(ag_draft *draft, const ag_stage_input *input, double partitions)
{
    if (input->kind == AG_FROM_COALESCE)
        return AG_PHRASE(draft, "coalesce(%.0f)", partitions);
    ag_str_list keys = input->op ? input->op->facts.keys : (ag_str_list){0};
    bool is_by_range = input->op && ag_str_is(input->op->facts.partitioning, "range");
    return AG_PHRASE(draft, "repartition%s(%.0f%s%s)", is_by_range ? "ByRange" : "", partitions, keys.count ? ", " : "",
                     ag_names_text(draft, keys));
}

/* A coalesce also narrows all that comes before it in its stage, and cannot make more partitions than it gets. */
static const char *change_call(ag_draft *draft, const ag_stage_stats *stage, const ag_stage_input *input, double wanted)
{
    const char *current = ag_repartition_call(draft, input, (double)stage->tasks);
    if (input->kind == AG_FROM_COALESCE && wanted > (double)stage->tasks)
        return AG_PHRASE(draft, "replace %s with %s; for few output files, repartition again just before the write",
                         current, ag_propose_code(draft, current, "repartition(%.0f)", wanted));
    return AG_PHRASE(draft, "change %s to %s", current,
                     ag_propose_code(draft, current, "%s", ag_repartition_call(draft, input, wanted)));
}

/* With parallelismFirst, Spark merges partitions only up to the least size, or to one for each core. */
static const char *merge_less(ag_draft *draft, const ag_stage_stats *stage, double wanted)
{
    double kibibytes = fmax(floor((double)stage->shuffle_bytes / wanted / 1024), 1);
    bool is_at_least =
        kibibytes < 1024 &&
        ag_str_is_nocase(ag_setting_in(draft->stats, stage->sql_id, MERGING "parallelismFirst").value, "true");
    return AG_PHRASE(
        draft, "have adaptive execution merge less: set %s",
        ag_propose_setting(draft, stage->sql_id,
                           is_at_least ? MERGING "minPartitionSize" : "spark.sql.adaptive.advisoryPartitionSizeInBytes",
                           "%.0fk", kibibytes));
}

/* A setting is named only if the stage has as many partitions as it says. */
static const char *change_shuffle(ag_draft *draft, const ag_stage_stats *stage, const char *setting, double wanted)
{
    if (!ag_setting_has_number(draft->stats, stage->sql_id, setting, stage->tasks))
        return AG_PHRASE(draft, "give the operation that shuffles %s",
                         ag_propose_code(draft, NULL, "numPartitions=%.0f", wanted));
    return AG_PHRASE(draft, "set %s%s", ag_propose_setting(draft, stage->sql_id, setting, "%.0f", wanted),
                     stage->is_streaming ? ", which takes a new checkpoint if the query has state" : "");
}

const char *ag_propose_partitions(ag_draft *draft, const ag_stage_stats *stage, const ag_stage_input *input,
                                  double wanted)
{
    bool are_more = wanted > (double)stage->tasks;
    switch (input->kind) {
    case AG_FROM_REPARTITION:
    case AG_FROM_COALESCE:
        return change_call(draft, stage, input, wanted);
    case AG_FROM_MERGED_SHUFFLE:
        if (are_more && input->op->facts.partitions >= (int64_t)fmin(wanted, INT32_MAX))
            return merge_less(draft, stage, wanted);
        return AG_PHRASE(draft, "set %s", ag_propose_setting(draft, stage->sql_id, SHUFFLE_PARTITIONS, "%.0f", wanted));
    case AG_FROM_SHUFFLE:
        return change_shuffle(draft, stage, SHUFFLE_PARTITIONS, wanted);
    case AG_FROM_RDD_SHUFFLE:
        return change_shuffle(draft, stage, "spark.default.parallelism", wanted);
    case AG_FROM_JDBC:
        return AG_PHRASE(draft, "read with %s%s", ag_propose_code(draft, NULL, "numPartitions=%.0f", wanted),
                         are_more ? ", a partitionColumn and its bounds" : "");
    case AG_FROM_FILES:
        return AG_PHRASE(draft, "add %s straight after reading",
                         ag_propose_code(draft, NULL, "%s(%.0f)", are_more ? "repartition" : "coalesce", wanted));
    case AG_FROM_SOURCE:
        return AG_PHRASE(draft, "give the source %s", ag_propose_code(draft, NULL, "numPartitions=%.0f", wanted));
    default:
        return NULL;
    }
}
