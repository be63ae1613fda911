#include "source/source.h"

#include <ctype.h>
#include <unistd.h>

#include "base/url.h"
#include "source/backends.h"
#include "source/blocks.h"
#include "source/local.h"
#include "source/remote.h"
#include "source/remote_file.h"
#include "source/tree.h"
#include "source/webhdfs/kerberos.h"

struct ag_source_file {
    ag_remote_file *remote; /* This is NULL for a local file. */
    int fd;
    char *path;
};

/* As Hadoop does, so that a setting leads to the keys that Spark writes under it. */
static void merge_slashes(char *text)
{
    char *end = text;
    for (const char *at = text; *at; at++)
        if (at[0] != '/' || at[1] != '/')
            *end++ = *at;
    *end = '\0';
}

/* "" if Hadoop's default file system is the local one. */
static ag_str default_file_system(void)
{
    const char *url = ag_hadoop_setting("fs.defaultFS");
    ag_str root = ag_str_trim(ag_str_of(url ? url : ag_hadoop_setting("fs.default.name")));
    if (!root.len || !ag_source_is_remote(root.ptr))
        return AG_STR("");
    ag_str authority = ag_url_authority(root);
    return ag_str_head(root, (size_t)(authority.ptr + authority.len - root.ptr));
}

const char *ag_source_qualify(const char *location, ag_arena *arena, ag_error *err)
{
    if (location[strcspn(location, ":/")] == ':')
        return location;
    if (!ag_hadoop_settings_check(err))
        return NULL;
    ag_str root = default_file_system();
    if (!root.len)
        return location;
    if (*location == '/')
        return ag_arena_printf(arena, "%.*s%s", AG_FMT(root), location).ptr;
    return ag_arena_printf(arena, "%.*s/user/%s/%s", AG_FMT(root), AG_EITHER(ag_hdfs_user(arena), ""), location).ptr;
}

/* hdfs:///path and hdfs:/path are on the default file system. The caller frees the result, which is NULL on failure. */
static char *with_authority(const char *location, ag_error *err)
{
    ag_str rest = ag_str_from(ag_str_of(location), strlen("hdfs:"));
    bool has_authority = ag_str_starts(rest, "//") && ag_url_authority(ag_str_of(location)).len;
    if (has_authority || strncasecmp(location, "hdfs:", strlen("hdfs:")) != 0)
        return ag_strdup(location);
    if (!ag_hadoop_settings_check(err))
        return NULL;
    ag_str root = default_file_system();
    if (ag_str_starts(root, "hdfs:"))
        return ag_format("%.*s/%s", AG_FMT(root), rest.ptr);
    ag_fail(err, AG_BAD_REQUEST,
            "%s names no name node, and neither does fs.defaultFS: set HADOOP_CONF_DIR to the directory of "
            "core-site.xml",
            location);
    return NULL;
}

char *ag_source_resolve(const char *location, ag_error *err)
{
    if (!ag_source_is_remote(location))
        return ag_local_resolve(location, err);
    if (strstr(location, "?sig=") || strstr(location, "&sig=")) { /* Paths are shown in messages and answers. */
        ag_fail(err, AG_BAD_REQUEST, "a SAS token does not go in a location: set AZURE_STORAGE_SAS_TOKEN to it");
        return NULL;
    }
    char *path = with_authority(location, err);
    if (!path)
        return NULL;
    for (char *at = path; *at != ':'; at++)
        *at = (char)tolower((unsigned char)*at);
    char *authority = strchr(path, ':') + strlen("://");
    for (char *end = path + strlen(path); end > authority && end[-1] == '/';)
        *--end = '\0';
    const ag_backend *backend = ag_backend_of(path, &(ag_object){0}, err);
    if (!backend) {
        free(path);
        return NULL;
    }
    if (backend->is_flat || ag_str_starts(ag_str_of(path), "hdfs:"))
        merge_slashes(authority);
    return path;
}

typedef enum { ALL_ENTRIES, PREFIXED_ENTRIES } selection;

static bool list_remote(const char *path, const char *prefix, selection wanted, ag_source_visit *visit, void *context,
                        ag_error *err)
{
    ag_object directory;
    const ag_backend *backend = ag_backend_of(path, &directory, err);
    if (!backend)
        return false;
    char *subject = ag_format("cannot list %s", path);
    directory.subject = subject;
    bool is_listed;
    if (!prefix || !backend->is_flat)
        is_listed = backend->list(&directory, wanted == ALL_ENTRIES ? NULL : prefix, visit, context, err);
    else if (wanted == ALL_ENTRIES)
        is_listed = ag_list_as_tree(backend, &directory, prefix, visit, context, err);
    else
        is_listed = ag_list_prefixed_as_tree(backend, &directory, prefix, visit, context, err);
    free(subject);
    return is_listed;
}

