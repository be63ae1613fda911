#include "source/backends.h"

#include <pthread.h>

#include "base/map.h"

extern const ag_backend ag_s3_backend, ag_azure_backend, ag_webhdfs_backend;
static const ag_backend *const backends[] = {&ag_s3_backend, &ag_azure_backend, &ag_webhdfs_backend};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ag_map services; /* by scheme://authority */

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
        if (ag_hadoop_settings_check(err) &&
            (service = backend->connect(scheme, kept + strlen(scheme) + strlen("://"), err)))
            ag_map_put(&services, ag_str_of(kept))->value = service;
        else
            free(kept);
    }
    pthread_mutex_unlock(&lock);
    return service;
}

const ag_backend *ag_backend_of(const char *path, ag_object *object, ag_error *err)
{
    if (!ag_source_is_remote(path) || !ag_str_starts(ag_str_of(strchr(path, ':')), "://")) {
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

void ag_backends_disconnect(void)
{
    AG_MAP_EACH (entry, &services) {
        ag_object root;
        const ag_backend *backend = ag_backend_of(entry->text.ptr, &root, &(ag_error){0});
        if (backend && backend->disconnect)
            backend->disconnect(root.service);
    }
}
