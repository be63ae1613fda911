#include "catalog/core/directories.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "source/wildcard.h"

enum { MAX_ID_LENGTH = 64, HASH_LENGTH = 16 };

ag_directory_name ag_directory_name_of(ag_str app_id, uint64_t hash)
{
    ag_directory_name name;
    ag_str id = ag_str_head(app_id, MAX_ID_LENGTH);
    for (size_t i = 0; i < id.len; i++)
        name.text[i] = isalnum((unsigned char)id.ptr[i]) || id.ptr[i] == '-' ? id.ptr[i] : '_';
    snprintf(name.text + id.len, sizeof name.text - id.len, ".%0*" PRIx64, HASH_LENGTH, hash);
    return name;
}

bool ag_is_directory_name(const char *text)
{
    const char *dot = strchr(text, '.');
    return dot && dot - text <= MAX_ID_LENGTH && strspn(dot + 1, "0123456789abcdef") == HASH_LENGTH &&
           !dot[HASH_LENGTH + 1];
}

int ag_lock_directory(const char *path, int how)
{
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return -1;
    int cause = TEMP_FAILURE_RETRY(flock(lock, how)) ? errno : ag_is_file_at(lock, path) ? 0 : ENOENT;
    if (!cause)
        return lock;
    close(lock);
    errno = cause;
    return -1;
}

bool ag_remove_unless_locked(const char *path)
{
    int lock = ag_lock_directory(path, LOCK_EX | LOCK_NB);
    if (lock < 0)
        return false;
    ag_remove_tree(path);
    close(lock);
    return true;
}

size_t ag_home_of_log(const ag_catalog_options *options, const char *path)
{
    size_t place = options->savepoint_homes.count - 1; /* An inner directory is met before an outer one. */
    while (place && !ag_location_holds(options->log_directories.items[place], path))
        place--;
    return place;
}