bool ag_source_list_deep(const char *path, const char *prefix, ag_source_visit *visit, void *context, ag_error *err)
{
    return ag_source_is_remote(path) ? list_remote(path, prefix, ALL_ENTRIES, visit, context, err)
                                     : ag_local_list(path, AG_NO_STR, visit, context, err);
}

typedef struct {
    const char *prefix;
    ag_source_visit *visit;
    void *context;
} prefix_filter;

static void visit_if_prefixed(const ag_source_entry *entry, void *context)
{
    const prefix_filter *filter = context;
    if (ag_str_starts(ag_str_of(entry->name), filter->prefix))
        filter->visit(entry, filter->context);
}

bool ag_source_list_prefixed(const char *path, const char *prefix, ag_source_visit *visit, void *context, ag_error *err)
{
    if (ag_source_is_remote(path))
        return list_remote(path, prefix, PREFIXED_ENTRIES, visit, context, err);
    return ag_local_list(path, ag_str_of(prefix), visit_if_prefixed, &(prefix_filter){prefix, visit, context}, err);
}

bool ag_source_list_named(const char *path, ag_str part, ag_source_visit *visit, void *context, ag_error *err)
{
    return ag_local_list(path, part, visit, context, err);
}

bool ag_source_list(const char *path, ag_source_visit *visit, void *context, ag_error *err)
{
    return ag_source_list_deep(path, NULL, visit, context, err);
}

bool ag_source_stat(const char *path, ag_source_entry *entry, ag_error *err)
{
    if (!ag_source_is_remote(path))
        return ag_local_stat(path, entry, err);
    ag_object object;
    const ag_backend *backend = ag_backend_of(path, &object, err);
    if (!backend)
        return false;
    char *subject = ag_format("cannot read %s", path);
    object.subject = subject;
    *entry = (ag_source_entry){0};
    bool is_found = backend->stat(&object, entry, err);
    entry->name = strrchr(path, '/') + 1;
    free(subject);
    return is_found;
}

ag_source_file *ag_source_open_version(const ag_source_version *version, ag_error *err)
{
    ag_source_file opened = {.fd = -1};
    if (ag_source_is_remote(version->path))
        opened.remote = ag_remote_file_open(version);
    else if ((opened.fd = ag_local_open(version->path, err)) >= 0)
        opened.path = ag_strdup(version->path);
    if (!opened.remote && opened.fd < 0)
        return NULL;
    ag_source_file *file = AG_NEW(ag_source_file);
    *file = opened;
    return file;
}

ag_source_file *ag_source_open(const char *path, ag_error *err)
{
    ag_source_entry entry = {0};
    if (ag_source_is_remote(path) && !ag_source_stat(path, &entry, err))
        return NULL;
    return ag_source_open_version(&(ag_source_version){path, entry.size, entry.modified, entry.etag}, err);
}

void ag_source_close(ag_source_file *file)
{
    if (!file)
        return;
    if (file->remote)
        ag_remote_file_close(file->remote);
    else
        close(file->fd);
    free(file->path);
    free(file);
}

int64_t ag_source_read(ag_source_file *file, int64_t offset, void *bytes, size_t count, ag_error *err)
{
    return file->remote ? ag_remote_file_read(file->remote, offset, bytes, count, err)
                        : ag_local_read(file->fd, file->path, offset, bytes, count, err);
}

void ag_source_prefetch(const ag_source_version *version, int64_t offset, int64_t count)
{
    if (ag_source_is_remote(version->path))
        ag_remote_file_prefetch(version, offset, count);
}

void ag_remote_configure(const ag_remote_options *options)
{
    ag_hadoop_settings_init(options->setting, options->settings_problem);
    ag_connections_set_max(options->max_connections);
}

ag_storage_description ag_remote_describe(const char *path, ag_arena *arena)
{
    ag_object root;
    const ag_backend *backend = ag_backend_of(path, &root, &(ag_error){0});
    AG_ASSERT(backend);
    return backend->describe(root.service, arena);
}

void ag_remote_end(void)
{
    ag_remote_interrupt();
    ag_blocks_end();
    ag_remote_resume();
    ag_backends_disconnect();
    ag_remote_interrupt();
}
