#include "source/traits.h"

#include "source/backends.h"

ag_source_traits ag_source_traits_of(const char *path)
{
    bool is_remote = ag_source_is_remote(path);
    return (ag_source_traits){.is_file_system = !is_remote, .has_costly_requests = is_remote, .has_outages = is_remote};
}

/* Hadoop's ABFS is the one client of an object store whose flushes can be seen. */
bool ag_source_hides_open_files(const char *path)
{
    const ag_backend *backend = ag_source_is_remote(path) ? ag_backend_of(path, &(ag_object){0}, &(ag_error){0}) : NULL;
    return backend && backend->is_flat && !ag_str_starts(ag_str_of(path), "abfs");
}

void ag_source_classify_error(const char *path, ag_error *err)
{
    if (err->code == AG_IO && ag_source_traits_of(path).has_outages)
        err->code = AG_UNAVAILABLE;
}

const char *ag_source_without_scheme(const char *path)
{
    return ag_source_is_remote(path) ? strchr(path, ':') : path;
}
