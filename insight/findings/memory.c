/* Finds too little memory, which shows as spill or as garbage collection, and too much. */
#include "insight/findings/files.h"
#include "insight/findings/holdings.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"
#include "insight/findings/stage_input.h"

enum { MILLIS_PER_SECOND = 1000 };

const char *ag_heap_setting(const ag_run_stats *stats)
{
    return stats->is_local ? "spark.driver.memory" : "spark.executor.memory";
}

double ag_heap_size(const ag_run_stats *stats)
{
    return ag_heap_bytes(ag_map_value(stats->settings, ag_heap_setting(stats)));
}

/* These are the highest peaks of the executors that the memory settings apply to. A heap of 0 is unknown. */
typedef struct {
    double heap, off_heap, resident;
    ag_str executor;
    int64_t cores;
} memory_use;

static memory_use read_memory_use(const ag_run_stats *stats)
{
    memory_use use = {0};
    AG_EACH (one, stats->executors) {
        if (one->cores <= 0 || one->profile || !one->peaks.heap)
            continue;
        if ((double)one->peaks.heap > use.heap)
            use.executor = one->id;
        use.heap = fmax(use.heap, (double)one->peaks.heap);
        use.off_heap = fmax(use.off_heap, (double)one->peaks.off_heap);
        use.resident = fmax(use.resident, (double)one->peaks.resident);
        use.cores = AG_MAX(use.cores, one->cores);
    }
    /* Peaks are only sampled, but every task reports its own. */
    AG_EACH (stage, stats->stages)
        if (stage->succeeded > 0)
            use.off_heap = fmax(use.off_heap, (double)stage->peak_memory / (double)stage->succeeded *
                                                  (double)AG_MIN(use.cores, stage->tasks));
    return use;
}

static bool has_heap_to_spare(const ag_run_stats *stats, const memory_use *use)
{
    return use->heap && use->heap <= ag_threshold.used_heap * ag_heap_size(stats);
}

static void advise_on_spill(ag_report *report, ag_draft *draft, const memory_use *use, double wanted)
{
    const double usual_fraction = 0.6;
    const ag_stage_stats *stage = draft->stage;
    ag_str fraction = ag_arena_str(draft->arena, ag_setting_in(draft->stats, AG_NONE, "spark.memory.fraction").value);
    if (fraction.ptr && strtod(fraction.ptr, NULL) < usual_fraction / 2) {
        AG_ADVISE(draft, "Tasks may use little of the heap. Set %s.",
                  ag_propose_setting(draft, AG_NONE, "spark.memory.fraction", "%.1f", usual_fraction));
        return;
    }
    ag_stage_input input = ag_input_of(report, stage);
    bool has_own_splits = input.kind == AG_FROM_FILES && input.op && (double)stage->input_bytes / wanted >= 0x1p20;
    const char *how = has_own_splits
                          ? AG_PHRASE(draft, "set %s",
                                      ag_propose_setting(draft, stage->sql_id, "spark.sql.files.maxPartitionBytes",
                                                         "%.0fm", floor((double)stage->input_bytes / wanted / 0x1p20)))
                          : ag_propose_partitions(draft, stage, &input, wanted);
    const char *memory =
        has_heap_to_spare(draft->stats, use)
            ? ""
            : AG_PHRASE(draft, " More memory for each task, through %s, also helps.", ag_heap_setting(draft->stats));
    if (how)
        AG_ADVISE(draft, "Use %s partitions or more: %s.%s",
                  ag_add_figure(draft, "partitions to try", wanted, AG_UNIT_COUNT), how, memory);
    else
        AG_ADVISE(draft, "Bring fewer rows or columns into this stage.%s", memory);
}

/* Spark does not time its spills. The estimate leaves at least half of the run time to the tasks' own work. */
static void check_spill(ag_report *report, const ag_stage_stats *stage, const memory_use *use)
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
    advise_on_spill(report, draft, use, fmax(2 * tasks, tasks + ag_good_partitions((double)stage->memory_spilled)));
}

static void check_gc(ag_report *report, const ag_stage_stats *stage, const memory_use *use)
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
    const char *heap =
        has_heap_to_spare(report->stats, use)
            ? AG_PHRASE(
                  draft, "More heap would not help: no executor was seen to use over %s of it.",
                  ag_add_figure(draft, "of the heap used", use->heap / ag_heap_size(report->stats), AG_UNIT_SHARE))
            : AG_PHRASE(
                  draft, "Otherwise raise %s from %s.", ag_heap_setting(report->stats),
                  ag_short_name(draft, ag_setting_in(report->stats, AG_NONE, ag_heap_setting(report->stats)).value));
    AG_ADVISE(
        draft,
        "Make and keep fewer objects: stream over rows in place of collecting them, and cache less or serialized. %s",
        heap);
}

