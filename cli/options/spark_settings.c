#include "cli/options/spark_settings.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/files.h"

enum { MAX_FILE = 1 << 20, MAX_VALUE = 1 << 20, MAX_REFERENCES = 100 };

static const char *default_file(ag_arena *arena)
{
    const char *directory = getenv("SPARK_CONF_DIR"), *home = getenv("SPARK_HOME"), *path;
    if (directory && *directory)
        path = ag_arena_printf(arena, "%s/spark-defaults.conf", directory).ptr;
    else if (home && *home)
        path = ag_arena_printf(arena, "%s/conf/spark-defaults.conf", home).ptr;
    else
        return NULL;
    /* A file that is there but out of reach may ask for ACLs, so it must not pass for none. */
    return stat(path, &(struct stat){0}) && (errno == ENOENT || errno == ENOTDIR) ? NULL : path;
}

static bool read_file(const char *path, ag_arena *arena, ag_properties *settings, ag_error *err)
{
    struct stat status;
    if (!stat(path, &status) && status.st_size > MAX_FILE)
        return ag_fail(err, AG_BAD_REQUEST, "%s is no settings file: it is larger than 1 MiB", path);
    ag_buf content = {0};
    bool is_read =
        ag_read_file(path, &content, err) && ag_properties_parse(ag_buf_str(&content), path, arena, settings, err);
    ag_buf_free(&content);
    return is_read;
}

static const char *referred_value(const ag_properties *settings, const char *name)
{
    if (ag_str_starts(ag_str_of(name), "env:"))
        return getenv(name + strlen("env:"));
    return ag_property_value(settings, ag_str_starts(ag_str_of(name), "system:") ? name + strlen("system:") : name);
}

/* As in Spark, ${key}, ${system:key} and ${env:NAME} stand for those values, and stay as they are if there is none. */
static bool expand(ag_property *setting, const ag_properties *settings, ag_arena *arena, ag_error *err)
{
    int references = 0;
    for (const char *at = setting->value, *end; (at = strstr(at, "${")) && (end = strchr(at, '}'));) {
        const char *value = referred_value(settings, ag_arena_str(arena, (ag_str){at + 2, (size_t)(end - at - 2)}).ptr);
        if (!value) {
            at = end;
            continue;
        }
        int before = (int)(at - setting->value);
        ag_str expanded = ag_arena_printf(arena, "%.*s%s%s", before, setting->value, value, end + 1);
        if (++references > MAX_REFERENCES || expanded.len > MAX_VALUE)
            return ag_fail(err, AG_BAD_REQUEST, "%s: the ${...} in %s go round in a circle", setting->origin,
                           setting->key);
        setting->value = expanded.ptr;
        at = expanded.ptr + before;
    }
    return true;
}

bool ag_spark_settings_read(const char **file, ag_words assignments, ag_arena *arena, ag_properties *settings,
                            ag_error *err)
{
    const char *variable = "SPARK_HISTORY_OPTS";
    if (!*file)
        *file = default_file(arena);
    if (*file && !read_file(*file, arena, settings, err))
        return false;
    if (!ag_properties_parse_options(ag_str_of(getenv(variable)), variable, arena, settings, err))
        return false;
    AG_EACH (assignment, assignments) {
        if (!strchr(*assignment, '=')) /* what follows another separator may be a secret */
            return ag_fail(err, AG_BAD_REQUEST, "--conf takes KEY=VALUE, and \"%.*s\" has no \"=\" after it",
                           (int)strcspn(*assignment, ": \t"), *assignment);
        ag_properties_add(ag_str_of(*assignment), "--conf", arena, settings);
    }
    AG_EACH (setting, *settings)
        if (ag_property_find(settings, setting->key) == setting && !expand(setting, settings, arena, err))
            return false;
    return true;
}
