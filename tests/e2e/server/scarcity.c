/* Preloaded into afterglow, this makes the system refuse things. It obeys the files in the directory $SCARCITY:
 * the link "threads" says how many the process may have, as pids.max does, and any other file names a function that
 * fails. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

static const char *path_of(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", getenv("SCARCITY"), name);
    return path;
}

static bool has_all_threads(void)
{
    char path[PATH_MAX], text[16] = "";
    struct stat tasks;
    if (readlink(path_of("threads", path), text, sizeof text - 1) < 0 || stat("/proc/self/task", &tasks))
        return false;
    return (long)tasks.st_nlink - 2 >= strtol(text, NULL, 10);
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