/* On Databricks an executor has its whole node, so a smaller setting frees nothing. */
static const char *propose_less(ag_draft *draft, const char *setting, double gibibytes)
{
    return ag_is_databricks(draft->stats->settings) ? "a type of node with less memory"
                                                    : ag_propose_setting(draft, AG_NONE, setting, "%.0fg", gibibytes);
}

static void check_unused_heap(ag_report *report, const memory_use *use)
{
    double heap = ag_heap_size(report->stats), peak = use->heap;
    if (!ag_is_mostly_unused(heap, peak))
        return;
    ag_draft *draft = ag_report_add(report, AG_FINDING_UNUSED_MEMORY, 0, (ag_cost){0});
    const char *used = ag_add_figure(draft, "highest heap use", peak, AG_UNIT_BYTES);
    const char *given = ag_add_figure(draft, "heap", heap, AG_UNIT_BYTES);
    AG_DESCRIBE(draft, "No executor was seen to use more than %s of its %s heap, which is %s.", used, given,
                ag_add_figure(draft, "of the heap", peak / heap, AG_UNIT_SHARE));
    double gibibytes = ceil(1.5 * peak / 0x1p30); /* Peaks are only sampled, and data grows. */
    draft->freed_memory = heap - gibibytes * 0x1p30;
    ag_add_figure(draft, "heap that would do", gibibytes * 0x1p30, AG_UNIT_BYTES);
    AG_ADVISE(draft, "Try %s, and check that the next run neither spills nor spends longer in GC.",
              propose_less(draft, ag_heap_setting(report->stats), gibibytes));
    ag_link_executor(draft, use->executor);
}

static void check_unused_off_heap(ag_report *report, const memory_use *use)
{
    double size = ag_executor_grant(report->stats).off_heap, peak = use->off_heap;
    if (!ag_is_mostly_unused(size, peak))
        return;
    ag_draft *draft = ag_report_add(report, AG_FINDING_UNUSED_OFF_HEAP, 0, (ag_cost){0});
    const char *given = ag_add_figure(draft, "off-heap memory", size, AG_UNIT_BYTES);
    AG_DESCRIBE(draft, "Each executor has %s of off-heap memory, and none was seen to use more than %s.", given,
                ag_add_figure(draft, "highest off-heap use", peak, AG_UNIT_BYTES));
    double gibibytes = fmax(ceil(2 * peak / 0x1p30), 1);
    draft->freed_memory = size - gibibytes * 0x1p30;
    AG_ADVISE(draft, "Try %s, and check that the next run does not spill.",
              propose_less(draft, "spark.memory.offHeap.size", gibibytes));
    ag_link_executor(draft, use->executor);
}

/* An executor that dies reports no last peak, so any loss may have been one of memory. */
static bool may_lack_memory(const ag_report *report)
{
    AG_EACH (stage, report->stats->stages)
        if (stage->disk_spilled > 0)
            return true;
    static const ag_finding_kind needs[] = {AG_FINDING_GC_PRESSURE, AG_FINDING_OUT_OF_MEMORY, AG_FINDING_REPEATED_WORK,
                                            AG_FINDING_EVICTED_CACHE};
    for (size_t i = 0; i < AG_COUNT(needs); i++)
        if (ag_report_total(report, needs[i]).occurrences)
            return true;
    AG_EACH (executor, report->stats->executors)
        if (executor->was_lost)
            return true;
    return false;
}

static int64_t whole_bytes(double bytes)
{
    return llround(fmin(fmax(bytes, 0), 0x1p62));
}

static ag_footprint footprint_of(const ag_report *report, const memory_use *use)
{
    const ag_run_stats *stats = report->stats;
    ag_footprint footprint = {whole_bytes(stats->max_cores), .may_lack_memory = may_lack_memory(report)};
    if ((double)report->cores.used < ag_threshold.heap_task_time)
        return footprint;
    const ag_executor_info *driver = ag_executor_by_id(stats->executors, AG_STR("driver"));
    footprint.driver_heap = driver ? driver->peaks.heap : 0;
    footprint.heap = whole_bytes(use->heap);
    footprint.off_heap = whole_bytes(use->off_heap);
    footprint.beyond_heap = whole_bytes(use->resident - use->heap);
    return footprint;
}

void ag_find_memory_problems(ag_report *report)
{
    memory_use use = read_memory_use(report->stats);
    AG_EACH (stage, report->stats->stages) {
        bool is_skewed =
            ag_bitset_has(&report->skewed, stage - report->stats->stages.items); /* That explains a spill. */
        if ((double)stage->disk_spilled >= ag_threshold.spill_bytes && !is_skewed)
            check_spill(report, stage, &use);
        if (stage->run_time > 0 && (double)stage->gc_time >= ag_threshold.gc_share * (double)stage->run_time)
            check_gc(report, stage, &use);
    }
    report->footprint = footprint_of(report, &use);
    if (!report->footprint.heap || report->footprint.may_lack_memory)
        return;
    check_unused_heap(report, &use);
    check_unused_off_heap(report, &use);
}
