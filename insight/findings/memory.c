/* Too little memory, which shows as spill or as garbage collection, and too much. */
#include <ctype.h>

#include "insight/findings/files.h"
#include "insight/findings/memory.h"
#include "insight/findings/rules.h"

enum { MILLIS_PER_SECOND = 1000, DEFAULT_HEAP = 1 << 30 };

static const char *heap_setting(const ag_outline *outline)
{
    return outline->is_local ? "spark.driver.memory" : "spark.executor.memory";
}

/* Spark does not time its spills. Some of a task's time is always its own work. */
static void check_spill(ag_report *report, const ag_stage_outline *stage)
{
    double bytes = (double)stage->disk_spilled, tasks = fmax((double)stage->succeeded, 1);
    double time = fmin(bytes / ag_threshold.spill_speed * MILLIS_PER_SECOND, (double)stage->run_time / 2);
    ag_fault *fault = ag_report_stage(report, AG_FINDING_SPILL, stage, ag_cost_of_work(report->outline, stage, time));
    if (!fault)
        return;
    const char *disk = ag_figure_of(fault, "spilled to disk", bytes, AG_UNIT_BYTES);
    const char *memory = ag_figure_of(fault, "its size in memory", (double)stage->memory_spilled, AG_UNIT_BYTES);
    AG_STATE(fault, "In %s, which had %s, %s was spilled to disk, from %s in memory.", ag_stage_label(fault, stage),
             ag_count_of(fault, "tasks", tasks, "task"), disk, memory);
    if (ag_bitset_has(&report->skewed, stage - report->outline->stages.items)) {
        AG_ADVISE(fault, "Mend this stage's data skew first: more partitions do not split a hot key.");
        return;
    }
    double wanted = fmax(2 * tasks, tasks + ag_good_partitions((double)stage->memory_spilled));
    const char *how = stage->sql_id == AG_NONE                    ? "pass that number to the operation"
                      : stage->shuffle_bytes < stage->input_bytes ? "lower spark.sql.files.maxPartitionBytes"
                      : stage->shuffle_bytes                      ? "raise spark.sql.shuffle.partitions, and lower "
                                                                    "spark.sql.adaptive.advisoryPartitionSizeInBytes"
                                                                  : "repartition first";
    AG_ADVISE(fault,
              "Use %s partitions or more (%s), or give each task more memory through %s or spark.memory.fraction.",
              ag_figure_of(fault, "partitions to try", wanted, AG_UNIT_COUNT), how, heap_setting(report->outline));
}

static void check_gc(ag_report *report, const ag_stage_outline *stage)
{
    double time = (double)AG_MIN(stage->gc_time, stage->run_time);
    ag_fault *fault =
        ag_report_stage(report, AG_FINDING_GC_PRESSURE, stage, ag_cost_of_work(report->outline, stage, time));
    if (!fault)
        return;
    const char *gc = ag_figure_of(fault, "GC time", time, AG_UNIT_MILLIS);
    const char *share = ag_figure_of(fault, "of the run time", time / (double)stage->run_time, AG_UNIT_SHARE);
    AG_STATE(fault, "The tasks of %s spent %s in garbage collection, which is %s of their run time.",
             ag_stage_label(fault, stage), gc, share);
    AG_ADVISE(fault,
              "Keep fewer objects alive: stream over rows in place of collecting them, use more partitions, and cache "
              "less or serialized. Otherwise raise %s.",
              heap_setting(report->outline));
}

double ag_heap_bytes(ag_str setting)
{
    static const char suffixes[] = "bkmgtp";
    if (!setting.ptr)
        return DEFAULT_HEAP;
    ag_str text = ag_str_trim(setting);
    size_t digits = 0;
    while (digits < text.len && isdigit((unsigned char)text.ptr[digits]))
        digits++;
    const char *suffix = strchr(suffixes, digits < text.len ? tolower((unsigned char)text.ptr[digits]) : 'm');
    int64_t number;
    if (!suffix || !*suffix || !ag_str_to_i64(ag_str_head(text, digits), &number))
        return 0;
    return ldexp((double)number, 10 * (int)(suffix - suffixes));
}

/* Of the executors that the heap setting applies to. Its id goes into the report's arena. */
static int64_t highest_heap(ag_report *report, ag_str *executor)
{
    int64_t highest = 0;
    ag_scan *scan = ag_scan_begin(report->outline->app->reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING);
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
    const char *setting = heap_setting(report->outline);
    ag_str executor = AG_NO_STR;
    double heap = ag_heap_bytes(ag_map_value(report->outline->settings, setting));
    double peak = (double)highest_heap(report, &executor);
    if (!peak || peak > ag_threshold.used_heap * heap || heap - peak < ag_threshold.unused_heap)
        return;
    ag_fault *fault = ag_report_add(report, AG_FINDING_UNUSED_MEMORY, 0, (ag_cost){0});
    const char *used = ag_figure_of(fault, "highest heap use", peak, AG_UNIT_BYTES);
    const char *given = ag_figure_of(fault, "heap", heap, AG_UNIT_BYTES);
    AG_STATE(fault, "No executor was seen to use more than %s of its %s heap, which is %s.", used, given,
             ag_figure_of(fault, "of the heap", peak / heap, AG_UNIT_SHARE));
    double gibibytes = ceil(1.5 * peak / 0x1p30); /* peaks are sampled, and data grows */
    ag_figure_of(fault, "heap that would do", gibibytes * 0x1p30, AG_UNIT_BYTES);
    AG_ADVISE(fault, "Try %s=%.0fg, and check that the next run neither spills nor spends longer in GC.", setting,
              gibibytes);
    ag_link_executor(fault, executor);
}

void ag_find_memory_faults(ag_report *report)
{
    bool has_spilled = false;
    AG_EACH (stage, report->outline->stages) {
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
