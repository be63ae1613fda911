#include "source/local.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

char *ag_local_resolve(const char *location, ag_error *err)
{
    const char *path = location;
    if (ag_str_starts(ag_str_of(path), "file:"))
        path += ag_str_starts(ag_str_of(path), "file://") ? 7 : 5;
    char *resolved = realpath(path, NULL);
    if (!resolved)
        ag_fail_errno(err, "cannot read %s", location);
    return resolved;
}

/* False for pipes, sockets and devices, which could block a reader for ever. */
static bool describe(const char *name, const struct stat *status, ag_source_entry *entry)
{
    *entry = (ag_source_entry){name, S_ISDIR(status->st_mode), status->st_size,
                               status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec};
    return S_ISDIR(status->st_mode) || S_ISREG(status->st_mode);
}

bool ag_local_list(const char *path, ag_str part, ag_source_visit *visit, void *context, ag_error *err)
{
    DIR *directory = opendir(path);
    if (!directory)
        return ag_fail_errno(err, "cannot list %s", path);
    for (struct dirent *found; (errno = 0, found = readdir(directory));) {
        struct stat status;
        ag_source_entry entry;
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0 &&
            (!part.len || ag_str_find(ag_str_of(found->d_name), part)) &&
            !fstatat(dirfd(directory), found->d_name, &status, 0) && describe(found->d_name, &status, &entry))
            visit(&entry, context);
    }
    bool whole = !errno || ag_fail_errno(err, "cannot list %s", path);
    closedir(directory);
    return whole;
}

bool ag_local_stat(const char *path, ag_source_entry *entry, ag_error *err)
{
    struct stat status;
    const char *slash = strrchr(path, '/');
    if (stat(path, &status))
        return ag_fail_errno(err, "cannot read %s", path);
    return describe(slash ? slash + 1 : path, &status, entry) ||
           ag_fail(err, AG_IO, "%s is neither a file nor a directory", path);
}

int ag_local_open(const char *path, ag_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        ag_fail_errno(err, "cannot open %s", path);
    return fd;
}

int64_t ag_local_read(int fd, const char *path, int64_t offset, void *bytes, size_t count, ag_error *err)
{
    size_t done = 0;
    while (done < count) {
        ssize_t got = pread(fd, (char *)bytes + done, count - done, offset + (int64_t)done);
        if (got == 0)
            break;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR) {
            ag_fail_errno(err, "cannot read %s", path);
            return -1;
        }
    }
    return (int64_t)done;
}
