#include "source/traits.h"

ag_source_traits ag_source_traits_of(const char *path)
{
    bool is_remote = ag_source_is_remote(path);
    return (ag_source_traits){.is_file_system = !is_remote, .has_costly_requests = is_remote, .has_outages = is_remote};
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
