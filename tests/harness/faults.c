/* Preloaded into afterglow, this makes the system refuse things, or kills the process in the middle of its work. It
 * obeys the files in the directory $FAULTS, which faults.py writes:
 *
 *   threads    a link that says how many threads the process may have, as pids.max does
 *   kill       a link that says at which of its changes to a file or directory the process dies
 *   FUNCTION   a file that makes the function of that name fail
 */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

enum { PAGES_PER_CHANGE = 24 };

static const char *path_of(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", getenv("FAULTS"), name);
    return path;
}

/* Returns the number that a link holds, or -1 if there is no such link. */
static long number_in(const char *link)
{
    char path[PATH_MAX], text[16] = "";
    return readlink(path_of(link, path), text, sizeof text - 1) < 0 ? -1 : strtol(text, NULL, 10);
}

static bool has_all_threads(void)
{
    long limit = number_in("threads");
    struct stat tasks;
    return limit >= 0 && !stat("/proc/self/task", &tasks) && (long)tasks.st_nlink - 2 >= limit;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    /* The main thread makes those that a start needs. */
    bool is_failing = gettid() != getpid() && !access(path_of("pthread_create", (char[PATH_MAX]){0}), F_OK);
    return is_failing || has_all_threads() ? EAGAIN : real(thread, attributes, run, argument);
}

/* It passes on eight words, which covers the arguments of each of these functions. */
#define MAY_FAIL(name, failure)                                               \
    long name(long a, long b, long c, long d, long e, long f, long g, long h) \
    {                                                                         \
        __typeof__(name) *real = dlsym(RTLD_NEXT, #name);                     \
        if (access(path_of(#name, (char[PATH_MAX]){0}), F_OK))                \
            return real(a, b, c, d, e, f, g, h);                              \
        errno = ENOMEM;                                                       \
        return failure;                                                       \
    }

MAY_FAIL(SSL_new, 0)
MAY_FAIL(archive_entry_new, 0)
MAY_FAIL(archive_write_new, 0)
MAY_FAIL(curl_easy_init, 0)
MAY_FAIL(curl_multi_init, 0)
MAY_FAIL(deflateInit2_, -1)
MAY_FAIL(epoll_ctl, -1)
MAY_FAIL(evbuffer_add_cb, 0)
MAY_FAIL(evbuffer_add_reference, -1)
MAY_FAIL(event_base_once, -1)
MAY_FAIL(event_new, 0)
MAY_FAIL(evhttp_bind_listener, 0)
MAY_FAIL(evhttp_new, 0)
MAY_FAIL(getrandom, -1)

/* Counts one change, over all threads. The link "killed" tells the test which function the kill has hit. */
static bool is_last_change(const char *function)
{
    static atomic_long changes, pages;
    /* SQLite writes each page by itself, and its own tests cut it off at every one. */
    if (!strcmp(function, "pwrite64") && ++pages % PAGES_PER_CHANGE)
        return false;
    if (++changes != number_in("kill"))
        return false;
    __typeof__(symlink) *real = dlsym(RTLD_NEXT, "symlink");
    return !real(function, path_of("killed", (char[PATH_MAX]){0}));
}

static bool is_data_file(int fd)
{
    struct stat status;
    return fd > STDERR_FILENO && !fstat(fd, &status) && S_ISREG(status.st_mode);
}

/* These have other names in C, so that one form serves all, whatever the headers declare. */
#define INTERCEPT(name) long on_##name(long a, long b, long c, long d, long e) __asm__(#name)

/* The last write is torn: half of its bytes reach the file. */
#define WRITES(name)                                           \
    INTERCEPT(name);                                           \
    long on_##name(long a, long b, long c, long d, long e)     \
    {                                                          \
        __typeof__(on_##name) *real = dlsym(RTLD_NEXT, #name); \
        if (is_data_file((int)a) && is_last_change(#name)) {   \
            real(a, b, c / 2, d, e);                           \
            raise(SIGKILL);                                    \
        }                                                      \
        return real(a, b, c, d, e);                            \
    }

#define CHANGES(name)                                          \
    INTERCEPT(name);                                           \
    long on_##name(long a, long b, long c, long d, long e)     \
    {                                                          \
        __typeof__(on_##name) *real = dlsym(RTLD_NEXT, #name); \
        if (is_last_change(#name))                             \
            raise(SIGKILL);                                    \
        return real(a, b, c, d, e);                            \
    }

WRITES(pwrite)
WRITES(pwrite64)
WRITES(write)
CHANGES(ftruncate)
CHANGES(ftruncate64)
CHANGES(link)
CHANGES(mkdir)
CHANGES(remove)
CHANGES(rename)
CHANGES(renameat)
CHANGES(renameat2)
CHANGES(rmdir)
CHANGES(symlink)
CHANGES(unlink)
CHANGES(unlinkat)
