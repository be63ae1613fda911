/* Finds joins that multiply rows, pair all rows or shuffle needlessly, and oversized broadcasts. */
#include "insight/findings/plan_check.h"
#include "insight/findings/settings.h"
#include "insight/plan/metrics.h"

static const char *join_name(ag_draft *draft, const ag_operator *join)
{
    const char *name = ag_short_name(draft, ag_str_trim(join->node->name));
    return join->facts.keys.count ? AG_PHRASE(draft, "%s on %s", name, ag_names_text(draft, join->facts.keys)) : name;
}

void ag_check_broadcast(const ag_plan_check *in, const ag_operator *broadcast)
{
    double bytes = (double)broadcast->work.bytes;
    if (bytes < ag_threshold.broadcast_bytes)
        return;
    double time = ag_named_total(in->plan, broadcast, "time to collect") +
                  ag_named_total(in->plan, broadcast, "time to build") +
                  ag_named_total(in->plan, broadcast, "time to broadcast");
    ag_draft *draft = ag_report_operator(in, AG_FINDING_LARGE_BROADCAST, broadcast, ag_cost_in_driver(in, time));
    if (!draft)
        return;
    const char *size = ag_add_figure(draft, "size in memory", bytes, AG_UNIT_BYTES),
               *table = ag_table_text(draft, in->plan, broadcast);
    AG_DESCRIBE(draft, "Query %" PRId64 " broadcast %s%s%s, which took %s to collect, build and send.", in->query->id,
                size, table ? " of " : "", table ? table : "",
                ag_add_figure(draft, "time to make it", time, AG_UNIT_MILLIS));
    ag_str limit = ag_setting_in(draft->stats, in->query->id, "spark.sql.autoBroadcastJoinThreshold").value;
    AG_ADVISE(draft, "Select %s of that side before the join. Or shuffle instead: remove the broadcast hint%s.",
              ag_propose_code(draft, NULL, "fewer columns and rows"),
              ag_str_starts(limit, "-")
                  ? ""
                  : AG_PHRASE(draft, ", or without one lower spark.sql.autoBroadcastJoinThreshold from %s",
                              ag_short_name(draft, limit)));
}

static void check_growth(const ag_plan_check *in, const ag_operator *join, double side)
{
    double rows = (double)join->work.rows_out;
    if (rows < ag_threshold.join_rows || rows < ag_threshold.join_growth * side)
        return;
    const ag_stage_stats *stage = ag_stage_of_operator(in, join);
    ag_cost cost = ag_claim_time(in, stage, stage ? (double)stage->run_time * (1 - side / rows) : 0);
    ag_draft *draft = ag_report_operator(in, AG_FINDING_EXPLODING_JOIN, join, cost);
    if (!draft)
        return;
    const char *made = ag_add_figure(draft, "rows out", rows, AG_UNIT_COUNT);
    const char *growth = ag_add_figure(draft, "growth", rows / side, AG_UNIT_RATIO);
    AG_DESCRIBE(draft, "In query %" PRId64 ", %s made %s rows, %s the %s of its larger side.", in->query->id,
                join_name(draft, join), made, growth,
                ag_add_figure(draft, "rows of the larger side", side, AG_UNIT_COUNT));
    AG_ADVISE(draft,
              "The key repeats on both sides. Check that the condition has all of the key's columns, or make it %s by "
              "deduplicating or aggregating.",
              ag_propose_code(draft, NULL, "unique on one side"));
}

static void check_pairs(const ag_plan_check *in, const ag_operator *join, double left, double right)
{
    if (left * right < ag_threshold.join_pairs || fmin(left, right) < ag_threshold.narrow_side)
        return;
    ag_cost cost = ag_claim_time(in, ag_stage_of_operator(in, join), join->work.own_time);
    ag_draft *draft = ag_report_operator(in, AG_FINDING_CROSS_JOIN, join, cost);
    if (!draft)
        return;
    const char *pairs = ag_add_figure(draft, "pairs of rows", left * right, AG_UNIT_COUNT);
    const char *condition = join->facts.condition.ptr ? ag_short_name(draft, join->facts.condition) : NULL;
    AG_DESCRIBE(draft, "In query %" PRId64 ", %s went through %s pairs of rows%s%s, and kept %s.", in->query->id,
                join_name(draft, join), pairs, condition ? " for the condition " : "", condition ? condition : "",
                ag_add_figure(draft, "rows out", fmax((double)join->work.rows_out, 0), AG_UNIT_COUNT));
    if (condition)
        AG_ADVISE(draft,
                  "Add %s. For a range, put both sides into buckets and join on the bucket too; split an OR into a "
                  "union of joins.",
                  ag_propose_code(draft, condition, "an equality between the sides"));
    else
        AG_ADVISE(draft, "The join has no condition. If every pair is not what you meant, give it one.");
}

