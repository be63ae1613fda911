#include "source/upload.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "source/backends.h"

bool ag_upload_file(const char *path, const char *local_path, ag_error *err)
{
    ag_object file;
    const ag_backend *backend = ag_backend_of(path, &file, err);
    if (!backend)
        return false;
    struct stat status;
    char *subject = ag_format("cannot write %s", path);
    file.subject = subject;
    int fd = open(local_path, O_RDONLY | O_CLOEXEC);
    bool is_written = fd >= 0 && !fstat(fd, &status)
                          ? backend->put(&file, &(ag_payload){NULL, fd, 0, status.st_size}, err)
                          : ag_fail_errno(err, "cannot read %s", local_path);
    if (fd >= 0)
        close(fd);
    free(subject);
    return is_written;
}
