/* Hadoop's settings, the system's and the class path are left out: they are ten times as many, and seldom differ. */
#include "base/map.h"
#include "insight/details/gather.h"
#include "redact/records.h"
#include "schemas/environment.h"
#include "schemas/java_command.h"

enum { MAX_VALUE = 4000 };

static void add_setting(ag_gathering *all, ag_str name, ag_str value, ag_setting_source source)
{
    if (value.len > MAX_VALUE)
        value = ag_arena_printf(all->arena, "%.*s...", AG_FMT(ag_str_cut(value, MAX_VALUE)));
    ag_setting_row row = {ag_str_cut(name, AG_MAX_EXCERPT), value, source};
    ag_gather_row(all, ag_table_of_setting(row.name), &ag_setting_row_type, &row);
}

static bool is_new(ag_map *seen, const ag_text_entry *setting)
{
    return !ag_map_put_id(seen, (int64_t)ag_stable_hash(setting->value, ag_stable_hash(setting->key, 0)))->number++;
}

/* Most queries repeat the settings of the one before, so only new ones are masked. */
static void add_session_settings(ag_gathering *all, ag_map *seen)
{
    ag_reader *reader = all->app->reader;
    ag_scan *scan = ag_scan_begin(reader, AG_EXECUTIONS, AG_NO_KEY, AG_ASCENDING);
    ag_scan_unmask(scan);
    for (ag_execution query; ag_scan_next(scan, &query);)
        AG_EACH (setting, query.settings) {
            if (!is_new(seen, setting))
                continue;
            ag_settings one = {.spark = {setting, 1}};
            ag_mask_record(ag_reader_masker(reader), &ag_settings_type, &one, all->arena);
            add_setting(all, setting->key, setting->value, AG_SET_IN_SESSION);
        }
    ag_scan_end(scan);
}

void ag_gather_settings(ag_gathering *all)
{
    ag_reader *reader = all->app->reader;
    ag_settings logged;
    if (!ag_read_unmasked(reader, AG_SETTINGS, AG_KEY(0), &logged, all->arena))
        logged = (ag_settings){0};
    ag_map seen = {0};
    AG_EACH (setting, logged.spark)
        is_new(&seen, setting);

    ag_text_entry command = {AG_STR(AG_JAVA_COMMAND), ag_map_value(logged.system, AG_JAVA_COMMAND)};
    ag_settings kept = {.jvm = logged.jvm, .spark = logged.spark, .system = {&command, 1}};
    ag_mask_record(ag_reader_masker(reader), &ag_settings_type, &kept, all->arena);
    all->totals.java_version = ag_headline(ag_map_value(kept.jvm, "Java Version"));
    ag_str scala = ag_headline(ag_map_value(kept.jvm, "Scala Version"));
    all->totals.scala_version = ag_str_from(scala, ag_str_starts(scala, "version ") ? strlen("version ") : 0);

    AG_EACH (setting, kept.spark)
        add_setting(all, setting->key, setting->value, AG_SET_AT_START);
    add_session_settings(all, &seen);
    ag_str arguments = ag_parse_java_command(command.value, all->arena).arguments;
    if (arguments.len)
        add_setting(all, AG_STR("arguments"), arguments, AG_SET_BY_COMMAND);
    ag_map_free(&seen);
}
