#include "insight/compare/settings.h"

#include <ctype.h>

#include "base/map.h"
#include "insight/compare/incidental.h"
#include "insight/compare/text_hash.h"
#include "redact/masker.h"
#include "schemas/environment.h"
#include "schemas/java_command.h"

typedef struct {
    ag_reader *reader;
    ag_settings settings;
    ag_run_ids ids;
} side;

typedef struct {
    side before, after;
    ag_arena *arena;
    ag_comparison *comparison;
} comparer;

static bool is_same(ag_str a, ag_str b)
{
    return !a.ptr == !b.ptr && ag_str_eq(a, b);
}

/* Sorts both maps, and lists the keys whose values differ. */
static ag_difference_list differences(ag_setting_section section, ag_text_map before, ag_text_map after,
                                      ag_arena *arena)
{
    AG_SORT(before, ag_compare_strs);
    AG_SORT(after, ag_compare_strs);
    ag_difference_list found = {0};
    for (size_t i = 0, j = 0; i < before.count || j < after.count;) {
        int order = i == before.count ? 1 : j == after.count ? -1 : ag_compare_strs(&before.items[i], &after.items[j]);
        ag_difference difference = {order <= 0 ? before.items[i].key : after.items[j].key, section};
        if (order <= 0)
            difference.before = before.items[i++].value;
        if (order >= 0)
            difference.after = after.items[j++].value;
        if (!is_same(difference.before, difference.after))
            AG_APPEND(arena, found, difference);
    }
    return found;
}

/* The search relies on Spark's own settings being compared first, which sorts them. */
static ag_str spark_setting(const side *run, ag_str name)
{
    ag_text_map all = run->settings.spark;
    const ag_text_entry *entry =
        all.count ? bsearch(&name, all.items, all.count, sizeof *entry, ag_compare_strs) : NULL;
    return entry ? entry->value : AG_NO_STR;
}

/* Spark copies each spark.hadoop.NAME into Hadoop's settings. */
static bool is_copy(const comparer *both, const ag_difference *difference)
{
    if (difference->section != AG_SECTION_HADOOP)
        return false;
    ag_str original = ag_arena_printf(both->arena, "spark.hadoop.%.*s", AG_FMT(difference->name));
    return !is_same(spark_setting(&both->before, original), spark_setting(&both->after, original));
}

static void add_setting(const comparer *both, const ag_difference *difference)
{
    if (ag_is_incidental(difference, &both->before.ids, &both->after.ids))
        AG_APPEND(both->arena, both->comparison->ignored_settings, difference->name);
    else
        AG_APPEND(both->arena, both->comparison->settings, *difference);
}

static void compare_section(const comparer *both, ag_setting_section section, ag_text_map before, ag_text_map after)
{
    ag_difference_list found = differences(section, before, after, both->arena);
    AG_EACH (difference, found)
        if (!is_copy(both, difference))
            add_setting(both, difference);
}

/* ---- what the program sets while it runs ---- */

static ag_text_map settings_of_query(const side *run, const ag_part *query, ag_arena *arena)
{
    ag_execution execution;
    bool is_read = ag_read_unmasked(run->reader, AG_EXECUTIONS, AG_KEY(query->id), &execution, arena);
    return is_read ? execution.settings : (ag_text_map){0};
}

static void compare_query_settings(const comparer *both, const ag_part *query, ag_map *listed)
{
    ag_arena scratch = {0};
    ag_difference_list found = differences(AG_SECTION_SESSION, settings_of_query(&both->before, query, &scratch),
                                           settings_of_query(&both->after, query->match, &scratch), &scratch);
    AG_EACH (difference, found) {
        difference->before = ag_str_or(difference->before, spark_setting(&both->before, difference->name));
        difference->after = ag_str_or(difference->after, spark_setting(&both->after, difference->name));
        if (is_same(difference->before, difference->after) || ag_map_find(listed, difference->name))
            continue;
        ag_value_own(&ag_difference_type, difference, both->arena);
        ag_map_put(listed, difference->name);
        add_setting(both, difference);
    }
    ag_arena_free(&scratch);
}

/* A setting is listed once, for the first pair of queries that differ in it. */
static void compare_sessions(const comparer *both, ag_parts queries)
{
    ag_map listed = {0}, compared = {0};
    AG_EACH (query, queries) {
        if (!query->match || query->settings == query->match->settings)
            continue;
        if (!ag_map_put_id(&compared, (int64_t)ag_hash_number(query->settings, query->match->settings))->number++)
            compare_query_settings(both, query, &listed);
    }
    ag_map_free(&listed);
    ag_map_free(&compared);
}

/* ---- versions ---- */

/* Splits .../hadoop-aws-3.4.1.jar into hadoop-aws and 3.4.1. Returns false unless the entry is a jar with a version. */
static bool parse_jar(ag_str entry, ag_text_entry *jar)
{
    if (!ag_str_ends(entry, ".jar"))
        return false;
    const char *slash = memrchr(entry.ptr, '/', entry.len);
    ag_str file = ag_str_from(entry, slash ? (size_t)(slash + 1 - entry.ptr) : 0);
    file.len -= strlen(".jar");
    for (size_t i = 1; i + 1 < file.len; i++) {
        ag_str version = ag_str_from(file, i + 1);
        if (file.ptr[i] != '-' || !isdigit((unsigned char)*version.ptr))
            continue;
        *jar = (ag_text_entry){ag_str_head(file, i), version};
        return memchr(version.ptr, '.', version.len);
    }
    return false;
}

