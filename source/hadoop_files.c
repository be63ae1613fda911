#include "source/hadoop_files.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/map.h"
#include "source/core/settings.h"
#include "source/core/xml.h"
#include "source/webhdfs/kerberos.h"

enum { MAX_FILE = 16 << 20, MAX_INCLUDES = 100, MAX_REFERENCES = 20, MAX_VALUE = 1 << 20 };

typedef struct {
    ag_arena *arena;
    ag_properties *properties;
    ag_map final_keys;
    int includes;
    ag_error *err;
} reader;

static bool exists(const char *path)
{
    return !stat(path, &(struct stat){0}) || (errno != ENOENT && errno != ENOTDIR);
}

static bool is_named(const ag_xml *element, const char *name)
{
    const char *colon = strchr(element->name, ':');
    return !strcmp(colon ? colon + 1 : element->name, name);
}

/* A property's parts are elements or attributes. */
static ag_str part_of(const ag_xml *property, const char *attribute)
{
    return ag_str_trim(ag_str_of(AG_EITHER(ag_xml_text(property, attribute + 1), ag_xml_text(property, attribute))));
}

static void add_property(reader *r, const ag_xml *property, const char *path)
{
    ag_str key = ag_arena_str(r->arena, part_of(property, "@name")), value = part_of(property, "@value");
    if (!key.len || ag_map_find(&r->final_keys, key))
        return;
    if (value.len)
        AG_APPEND(r->arena, *r->properties,
                  (ag_property){key.ptr, ag_arena_str(r->arena, value).ptr,
                                ag_arena_printf(r->arena, "%s:%d", path, property->line).ptr});
    if (ag_str_is(part_of(property, "@final"), "true"))
        ag_map_put(&r->final_keys, key);
}

static bool read_file(reader *r, const char *path);
static bool read_element(reader *r, const ag_xml *element, const char *path);

static bool read_include(reader *r, const ag_xml *include, const char *path)
{
    ag_str href = ag_str_of(AG_EITHER(ag_xml_text(include, "@href"), ""));
    href = ag_str_from(href, ag_str_starts(href, "file:") ? strlen("file:") : 0);
    int directory = ag_str_starts(href, "/") ? 0 : (int)(strrchr(path, '/') + 1 - path);
    const char *included = ag_arena_printf(r->arena, "%.*s%s", directory, path, href.ptr).ptr;
    if (++r->includes > MAX_INCLUDES)
        return ag_fail(r->err, AG_BAD_REQUEST, "%s:%d: the includes go round in a circle", path, include->line);
    if (exists(included))
        return read_file(r, included);
    AG_XML_EACH (child, include)
        if (is_named(child, "fallback"))
            return read_element(r, child, path);
    return ag_fail(r->err, AG_BAD_REQUEST, "%s:%d: there is no file %s to include", path, include->line, included);
}

static bool read_element(reader *r, const ag_xml *element, const char *path)
{
    if (is_named(element, "include"))
        return read_include(r, element, path);
    if (is_named(element, "property"))
        add_property(r, element, path);
    else
        AG_XML_EACH (child, element)
            if (!read_element(r, child, path))
                return false;
    return true;
}

static bool read_file(reader *r, const char *path)
{
    struct stat status;
    if (!stat(path, &status) && (status.st_size > MAX_FILE || !S_ISREG(status.st_mode)))
        return ag_fail(r->err, AG_BAD_REQUEST, "%s is no file of settings: it is not a file of up to 16 MiB", path);
    ag_buf content = {0};
    const ag_xml *root = NULL;
    bool is_read = ag_read_file(path, &content, r->err) &&
                   (!content.len || (root = ag_xml_parse_file(ag_buf_str(&content), path, r->arena, r->err)));
    ag_buf_free(&content);
    return is_read && (!root || read_element(r, root, path));
}

static const char *inside(const char *directory, const char *name, ag_arena *arena)
{
    return directory ? ag_arena_printf(arena, "%s/%s", directory, name).ptr : NULL;
}

/* A distribution's spark-env.sh sets HADOOP_CONF_DIR, and we do not run it. So we try what those scripts choose. */
bool ag_hadoop_files_read(ag_arena *arena, ag_properties *properties, ag_error *err)
{
    static const char *const names[] = {"core-site.xml", "hdfs-site.xml", "emrfs-site.xml", "ssl-client.xml"};
    const char *spark = AG_EITHER(ag_getenv("SPARK_CONF_DIR"), inside(ag_getenv("SPARK_HOME"), "conf", arena));
    const char *directories[] = {spark,
                                 ag_getenv("HADOOP_CONF_DIR"),
                                 ag_getenv("YARN_CONF_DIR"),
                                 inside(spark, "yarn-conf", arena),
                                 inside(ag_getenv("HADOOP_HOME"), "etc/hadoop", arena),
                                 "/etc/hadoop/conf",
                                 "/usr/share/aws/emr/emrfs/conf"};
    size_t count = directories[1] || directories[2] ? 3 : AG_COUNT(directories);
    reader r = {arena, properties, .err = err};
    bool is_read = true;
    for (size_t i = 0; is_read && i < AG_COUNT(names); i++)
        for (size_t j = 0; j < count; j++) {
            const char *path = inside(directories[j], names[i], arena);
            if (path && exists(path)) {
                is_read = read_file(&r, path);
                break;
            }
        }
    ag_map_free(&r.final_keys);
    return is_read;
}

static const char *referred_value(ag_str name, const char *(*find)(const char *key), ag_arena *arena)
{
    if (ag_str_is(name, "user.name"))
        return ag_hdfs_user(arena);
    if (!ag_str_starts(name, "env."))
        return find(name.ptr);
    ag_str fallback = ag_str_from(name, strlen("env.")), variable;
    ag_str_split(&fallback, '-', &variable);
    bool takes_empty = !ag_str_ends(variable, ":");
    const char *key = ag_arena_str(arena, ag_str_head(variable, variable.len - !takes_empty)).ptr;
    return AG_EITHER(takes_empty ? getenv(key) : ag_getenv(key), fallback.ptr);
}

const char *ag_hadoop_expand(const char *value, const char *(*find)(const char *key), ag_arena *arena)
{
    const char *expanded = value;
    for (int references = 0; references < MAX_REFERENCES && strlen(expanded) < MAX_VALUE; references++) {
        const char *start = strstr(expanded, "${"), *end = start ? strchr(start, '}') : NULL;
        if (!end)
            return expanded;
        start = (const char *)memrchr(start, '{', (size_t)(end - start)) - 1; /* The innermost goes first. */
        const char *referred =
            referred_value(ag_arena_str(arena, (ag_str){start + 2, (size_t)(end - start - 2)}), find, arena);
        if (!referred)
            return expanded;
        expanded = ag_arena_printf(arena, "%.*s%s%s", (int)(start - expanded), expanded, referred, end + 1).ptr;
    }
    return value;
}
