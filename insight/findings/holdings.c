#include "insight/findings/holdings.h"

#include "insight/findings/settings.h"
#include "schemas/environment.h"

#define EXECUTOR "spark.executor."
#define DRIVER "spark.driver."

static const double MIB = 0x1p20, GIB = 0x1p30;

static ag_str setting_of(const ag_run_stats *stats, const char *prefix, const char *name)
{
    return ag_map_value(stats->settings, ag_arena_printf(stats->app->reader->arena, "%s%s", prefix, name).ptr);
}

static double bytes_or(ag_str setting, double otherwise)
{
    return setting.ptr ? ag_heap_bytes(setting) : otherwise;
}

/* Spark submits a Python or R program to Kubernetes with a larger factor, which the log then has as a setting. */
static double usual_overhead(const ag_run_stats *stats, const char *process, double heap)
{
    const double usual_factor = 0.1, usual_least = 384 * MIB;
    ag_str factor = ag_str_or(setting_of(stats, process, "memoryOverheadFactor"),
                              ag_map_value(stats->settings, "spark.kubernetes.memoryOverheadFactor"));
    return fmax(floor(ag_parse_amount(factor, usual_factor) * heap / MIB) * MIB,
                bytes_or(setting_of(stats, process, "minMemoryOverhead"), usual_least));
}

static ag_memory_grant grant_of(const ag_run_stats *stats, const char *process, const char *older_overhead)
{
    double heap = ag_heap_bytes(setting_of(stats, process, "memory"));
    ag_str overhead =
        ag_str_or(setting_of(stats, process, "memoryOverhead"), ag_map_value(stats->settings, older_overhead));
    return (ag_memory_grant){heap, bytes_or(overhead, usual_overhead(stats, process, heap))};
}

ag_memory_grant ag_driver_grant(const ag_run_stats *stats)
{
    return grant_of(stats, DRIVER, "spark.yarn.driver.memoryOverhead");
}

ag_memory_grant ag_executor_grant(const ag_run_stats *stats)
{
    ag_memory_grant grant =
        stats->is_local ? ag_driver_grant(stats) : grant_of(stats, EXECUTOR, "spark.yarn.executor.memoryOverhead");
    if (ag_setting_is(stats, "spark.memory.offHeap.enabled", "true"))
        grant.off_heap = ag_parse_bytes(ag_map_value(stats->settings, "spark.memory.offHeap.size"));
    grant.python = bytes_or(ag_map_value(stats->settings, EXECUTOR "pyspark.memory"), 0);
    return grant;
}

static double requested(const ag_profile *profile, const char *resource, double otherwise)
{
    AG_EACH (request, profile->executor_requests)
        if (ag_str_is(request->key, resource))
            return fmax((double)request->value.amount, 0) * MIB;
    return otherwise;
}

/* What a profile leaves out is as in the default one. */
static double memory_of_profile(const ag_run_stats *stats, int64_t id, ag_memory_grant usual)
{
    ag_profile profile;
    if (!id || !ag_read(stats->app->reader, AG_PROFILES, AG_KEY(id), &profile))
        return ag_whole_grant(usual);
    double heap = requested(&profile, "memory", usual.heap);
    double overhead =
        setting_of(stats, EXECUTOR, "memoryOverhead").ptr ? usual.overhead : usual_overhead(stats, EXECUTOR, heap);
    return heap + requested(&profile, "memoryOverhead", overhead) + requested(&profile, "offHeap", usual.off_heap) +
           requested(&profile, "pyspark.memory", usual.python);
}

ag_holdings *ag_read_holdings(const ag_run_stats *stats, double core_time, ag_arena *arena)
{
    if (!stats->knows_core_time)
        return NULL;
    ag_holdings *held = AG_ARENA_NEW(arena, ag_holdings, 1);
    held->executors.core_hours = core_time / AG_MILLIS_PER_HOUR;
    ag_memory_grant usual = ag_executor_grant(stats);
    double usual_gpus = ag_parse_amount(setting_of(stats, EXECUTOR, "resource.gpu.amount"), 0);
    double memory = ag_whole_grant(usual);
    int64_t profile = 0;
    AG_EACH (executor, stats->executors) {
        if (executor->cores <= 0 && (stats->executors.have_cores || ag_is_driver(executor->id)))
            continue;
        if (executor->profile != profile)
            memory = memory_of_profile(stats, profile = executor->profile, usual);
        double hours = ag_length(ag_life_of(stats, executor)) / AG_MILLIS_PER_HOUR;
        held->executors.memory_hours += hours * memory / GIB;
        held->executors.gpu_hours += hours * (executor->gpus || profile ? (double)executor->gpus : usual_gpus);
    }
    double hours = stats->is_local ? 0 : ag_length(stats->span) / AG_MILLIS_PER_HOUR;
    held->driver = (ag_charge){hours * ag_parse_amount(setting_of(stats, DRIVER, "cores"), 1),
                               hours * ag_whole_grant(ag_driver_grant(stats)) / GIB,
                               hours * ag_parse_amount(setting_of(stats, DRIVER, "resource.gpu.amount"), 0)};
    return held;
}
