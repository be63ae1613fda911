#include "insight/findings/settings.h"

#include "schemas/sql.h"

/* A version is 100 times the major number, and the minor one. A setting's last row that applies holds. */
static const struct {
    const char *name;
    int64_t since;
    const char *value;
} defaults[] = {
    {"spark.driver.memory", 0, "1g"},
    {"spark.executor.memory", 0, "1g"},
    {"spark.driver.maxResultSize", 0, "1g"},
    {"spark.memory.fraction", 106, "0.75"},
    {"spark.memory.fraction", 200, "0.6"},
    {"spark.memory.offHeap.enabled", 106, "false"},
    {"spark.speculation", 0, "false"},
    {"spark.speculation.multiplier", 0, "1.5"},
    {"spark.speculation.multiplier", 400, "3"},
    {"spark.scheduler.mode", 0, "FIFO"},
    {"spark.dynamicAllocation.enabled", 0, "false"},
    {"spark.dynamicAllocation.minExecutors", 0, "0"},
    {"spark.dynamicAllocation.executorIdleTimeout", 0, "60s"},
    {"spark.sql.shuffle.partitions", 0, "200"},
    {"spark.sql.autoBroadcastJoinThreshold", 0, "10m"},
    {"spark.sql.files.maxPartitionBytes", 200, "128m"},
    {"spark.sql.adaptive.enabled", 300, "false"},
    {"spark.sql.adaptive.enabled", 302, "true"},
    {"spark.sql.adaptive.advisoryPartitionSizeInBytes", 300, "64m"},
    {"spark.sql.adaptive.coalescePartitions.enabled", 300, "true"},
    {"spark.sql.adaptive.coalescePartitions.parallelismFirst", 302, "true"},
    {"spark.sql.adaptive.coalescePartitions.minPartitionSize", 302, "1m"},
    {"spark.sql.adaptive.skewJoin.enabled", 300, "true"},
    {"spark.sql.sources.parallelPartitionDiscovery.parallelism", 201, "10000"},
};

static int64_t version_of(const ag_run_stats *stats)
{
    ag_str rest = ag_store_meta_of(stats->app->reader->store)->head.spark_version, major = AG_NO_STR, minor = AG_NO_STR;
    ag_str_split(&rest, '.', &major);
    ag_str_split(&rest, '.', &minor);
    return 100 * ag_or(ag_parse_id(ag_str_head(major, 2)), 0) + ag_or(ag_parse_id(ag_str_head(minor, 2)), 0);
}

ag_setting ag_setting_in(const ag_run_stats *stats, int64_t sql_id, const char *name)
{
    ag_execution query = {0};
    if (sql_id != AG_NONE && !ag_read(stats->app->reader, AG_EXECUTIONS, AG_KEY(sql_id), &query))
        query.settings = (ag_text_map){0};
    ag_str given = ag_str_or(ag_map_value(query.settings, name), ag_map_value(stats->settings, name));
    if (given.ptr)
        return (ag_setting){ag_str_trim(given)};
    ag_setting setting = {.is_default = true};
    for (size_t i = 0; i < AG_COUNT(defaults); i++)
        if (!strcmp(defaults[i].name, name) && defaults[i].since <= version_of(stats))
            setting.value = ag_str_of(defaults[i].value);
    return setting;
}

bool ag_setting_is(const ag_run_stats *stats, const char *name, const char *value)
{
    return ag_str_is_nocase(ag_setting_in(stats, AG_NONE, name).value, value);
}

bool ag_setting_has_number(const ag_run_stats *stats, int64_t sql_id, const char *name, int64_t number)
{
    return ag_parse_id(ag_setting_in(stats, sql_id, name).value) == number;
}

static ag_str take_text(ag_draft *draft, char *text)
{
    ag_str copy = ag_arena_str(draft->arena, ag_str_of(text));
    free(text);
    return copy;
}

const char *ag_propose_setting(ag_draft *draft, int64_t sql_id, const char *name, const char *format, ...)
{
    ag_str proposed = take_text(draft, AG_FORMAT_ARGUMENTS(format));
    ag_setting now = ag_setting_in(draft->stats, sql_id, name);
    ag_str current = now.value.ptr ? ag_str_of(ag_short_name(draft, now.value)) : AG_NO_STR;
    AG_APPEND(draft->arena, draft->finding.changes, (ag_remedy){ag_str_of(name), current, now.is_default, proposed});
    if (!current.ptr)
        return ag_arena_printf(draft->arena, "%s=%s", name, proposed.ptr).ptr;
    return ag_arena_printf(draft->arena, "%s=%s (now %s)", name, proposed.ptr, current.ptr).ptr;
}

const char *ag_propose_code(ag_draft *draft, const char *current, const char *format, ...)
{
    ag_str proposed = take_text(draft, AG_FORMAT_ARGUMENTS(format));
    AG_APPEND(draft->arena, draft->finding.changes, (ag_remedy){.current = ag_str_of(current), .proposed = proposed});
    return proposed.ptr;
}
