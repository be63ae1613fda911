#include "cli/options/log_directories.h"

#include <unistd.h>

#include "base/log.h"
#include "catalog/listing/log_sources.h"
#include "cli/options/common.h"
#include "cli/options/spark_settings.h"
#include "source/source.h"

static ag_words split(const char *list, bool keeps_empty, ag_arena *arena)
{
    ag_words words = {0};
    for (ag_str rest = ag_str_of(list), item; ag_str_split(&rest, ',', &item);)
        if (keeps_empty || ag_str_trim(item).len)
            AG_APPEND(arena, words, ag_arena_str(arena, ag_str_trim(item)).ptr);
    return words;
}

/* Spark's own default counts only beside a settings file, so that a bare command says what it needs. */
void ag_log_directories_take(ag_invocation *invocation)
{
    static const ag_property sparks_default = {AG_LOG_DIRECTORY_SETTING, "file:/tmp/spark-events", "Spark's default"};
    const ag_property *setting = ag_property_find(&ag_common.spark_settings, AG_LOG_DIRECTORY_SETTING);
    if (!setting || !*setting->value)
        setting = ag_common.properties_file ? &sparks_default : NULL;
    if (!(invocation->operand_setting = setting))
        return;
    const char *whole = setting->value;
    bool is_one = !access(whole + (ag_str_starts(ag_str_of(whole), "file:") ? strlen("file:") : 0), F_OK);
    ag_words directories = is_one ? (ag_words){&whole, 1} : split(whole, false, invocation->arena);
    AG_EACH (directory, directories)
        AG_APPEND(invocation->arena, invocation->operands, *directory);
}

/* As in Spark, a wrong number of names is only a warning. */
static bool read_names(size_t count, ag_arena *arena, ag_words *names, ag_error *err)
{
    const ag_property *setting = ag_property_find(&ag_common.spark_settings, AG_LOG_NAMES_SETTING);
    if (!setting || !*setting->value)
        return true;
    *names = split(setting->value, true, arena);
    if (names->count != count) {
        ag_log_message(AG_WARNING, "%s: %s has %zu names for %zu directories, so their paths are shown",
                       setting->origin, setting->key, names->count, count);
        names->count = 0;
    }
    for (size_t i = 0; i < names->count; i++)
        for (size_t j = 0; j < i; j++)
            if (*names->items[i] && !strcmp(names->items[i], names->items[j]))
                return ag_fail(err, AG_BAD_REQUEST, "%s: %s has \"%s\" twice", setting->origin, setting->key,
                               names->items[i]);
    return true;
}

bool ag_log_directories_apply(ag_invocation *invocation, size_t first, bool is_server, ag_error *err)
{
    ag_arena *arena = invocation->arena;
    bool is_from_setting = invocation->operand_setting;
    size_t count = invocation->operands.count - AG_MIN(first, invocation->operands.count);
    const ag_property *no_scan = ag_property_find(&ag_common.spark_settings, AG_NO_SCAN_SETTING);
    ag_words names = {0},
             patterns = split(no_scan && (is_server || is_from_setting) ? no_scan->value : NULL, false, arena);
    if (is_from_setting && !read_names(count, arena, &names, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char **operand = &invocation->operands.items[first + i];
        if (is_from_setting && !(*operand = ag_source_qualify(*operand, arena, err)))
            return false;
        ag_log_source source = {*operand, .name = names.count && *names.items[i] ? names.items[i] : *operand,
                                .may_be_absent = is_from_setting && count > 1};
        if (!ag_log_source_add(source, patterns.items, patterns.count, arena, err))
            return ag_fail(err, err->code, "%s: %s", AG_NO_SCAN_SETTING, err->message);
    }
    return true;
}
