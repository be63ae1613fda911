#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

bool ag_make_directory(const char *path, ag_error *err)
{
    if (!mkdir(path, 0700) || errno == EEXIST)
        return true;
    if (errno == ENOENT && *path) {
        char *copy = ag_strdup(path);
        bool has_parent = ag_make_directory(dirname(copy), err);
        free(copy);
        if (!has_parent)
            return false;
        if (!mkdir(path, 0700) || errno == EEXIST)
            return true;
    }
    return ag_fail_errno(err, "cannot make the directory %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void ag_remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int64_t ag_directory_size(const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        return 0;
    int64_t size = 0;
    struct stat status;
    for (struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, "..") != 0 && !fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            size += status.st_blocks * S_BLKSIZE;
    closedir(directory);
    return size;
}

bool ag_sync_directory(const char *path, ag_error *err)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = (fd >= 0 && !fsync(fd)) || ag_fail_errno(err, "cannot sync %s", path);
    if (fd >= 0)
        close(fd);
    return synced;
}

bool ag_is_file_at(int fd, const char *path)
{
    struct stat opened, named;
    return !fstat(fd, &opened) && !stat(path, &named) && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

ag_file_identity ag_file_identity_of(const char *path)
{
    struct statx status;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &status))
        return (ag_file_identity){0};
    int64_t birth = status.stx_btime.tv_sec * AG_NANOS_PER_SECOND + status.stx_btime.tv_nsec;
    return (ag_file_identity){(int64_t)status.stx_ino, status.stx_mask & STATX_BTIME ? birth : 0};
}

bool ag_path_is_within(const char *path, const char *directory)
{
    size_t length = strlen(directory) - ag_str_ends(ag_str_of(directory), "/");
    return !strncmp(path, directory, length) && (path[length] == '/' || !path[length]);
}

bool ag_write_all(int fd, ag_str bytes)
{
    while (bytes.len) {
        ssize_t written = write(fd, bytes.ptr, bytes.len);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = ag_str_from(bytes, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

bool ag_read_file(const char *path, ag_buf *content, ag_error *err)
{
    enum { STEP = 1 << 16 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = -1;
    size_t max_size = ag_max_input_size();
    while (fd >= 0 && content->len <= max_size && (count = read(fd, ag_buf_reserve(content, STEP), STEP)) > 0)
        content->len += (size_t)count;
    if (content->len > max_size)
        errno = EFBIG;
    bool whole = count == 0 || ag_fail_errno(err, "cannot read %s", path);
    if (fd >= 0)
        close(fd);
    return whole;
}

bool ag_replace_file(const char *path, ag_str content, ag_error *err)
{
    char *draft = ag_format("%s.new", path);
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool replaced = (fd >= 0 && ag_write_all(fd, content) && !fsync(fd) && !rename(draft, path)) ||
                    ag_fail_errno(err, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    if (!replaced)
        unlink(draft);
    replaced = replaced && ag_sync_directory(dirname(draft), err);
    free(draft);
    return replaced;
}