/* Gives the shuffle that the planner put under one side of a join, and adds up the time that it and its sort took. */
static const ag_operator *shuffle_under(const ag_plan *plan, const ag_operator *op, double *sorting)
{
    for (const ag_operator *next; op->facts.kind != AG_OP_SHUFFLE; op = next) {
        ag_operator_kind kind = op->facts.kind;
        next = ag_only_input(plan, op);
        if (!next || next->id <= op->id ||
            (kind != AG_OP_SORT && kind != AG_OP_SHUFFLE_READ && kind != AG_OP_WRAPPER && kind != AG_OP_CONVERSION))
            return NULL;
        *sorting += op->work.own_time;
    }
    return ag_str_is(op->facts.requested_by, "program") ? NULL : op;
}

/* The side whose rows are all kept cannot be the one that is broadcast. */
static bool can_broadcast(ag_str type, bool is_left)
{
    return ag_str_is(type, "Inner") || ag_str_is(type, "Cross") ||
           (is_left ? ag_str_is(type, "RightOuter") : ag_str_starts(type, "Left") || ag_str_is(type, "ExistenceJoin"));
}

static void check_small_side(const ag_plan_check *in, const ag_operator *join, bool is_left)
{
    const ag_plan *plan = in->plan;
    double unused = 0, sorting = 0;
    const ag_operator *small = shuffle_under(plan, &plan->items[join->inputs.items[!is_left]], &unused);
    const ag_operator *large = shuffle_under(plan, &plan->items[join->inputs.items[is_left]], &sorting);
    double size = small ? ag_named_total(plan, small, "data size") : 0,
           other = large ? ag_named_total(plan, large, "data size") : 0;
    if (!can_broadcast(join->facts.join_type, is_left) || !size || size > ag_threshold.small_side ||
        other < fmax(ag_threshold.side_ratio * size, ag_threshold.large_side))
        return;
    const ag_stage_stats *writer =
        ag_stage_of_operator(in, ag_only_input(plan, large) ? ag_only_input(plan, large) : large);
    ag_cost cost = ag_cost_sum(ag_claim_time(in, ag_stage_of_operator(in, join), sorting + large->work.own_time / 2),
                               ag_claim_time(in, writer, large->work.own_time / 2));
    ag_draft *draft = ag_report_operator(in, AG_FINDING_MISSED_BROADCAST, join, cost);
    if (!draft)
        return;
    const char *table = ag_table_text(draft, plan, small), *side = is_left ? "left" : "right";
    const char *small_size = ag_add_figure(draft, "smaller side", size, AG_UNIT_BYTES);
    draft->finding.table = ag_str_of(table);
    AG_DESCRIBE(draft, "In query %" PRId64 ", %s shuffled %s, though its %s side%s%s%s has only %s.", in->query->id,
                join_name(draft, join), ag_add_figure(draft, "larger side", other, AG_UNIT_BYTES), side,
                table ? ", from " : "", table ? table : "", table ? "," : "", small_size);
    AG_ADVISE(draft, "Write %s, or use the BROADCAST hint in SQL, as long as that side stays small.",
              ag_propose_code(draft, NULL, "broadcast(the %s side)", side));
}

void ag_check_join(const ag_plan_check *in, const ag_operator *join)
{
    if (join->inputs.count != 2)
        return;
    ag_str method = join->facts.join_method;
    double left = (double)in->plan->items[join->inputs.items[0]].work.rows_out;
    double right = (double)in->plan->items[join->inputs.items[1]].work.rows_out;
    if (ag_str_is(method, "nestedLoop")) {
        check_pairs(in, join, left, right);
    } else if (ag_str_is(method, "cartesian")) {
        /* Each side is computed again for each partition of the other, so their rows are counted many times. */
        const ag_stage_stats *stage = ag_stage_of_operator(in, join);
        check_pairs(in, join, left, right / (double)AG_MAX(stage ? stage->tasks : 1, 1));
    } else if (join->work.rows_in > 0) {
        check_growth(in, join, fmax(left, right));
    }
    if (ag_str_is(method, "sortMerge") || ag_str_is(method, "shuffledHash")) {
        check_small_side(in, join, false);
        check_small_side(in, join, true);
    }
}
