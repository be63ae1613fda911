/* Finds too little memory, which shows as spill or as garbage collection, and too much. */
#include "insight/findings/files.h"
#include "insight/findings/rules.h"

enum { MILLIS_PER_SECOND = 1000 };

static const char *heap_setting(const ag_run_stats *stats)
{
    return stats->is_local ? "spark.driver.memory" : "spark.executor.memory";
}

/* Spark does not time its spills. The estimate leaves at least half of the run time to the tasks' own work. */
static void check_spill(ag_report *report, const ag_stage_stats *stage)
{
    double bytes = (double)stage->disk_spilled, tasks = fmax((double)stage->succeeded, 1);
    double time = fmin(bytes / ag_threshold.spill_speed * MILLIS_PER_SECOND, (double)stage->run_time / 2);
    ag_draft *draft = ag_report_stage(report, AG_FINDING_SPILL, stage, ag_cost_of_work(report->stats, stage, time));
    if (!draft)
        return;
    const char *disk = ag_add_figure(draft, "spilled to disk", bytes, AG_UNIT_BYTES);
    const char *memory = ag_add_figure(draft, "its size in memory", (double)stage->memory_spilled, AG_UNIT_BYTES);
    AG_DESCRIBE(draft, "In %s, which had %s, %s was spilled to disk, from %s in memory.", ag_stage_label(draft, stage),
                ag_add_count(draft, "tasks", tasks, "task"), disk, memory);
    if (ag_bitset_has(&report->skewed, stage - report->stats->stages.items)) {
        AG_ADVISE(draft, "Mend this stage's data skew first: more partitions do not split a hot key.");
        return;
    }
    double wanted = fmax(2 * tasks, tasks + ag_good_partitions((double)stage->memory_spilled));
    const char *how = stage->sql_id == AG_NONE                    ? "pass that number to the operation"
                      : stage->shuffle_bytes < stage->input_bytes ? "lower spark.sql.files.maxPartitionBytes"
                      : stage->shuffle_bytes                      ? "raise spark.sql.shuffle.partitions, and lower "
                                                                    "spark.sql.adaptive.advisoryPartitionSizeInBytes"
                                                                  : "repartition first";
    AG_ADVISE(draft,
              "Use %s partitions or more (%s), or give each task more memory through %s or spark.memory.fraction.",
              ag_add_figure(draft, "partitions to try", wanted, AG_UNIT_COUNT), how, heap_setting(report->stats));
}

static void check_gc(ag_report *report, const ag_stage_stats *stage)
{
    double time = (double)AG_MIN(stage->gc_time, stage->run_time);
    ag_draft *draft =
        ag_report_stage(report, AG_FINDING_GC_PRESSURE, stage, ag_cost_of_work(report->stats, stage, time));
    if (!draft)
        return;
    const char *gc = ag_add_figure(draft, "GC time", time, AG_UNIT_MILLIS);
    const char *share = ag_add_figure(draft, "of the run time", time / (double)stage->run_time, AG_UNIT_SHARE);
    AG_DESCRIBE(draft, "The tasks of %s spent %s in garbage collection, which is %s of their run time.",
                ag_stage_label(draft, stage), gc, share);
    AG_ADVISE(draft,
              "Keep fewer objects alive: stream over rows in place of collecting them, use more partitions, and cache "
              "less or serialized. Otherwise raise %s.",
              heap_setting(report->stats));
}

/* Looks only at the executors that the heap setting applies to. */
static int64_t highest_heap(ag_report *report, ag_str *executor)
{
    int64_t highest = 0;
    ag_scan *scan = ag_scan_begin(report->stats->app->reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING);
    for (ag_executor one; ag_scan_next(scan, &one);)
        if (one.total_cores > 0 && !one.resource_profile_id && one.peaks && one.peaks->jvm_heap_memory > highest) {
            highest = one.peaks->jvm_heap_memory;
            *executor = ag_arena_str(&report->arena, one.id);
        }
    ag_scan_end(scan);
    return highest;
}

static void check_unused(ag_report *report)
{
    const char *setting = heap_setting(report->stats);
    ag_str executor = AG_NO_STR;
    double heap = ag_heap_bytes(ag_map_value(report->stats->settings, setting));
    double peak = (double)highest_heap(report, &executor);
    if (!peak || peak > ag_threshold.used_heap * heap || heap - peak < ag_threshold.unused_heap)
        return;
    ag_draft *draft = ag_report_add(report, AG_FINDING_UNUSED_MEMORY, 0, (ag_cost){0});
    const char *used = ag_add_figure(draft, "highest heap use", peak, AG_UNIT_BYTES);
    const char *given = ag_add_figure(draft, "heap", heap, AG_UNIT_BYTES);
    AG_DESCRIBE(draft, "No executor was seen to use more than %s of its %s heap, which is %s.", used, given,
                ag_add_figure(draft, "of the heap", peak / heap, AG_UNIT_SHARE));
    double gibibytes = ceil(1.5 * peak / 0x1p30); /* Peaks are only sampled, and data grows. */
    ag_add_figure(draft, "heap that would do", gibibytes * 0x1p30, AG_UNIT_BYTES);
    AG_ADVISE(draft, "Try %s=%.0fg, and check that the next run neither spills nor spends longer in GC.", setting,
              gibibytes);
    ag_link_executor(draft, executor);
}

void ag_find_memory_problems(ag_report *report)
{
    bool has_spilled = false;
    AG_EACH (stage, report->stats->stages) {
        has_spilled |= stage->disk_spilled > 0;
        if ((double)stage->disk_spilled >= ag_threshold.spill_bytes)
            check_spill(report, stage);
        if (stage->run_time > 0 && (double)stage->gc_time >= ag_threshold.gc_share * (double)stage->run_time)
            check_gc(report, stage);
    }
    bool is_short = has_spilled || ag_report_total(report, AG_FINDING_GC_PRESSURE).occurrences ||
                    ag_report_total(report, AG_FINDING_OUT_OF_MEMORY).occurrences;
    if (!is_short && (double)report->cores.used >= ag_threshold.heap_task_time)
        check_unused(report);
}
