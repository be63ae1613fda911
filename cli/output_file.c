#include "cli/output_file.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>

#include "replay/probe.h"

static bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* A damaged log counts too, and so does one part of a rolling log. */
static bool is_event_log(const char *path)
{
    struct stat file;
    ag_arena arena = {0};
    ag_logs logs = {0};
    ag_error err = {0};
    bool is_log = !stat(path, &file) && S_ISREG(file.st_mode) && ag_logs_at(path, &arena, &logs, &err) && logs.count &&
                  (ag_probe_head(logs.items, &arena, &(ag_log_head){0}, &err) || err.code == AG_CORRUPT);
    ag_arena_free(&arena);
    return is_log;
}

int ag_output_file_open(const char *path, const char *option, const char *log, ag_error *err)
{
    char *copy = ag_strdup(path);
    bool is_in_log = is_same_file(path, log) || is_same_file(dirname(copy), log);
    free(copy);
    if (is_in_log || is_event_log(path)) {
        ag_fail(err, AG_BAD_REQUEST, "%s %s would write to the event log", option, path);
        return -1;
    }
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (fd < 0)
        ag_fail_errno(err, "cannot write %s", path);
    return fd;
}
