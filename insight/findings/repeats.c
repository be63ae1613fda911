/* Finds data that is read or computed again, for want of a cache. */
#include "insight/core/items.h"
#include "insight/core/rdd_graph.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"
#include "insight/findings/stage_input.h"

enum { MILLIS_PER_SECOND = 1000, NAMING_STAGES = 10 };

/* Stages that read exactly as many bytes in each of their scans have read the same data. */
typedef struct {
    struct {
        const ag_stage_stats **items;
        size_t count;
    } stages;
    int64_t scans;
    double quickest; /* One scan cannot have taken longer than this. */
} reads;

static bool reads_whole_files(const ag_stage_stats *stage)
{
    return stage->scans && !stage->attempt && !stage->is_streaming && stage->repeats == AG_NONE &&
           stage->succeeded == stage->tasks && stage->input_bytes % stage->scans == 0 &&
           (double)stage->input_bytes >= ag_threshold.repeated_bytes * (double)stage->scans;
}

static const char *path_in_graph(ag_draft *draft, const ag_stage_stats *stage)
{
    ag_item_record record;
    if (stage->reading != AG_READS_SPLITS || !ag_item_read(draft->stats->app, &ag_stage_items, stage->id, 0, &record))
        return NULL;
    ag_stage_graph graph = ag_read_stage_graph(draft->stats->app, &record.stage);
    AG_EACH (rdd, graph.rdds)
        if (!rdd->parent_ids.count && ag_str_find(rdd->name, AG_STR("/")))
            return ag_short_name(draft, rdd->name);
    return NULL;
}

static const char *name_data(ag_report *report, ag_draft *draft, const reads *all)
{
    for (size_t i = 0; i < AG_MIN(all->stages.count, (size_t)NAMING_STAGES); i++) {
        ag_stage_input input = ag_input_of(report, all->stages.items[i]);
        const char *name = input.kind == AG_FROM_FILES && input.op ? ag_table_text(draft, input.plan, input.op)
                                                                   : path_in_graph(draft, all->stages.items[i]);
        if (name && input.op)
            ag_link_operator(draft, input.plan, input.op);
        if (name)
            return name;
    }
    return NULL;
}

/* A cache of columnar files is no quicker to read than they are, unless it stays in memory. */
static bool would_fit(const ag_run_stats *stats, double bytes)
{
    const double expansion = 4, storage_share = 0.3;
    double executors = 0;
    AG_EACH (executor, stats->executors)
        executors += executor->cores > 0 &&
                     ag_or(executor->removed, INT64_MAX) >= stats->stages.items[stats->stages.count - 1].span.from;
    return bytes * expansion <= storage_share * executors * ag_heap_size(stats);
}

static void check_reads(ag_report *report, const reads *all, double bytes)
{
    const ag_stage_stats *first = all->stages.items[0], *longest = first;
    bool is_columnar = first->reading == AG_READS_COLUMNS;
    if (all->scans < 3 || (is_columnar && !would_fit(report->stats, bytes)))
        return;
    double speed = is_columnar ? ag_threshold.column_read_speed : ag_threshold.row_read_speed;
    double each = fmin(all->quickest, bytes / speed * MILLIS_PER_SECOND), task_time = 0;
    ag_cost cost = {0};
    AG_EACH (place, all->stages) {
        const ag_stage_stats *stage = *place;
        cost =
            ag_cost_sum(cost, ag_cost_of_work(report->stats, stage, each * (double)(stage->scans - (stage == first))));
        longest = stage->task_time > longest->task_time ? stage : longest;
        task_time += (double)stage->task_time;
    }
    ag_draft *draft = ag_report_add(report, AG_FINDING_REPEATED_WORK, (uint64_t)bytes, cost);
    if (!draft)
        return;
    const char *name = name_data(report, draft, all),
               *size = ag_add_figure(draft, "size of the data", bytes, AG_UNIT_BYTES);
    const char *times = ag_add_figure(draft, "reads", (double)all->scans, AG_UNIT_COUNT);
    const char *stages = ag_add_count(draft, "stages", (double)all->stages.count, "stage");
    AG_DESCRIBE(draft, "The same %s of %s were read %s times, in %s that took %s of task time.", size,
                name ? name : "files", times, stages,
                ag_add_figure(draft, "their task time", task_time, AG_UNIT_MILLIS));
    AG_ADVISE(draft, "Cache the data with %s after reading it and choosing its columns%s.",
              ag_propose_code(draft, NULL, "persist()"), is_columnar ? "" : ", or convert it to Parquet once");
    draft->finding.table = ag_str_of(name);
    ag_link_stage(draft, draft->stage = longest, AG_NONE);
    for (size_t i = 0; i < AG_MIN(all->stages.count, (size_t)AG_REPEATS_LINKED); i++)
        draft->repeats[i] = all->stages.items[i];
}

static void check_computation(ag_report *report, const ag_stage_stats *stage)
{
    const ag_stage_stats *first = &report->stats->stages.items[stage->repeats];
    while (first->repeats != AG_NONE)
        first = &report->stats->stages.items[first->repeats];
    if (first->shuffle_bytes && (double)first->run_time * (double)ag_threshold.column_read_speed <
                                    (double)first->shuffle_bytes * MILLIS_PER_SECOND)
        return; /* It did little but read a shuffle, which is a cache already. */
    double time = (double)AG_MIN(first->run_time, stage->run_time);
    ag_draft *draft =
        ag_report_add(report, AG_FINDING_REPEATED_WORK, first->site, ag_cost_of_work(report->stats, stage, time));
    if (!draft)
        return;
    AG_DESCRIBE(draft, "The RDD that %s had computed in %s of run time was computed again in %s.",
                ag_stage_label(draft, first),
                ag_add_figure(draft, "first computation", (double)first->run_time, AG_UNIT_MILLIS),
                ag_stage_label(draft, stage));
    AG_ADVISE(draft, "Cache the RDD with %s before its first action.", ag_propose_code(draft, NULL, "persist()"));
    ag_link_stage(draft, draft->stage = first, AG_NONE);
    ag_link_stage(draft, stage, AG_NONE);
}

void ag_find_repeated_work(ag_report *report)
{
    ag_map by_size = {0};
    AG_EACH (stage, report->stats->stages) {
        if (stage->repeats != AG_NONE)
            check_computation(report, stage);
        if (!reads_whole_files(stage))
            continue;
        ag_map_entry *entry = ag_map_put_id(&by_size, stage->input_bytes / stage->scans);
        reads *all = entry->value ? entry->value : (entry->value = AG_ARENA_NEW(&report->arena, reads, 1));
        double each = (double)stage->run_time / (double)stage->scans;
        all->quickest = all->scans ? fmin(all->quickest, each) : each;
        all->scans += stage->scans;
        AG_APPEND(&report->arena, all->stages, stage);
    }
    AG_MAP_EACH (entry, &by_size)
        check_reads(report, entry->value, (double)entry->id);
    ag_map_free(&by_size);
}
