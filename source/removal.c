#include "source/removal.h"

#include <errno.h>
#include <unistd.h>

#include "source/backends.h"

static void note_entry(const ag_source_entry *entry, void *has_entry)
{
    (void)entry;
    *(bool *)has_entry = true;
}

static bool refuse_directory(const char *path, ag_error *err)
{
    return ag_fail(err, AG_CONFLICT, "cannot delete %s: it is not an empty directory", path);
}

/* The services delete a file and an empty directory by the same request, so the caller's word is checked first. */
static bool check_empty(const ag_backend *backend, const ag_object *directory, const char *path, ag_error *err)
{
    ag_source_entry entry = {0};
    bool has_entry = false;
    if (!backend->stat(directory, &entry, err) ||
        (entry.is_directory && !backend->list(directory, NULL, note_entry, &has_entry, err)))
        return false;
    return (entry.is_directory && !has_entry) || refuse_directory(path, err);
}

static bool remove_remote(const char *path, bool is_directory, ag_error *err)
{
    ag_object object;
    const ag_backend *backend = ag_backend_of(path, &object, err);
    if (!backend)
        return false;
    if (!*object.key) /* The request would delete the bucket. */
        return ag_fail(err, AG_CONFLICT, "cannot delete %s: it is the root", path);
    char *subject = ag_format("cannot delete %s", path);
    object.subject = subject;
    bool is_removed =
        (!is_directory || check_empty(backend, &object, path, err)) && backend->remove(&object, is_directory, err);
    free(subject);
    return is_removed || err->code == AG_NOT_FOUND;
}

bool ag_remove_file(const char *path, ag_error *err)
{
    if (ag_source_is_remote(path))
        return remove_remote(path, false, err);
    return !unlink(path) || errno == ENOENT || ag_fail_errno(err, "cannot delete %s", path);
}

bool ag_remove_empty_directory(const char *path, ag_error *err)
{
    if (ag_source_is_remote(path))
        return remove_remote(path, true, err);
    if (!rmdir(path) || errno == ENOENT)
        return true;
    bool is_other = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR;
    return is_other ? refuse_directory(path, err) : ag_fail_errno(err, "cannot delete %s", path);
}
