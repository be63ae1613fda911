/* Takes the settings that would mend the run's findings: partitions, file splits and broadcasts among them. */
#include "insight/findings/files.h"
#include "insight/whatif/proposals.h"

#define SHUFFLE_PARTITIONS "spark.sql.shuffle.partitions"
#define SPLIT_SIZE "spark.sql.files.maxPartitionBytes"
#define BROADCAST_LIMIT "spark.sql.autoBroadcastJoinThreshold"

static const double USUAL_BROADCAST = 10 * 0x1p20;

static double figure_of(const ag_finding *finding, const char *name)
{
    AG_EACH (figure, finding->figures)
        if (ag_str_is(figure->name, name))
            return figure->value;
    return 0;
}

static double within_step(double wanted, double current)
{
    return current > 0 ? fmin(fmax(wanted, ceil(current / AG_MAX_SETTING_STEP)), current * AG_MAX_SETTING_STEP)
                       : wanted;
}

/* The setting holds for every shuffle, so it must also do for the largest. */
static double fewest_shuffle_partitions(const ag_tuner *t, double current)
{
    double fewest = 0;
    AG_EACH (stage, t->stats->stages)
        if (stage->sql_id != AG_NONE && stage->shuffle_bytes > 0)
            fewest = fmax(fewest, stage->disk_spilled > 0 ? current : ag_good_partitions((double)stage->shuffle_bytes));
    return fmin(fewest, current);
}

static ag_str bounded(ag_tuner *t, const ag_remedy *change)
{
    bool is_count =
        ag_str_ends(change->setting, ".partitions") || ag_str_is(change->setting, "spark.default.parallelism");
    bool is_size = ag_str_ends(change->setting, "Bytes") || ag_str_ends(change->setting, "Size");
    if (is_size)
        return ag_size_text(t, within_step(ag_parse_bytes(change->proposed), ag_parse_bytes(change->current)));
    if (!is_count)
        return change->proposed;
    double current = ag_parse_amount(change->current, 0),
           wanted = within_step(ag_parse_amount(change->proposed, 1), current);
    return AG_TEXT(t, "%.0f",
                   ag_str_is(change->setting, SHUFFLE_PARTITIONS) ? fmax(wanted, fewest_shuffle_partitions(t, current))
                                                                  : wanted);
}

static bool adopt(ag_tuner *t, const ag_finding *finding, const char *key, ag_str current, ag_str proposed)
{
    ag_proposal *proposal = ag_propose(t, key, current, proposed);
    if (proposal) {
        proposal->reason = finding->statement;
        proposal->evidence = finding->figures;
        return true;
    }
    AG_EACH (earlier, t->tuning.settings)
        if (ag_str_is(earlier->key, key) && ag_str_eq(earlier->proposed, proposed))
            return true;
    return false;
}

/* The finding advises code, but where the split size alone made the tasks, that setting does as well. */
static bool resize_splits(ag_tuner *t, const ag_draft *draft)
{
    const ag_stage_stats *stage = draft->stage;
    if (!stage || stage->sql_id == AG_NONE || stage->reading < AG_READS_ROWS || stage->succeeded <= 0)
        return false;
    ag_str current = ag_setting_in(t->stats, stage->sql_id, SPLIT_SIZE).value;
    double split = ag_parse_bytes(current), each = (double)stage->input_bytes / (double)stage->succeeded;
    return split > 0 && split < ag_threshold.partition_bytes && each >= split / 2 &&
           adopt(t, &draft->finding, SPLIT_SIZE, current,
                 ag_size_text(t, within_step(ag_threshold.partition_bytes, split)));
}

static bool move_broadcast_limit(ag_tuner *t, const ag_finding *finding)
{
    ag_str current = ag_setting_in(t->stats, finding->links.items[0].sql_id, BROADCAST_LIMIT).value;
    double limit = ag_parse_bytes(current);
    if (finding->cost.kind == AG_FINDING_LARGE_BROADCAST)
        return limit > ag_threshold.broadcast_bytes &&
               adopt(t, finding, BROADCAST_LIMIT, current, ag_size_text(t, within_step(USUAL_BROADCAST, limit)));
    double wanted = fmax(ceil(2 * figure_of(finding, "smaller side") / 0x1p20) * 0x1p20, USUAL_BROADCAST);
    bool may_lack_memory = false;
    AG_EACH (earlier, t->recent)
        may_lack_memory |= earlier->may_lack_memory && !limit; /* Broadcasts may have been turned off for that. */
    return limit < wanted && !may_lack_memory && adopt(t, finding, BROADCAST_LIMIT, current, ag_size_text(t, wanted));
}

static bool adopt_changes(ag_tuner *t, const ag_draft *draft)
{
    const ag_finding *finding = &draft->finding;
    bool is_adopted = finding->changes.count;
    AG_EACH (change, finding->changes)
        is_adopted &= change->setting.ptr != NULL;
    if (!is_adopted)
        return finding->cost.kind == AG_FINDING_TOO_MANY_PARTITIONS && resize_splits(t, draft);
    AG_EACH (change, finding->changes)
        is_adopted &= adopt(t, finding, change->setting.ptr, change->current, bounded(t, change));
    return is_adopted;
}

static bool mend(ag_tuner *t, const ag_draft *draft)
{
    switch (draft->finding.cost.kind) {
    case AG_FINDING_MISSED_BROADCAST:
    case AG_FINDING_LARGE_BROADCAST:
        return draft->finding.links.count && move_broadcast_limit(t, &draft->finding);
    case AG_FINDING_EXECUTOR_WAIT: /* These two spend cores to save time. */
    case AG_FINDING_STRAGGLERS:
        return t->tuning.goal != AG_GOAL_COST && adopt_changes(t, draft);
    case AG_FINDING_SLOW_HOST: /* The host is unlikely to be the same next time. */
        return false;
    default:
        return adopt_changes(t, draft);
    }
}

void ag_tune_by_findings(ag_tuner *tuner)
{
    const ag_report *report = &tuner->predictor->analysis.report;
    uint64_t noted = 0;
    for (size_t i = 0; i < AG_MIN(report->drafts.count, (size_t)AG_MAX_MENDED); i++) {
        const ag_draft *draft = report->drafts.items[i];
        ag_finding_kind kind = draft->finding.cost.kind;
        if (kind == AG_FINDING_IDLE_EXECUTORS || draft->freed_memory || kind == AG_FINDING_OUT_OF_MEMORY)
            continue; /* Other rules look into these. */
        if (mend(tuner, draft))
            tuner->variation.mended |= (uint64_t)1 << i;
        else if (!(noted >> kind & 1))
            AG_NOTE(tuner, "%s. %.*s", ag_finding_title(kind), AG_FMT(draft->finding.next_step));
        noted |= (uint64_t)1 << kind;
    }
}
