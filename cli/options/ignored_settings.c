#include "cli/options/ignored_settings.h"

#include "base/log.h"
#include "base/spelling.h"
#include "cli/options/common.h"
#include "cli/options/spark_settings.h"
#include "cli/options/storage_settings.h"

#define PREFIX "spark.history."
#define NO_DRIVER_LOGS "afterglow does not manage driver logs"
#define ALWAYS_LOOKS "a request for a new application always looks for its log"
#define NEVER_COMPACTS "afterglow never compacts logs"
#define ONE_STORE "every store is a RocksDB on disk"
#define READS_TAILS "a listing always reads only a log's start and end"

static const struct {
    const char *key, *reason;
} ignored_settings[] = {
    {PREFIX "fs.cleaner.enabled", "only --clean or `afterglow clean --delete` deletes logs"},
    {PREFIX "fs.driverlog.cleaner.enabled", NO_DRIVER_LOGS},
    {PREFIX "fs.driverlog.cleaner.interval", NO_DRIVER_LOGS},
    {PREFIX "fs.driverlog.cleaner.maxAge", NO_DRIVER_LOGS},
    {PREFIX "fs.eventLog.rolling.maxFilesToRetain", NEVER_COMPACTS},
    {PREFIX "fs.eventLog.rolling.compaction.score.threshold", NEVER_COMPACTS},
    {PREFIX "fs.numCompactThreads", NEVER_COMPACTS},
    {PREFIX "fs.eventLog.rolling.onDemandLoadEnabled", ALWAYS_LOOKS},
    {PREFIX "fs.eventLog.onDemandLoadEnabled", ALWAYS_LOOKS},
    {PREFIX "fs.eventLog.maxLineLength", "a line may be as long as memory allows"},
    {PREFIX "fs.endEventReparseChunkSize", READS_TAILS},
    {PREFIX "fs.inProgressOptimization.enabled", READS_TAILS},
    {PREFIX "fs.safemodeCheck.interval", "a directory that cannot be read is tried again at each scan"},
    {PREFIX "fs.update.batchSize", "a scan takes all new logs"},
    {PREFIX "provider", "afterglow loads no Java classes"},
    {PREFIX "store.serializer", ONE_STORE},
    {PREFIX "store.hybridStore.enabled", ONE_STORE},
    {PREFIX "store.hybridStore.diskBackend", ONE_STORE},
    {PREFIX "store.hybridStore.maxMemoryUsage", ONE_STORE},
    {PREFIX "ui.maxApplications", "the web UI pages through all applications"},
    {PREFIX "ui.title", "the web UI names each page by its content"},
};

const char *ag_why_setting_is_ignored(const ag_invocation *invocation, const ag_property *setting)
{
    ag_suggestion guess = {ag_str_of(setting->key)};
    if (!ag_str_starts(guess.typed, PREFIX) || ag_str_is(guess.typed, AG_LOG_DIRECTORY_SETTING))
        return NULL;
    ag_suggestion_offer(&guess, AG_STR(AG_LOG_DIRECTORY_SETTING));
    AG_EACH (option, invocation->options)
        for (ag_str rest = ag_str_of(option->row->setting), key; ag_str_split(&rest, ' ', &key);) {
            if (ag_str_eq(key, guess.typed))
                return NULL;
            ag_suggestion_offer(&guess, key);
        }
    for (size_t i = 0; i < AG_COUNT(ignored_settings); i++) {
        if (ag_str_is(guess.typed, ignored_settings[i].key))
            return ignored_settings[i].reason;
        ag_suggestion_offer(&guess, ag_str_of(ignored_settings[i].key));
    }
    const char *hint = ag_suggestion_hint(&guess, "", invocation->arena);
    return ag_arena_printf(invocation->arena, "Spark 4.2 has no such setting%s", hint).ptr;
}

void ag_report_ignored_settings(const ag_invocation *invocation)
{
    AG_EACH (setting, ag_common.spark_settings) {
        const char *reason = ag_why_setting_is_ignored(invocation, setting);
        if (reason && ag_property_find(&ag_common.spark_settings, setting->key) == setting)
            ag_log_message(AG_WARNING, "%s: %s has no effect: %s", setting->origin, setting->key, reason);
    }
    ag_storage_settings storage = ag_storage_settings_judge(invocation);
    AG_EACH (item, storage)
        if (item->is_serious)
            ag_log_message(AG_WARNING, "%s: %s has no effect: %s", item->setting->origin, item->setting->key,
                           item->why_ignored);
}
