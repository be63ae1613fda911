#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/map.h"
#include "source/azure/azure.h"
#include "source/backend.h"
#include "source/blocks.h"
#include "source/connections.h"
#include "source/remote.h"
#include "source/s3/s3.h"
#include "source/webhdfs/webhdfs.h"

static const ag_backend *const backends[] = {&ag_s3_backend, &ag_azure_backend, &ag_webhdfs_backend};

static const char *(*find_setting)(const char *name);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ag_map services; /* by scheme://authority */

void ag_remote_configure(const ag_remote_options *options)
{
    find_setting = options->setting;
    ag_connections_limit(options->max_connections);
}

void ag_remote_interrupt(void)
{
    ag_connections_interrupt();
}

void ag_remote_end(void)
{
    ag_connections_interrupt();
    ag_blocks_wait();
}

bool ag_remote_is_interrupted(void)
{
    return ag_connections_are_interrupted();
}

const char *ag_hadoop_setting(const char *format, ...)
{
    static const char PREFIX[] = "spark.hadoop.";
    char name[1024], *bare = stpcpy(name, PREFIX);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bare, sizeof name - strlen(PREFIX), format, arguments);
    va_end(arguments);
    if (!find_setting)
        return NULL;
    const char *value = find_setting(name);
    value = value ? value : find_setting(bare);
    return value && *value ? value : NULL;
}

const char *ag_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool ag_name_has_only(ag_str name, const char *punctuation)
{
    for (size_t i = 0; i < name.len; i++)
        if (!isalnum((unsigned char)name.ptr[i]) && !(name.ptr[i] && strchr(punctuation, name.ptr[i])))
            return false;
    return name.len;
}

bool ag_entry_set_etag(ag_source_entry *entry, ag_str etag)
{
    if (etag.len >= 2 && etag.ptr[0] == '"' && ag_str_ends(etag, "\""))
        etag = (ag_str){etag.ptr + 1, etag.len - 2};
    for (size_t i = 0; i < etag.len; i++)
        if (!isprint((unsigned char)etag.ptr[i]))
            return false;
    return snprintf(entry->etag, sizeof entry->etag, "%.*s", AG_FMT(etag)) < AG_ETAG_SIZE;
}

static const ag_backend *backend_named(ag_str scheme, const char **name, ag_error *err)
{
    ag_buf known = {0};
    for (size_t i = 0; i < AG_COUNT(backends); i++)
        for (const char *const *each = backends[i]->schemes; *each; each++) {
            if (ag_str_is(scheme, *each)) {
                ag_buf_free(&known);
                *name = *each;
                return backends[i];
            }
            ag_buf_printf(&known, ", %s://", *each);
        }
    if (ag_str_is(scheme, "hdfs"))
        ag_fail(err, AG_BAD_REQUEST, "hdfs:// is read through WebHDFS: give webhdfs://NAMENODE:9870/PATH");
    else
        ag_fail(err, AG_BAD_REQUEST, "%.*s:// is not supported: give a local path%.*s", AG_FMT(scheme),
                AG_FMT(ag_buf_str(&known)));
    ag_buf_free(&known);
    return NULL;
}

static void *service_at(const ag_backend *backend, const char *scheme, ag_str root, ag_error *err)
{
    pthread_mutex_lock(&lock);
    void *service = ag_map_get(&services, root);
    if (!service) {
        char *kept = ag_format("%.*s", AG_FMT(root));
        if ((service = backend->connect(scheme, kept + strlen(scheme) + strlen("://"), err)))
            ag_map_put(&services, ag_str_of(kept))->value = service;
        else
            free(kept);
    }
    pthread_mutex_unlock(&lock);
    return service;
}

const ag_backend *ag_backend_of(const char *path, ag_object *object, ag_error *err)
{
    if (!ag_source_is_remote(path)) {
        ag_fail(err, AG_BAD_REQUEST, "%s is not the URL of a remote storage", path);
        return NULL;
    }
    const char *colon = strchr(path, ':'), *end = strchrnul(colon + strlen("://"), '/'), *scheme;
    const ag_backend *backend = backend_named((ag_str){path, (size_t)(colon - path)}, &scheme, err);
    if (!backend)
        return NULL;
    *object = (ag_object){service_at(backend, scheme, (ag_str){path, (size_t)(end - path)}, err), *end ? end + 1 : end};
    return object->service ? backend : NULL;
}
