#include "insight/whatif/size_settings.h"

#include "insight/findings/settings.h"

#define ALLOCATION "spark.dynamicAllocation."

static void add_number(ag_text_map *settings, const char *key, int64_t value, ag_arena *arena)
{
    AG_APPEND(arena, *settings, (ag_text_entry){ag_str_of(key), ag_arena_printf(arena, "%" PRId64, value)});
}

/* local[4,3] allows each task three attempts, which has to stay. */
static ag_str local_master(ag_str master, int64_t cores, ag_arena *arena)
{
    ag_str attempts = master, before;
    ag_str_split(&attempts, ',', &before);
    int64_t count = attempts.len ? ag_parse_id(ag_str_trim(ag_str_head(attempts, attempts.len - 1))) : AG_NONE;
    return count == AG_NONE ? ag_arena_printf(arena, "local[%" PRId64 "]", cores)
                            : ag_arena_printf(arena, "local[%" PRId64 ",%" PRId64 "]", cores, count);
}

/* Spark refuses to start with a lower bound above the upper one. */
static void add_bounds(ag_text_map *settings, const ag_run_stats *stats, int64_t executors, ag_arena *arena)
{
    static const char *const lower[] = {ALLOCATION "minExecutors", ALLOCATION "initialExecutors",
                                        "spark.executor.instances"};
    add_number(settings, ALLOCATION "maxExecutors", executors, arena);
    for (size_t i = 0; i < AG_COUNT(lower); i++)
        if (ag_parse_amount(ag_map_value(stats->settings, lower[i]), 0) > (double)executors)
            add_number(settings, lower[i], executors, arena);
}

ag_text_map ag_size_settings(const ag_predictor *predictor, ag_cluster_size size)
{
    const ag_run_stats *stats = &predictor->analysis.stats;
    ag_arena *arena = stats->app->reader->arena;
    ag_str master = ag_map_value(stats->settings, "spark.master");
    ag_text_map settings = {0};
    if (ag_is_databricks(stats->settings))
        return settings;
    if (stats->is_local) {
        AG_APPEND(arena, settings, (ag_text_entry){AG_STR("spark.master"), local_master(master, size.cores, arena)});
        return settings;
    }
    bool is_standalone =
        ag_str_starts(master, "spark:") || ag_str_starts(master, "local-cluster") || ag_str_starts(master, "mesos:");
    if (predictor->model.workload.allocation.is_dynamic)
        add_bounds(&settings, stats, ag_executors_in(size), arena);
    else if (is_standalone)
        add_number(&settings, "spark.cores.max", size.cores, arena);
    else
        add_number(&settings, "spark.executor.instances", ag_executors_in(size), arena);
    if (size.executor_cores != predictor->model.size.executor_cores)
        add_number(&settings, "spark.executor.cores", size.executor_cores, arena);
    return settings;
}