static int compare_jars(const void *left, const void *right)
{
    const ag_text_entry *a = left, *b = right;
    int order = ag_str_compare(a->key, b->key);
    return order ? order : ag_str_compare(a->value, b->value);
}

/* If a jar is there in several versions, its value lists them. */
static ag_text_map jar_versions(ag_text_map classpath, ag_arena *arena)
{
    ag_text_map jars = {0}, merged = {0};
    ag_text_entry parsed;
    AG_EACH (entry, classpath)
        if (parse_jar(entry->key, &parsed))
            AG_APPEND(arena, jars, parsed);
    AG_SORT(jars, compare_jars);
    AG_EACH (jar, jars) {
        ag_text_entry *last = merged.count ? &merged.items[merged.count - 1] : NULL;
        if (!last || !ag_str_eq(last->key, jar->key))
            AG_APPEND(arena, merged, *jar);
        else if (!ag_str_eq(jar[-1].value, jar->value) && last->value.len < AG_MAX_EXCERPT)
            last->value = ag_arena_printf(arena, "%.*s, %.*s", AG_FMT(last->value), AG_FMT(jar->value));
    }
    return merged;
}

static void compare_runtime(const comparer *both, const char *name, ag_str before, ag_str after)
{
    if (!is_same(before, after))
        AG_APPEND(both->arena, both->comparison->versions,
                  (ag_difference){ag_str_of(name), AG_SECTION_RUNTIME, before, after});
}

static void compare_versions(const comparer *both)
{
    ag_comparison *comparison = both->comparison;
    const ag_settings *before = &both->before.settings, *after = &both->after.settings;
    compare_runtime(both, "Spark", comparison->before.run.spark_version, comparison->after.run.spark_version);
    compare_runtime(both, "Java", ag_map_value(before->jvm, "Java Version"), ag_map_value(after->jvm, "Java Version"));
    compare_runtime(both, "Scala", ag_map_value(before->jvm, "Scala Version"),
                    ag_map_value(after->jvm, "Scala Version"));
    ag_difference_list jars = differences(AG_SECTION_CLASSPATH, jar_versions(before->classpath, both->arena),
                                          jar_versions(after->classpath, both->arena), both->arena);
    AG_EACH (jar, jars)
        AG_APPEND(both->arena, comparison->versions, *jar);
}

/* ---- the driver's command ---- */

/* Where a pattern masks the whole command as a setting, it masks the arguments whole as well. */
static ag_str shown_arguments(const side *run, ag_str command, ag_str arguments, ag_arena *arena)
{
    ag_str masked = ag_mask_setting(ag_reader_masker(run->reader), AG_STR(AG_JAVA_COMMAND), command, arena);
    return arguments.len && ag_str_is(masked, AG_REDACTED) ? masked : arguments;
}

/* What either log does not show is not known to have changed. */
static void compare_commands(const comparer *both)
{
    ag_str was = ag_map_value(both->before.settings.system, AG_JAVA_COMMAND);
    ag_str is = ag_map_value(both->after.settings.system, AG_JAVA_COMMAND);
    ag_java_command before = ag_parse_java_command(was, both->arena), after = ag_parse_java_command(is, both->arena);
    ag_difference_list *command = &both->comparison->command;
    if (before.program.ptr && after.program.ptr && !ag_str_eq(before.program, after.program))
        AG_APPEND(both->arena, *command,
                  (ag_difference){AG_STR("program"), AG_SECTION_COMMAND, before.program, after.program});
    if (before.arguments.ptr && after.arguments.ptr && !ag_str_eq(before.arguments, after.arguments))
        AG_APPEND(both->arena, *command,
                  (ag_difference){AG_STR("arguments"), AG_SECTION_COMMAND,
                                  shown_arguments(&both->before, was, before.arguments, both->arena),
                                  shown_arguments(&both->after, is, after.arguments, both->arena)});
}

static side read_side(ag_reader *reader, const ag_run *run)
{
    side read = {reader};
    if (!ag_read_unmasked(reader, AG_SETTINGS, AG_KEY(0), &read.settings, reader->arena))
        read.settings = (ag_settings){0};
    read.ids = ag_run_ids_of(run, read.settings.spark);
    return read;
}

void ag_compare_settings(ag_reader *before, ag_reader *after, ag_parts queries, ag_comparison *comparison)
{
    comparer both = {read_side(before, &comparison->before.run), read_side(after, &comparison->after.run), after->arena,
                     comparison};
    const ag_settings *was = &both.before.settings, *is = &both.after.settings;
    compare_commands(&both);
    compare_versions(&both);
    compare_section(&both, AG_SECTION_SPARK, was->spark, is->spark);
    compare_sessions(&both, queries);
    compare_section(&both, AG_SECTION_HADOOP, was->hadoop, is->hadoop);
    compare_section(&both, AG_SECTION_SYSTEM, was->system, is->system);
    compare_section(&both, AG_SECTION_METRICS, was->metrics, is->metrics);
}
