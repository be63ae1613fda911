#include "base/alloc.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

void ag_abort(const char *file, int line, const char *what)
{
    fprintf(stderr, "afterglow: internal error at %s:%d: %s\n", file, line, what);
    abort();
}

static void *or_die(void *memory)
{
    if (!memory)
        ag_abort(__FILE__, __LINE__, "out of memory");
    return memory;
}

void *ag_alloc(size_t size)
{
    return or_die(calloc(1, size ? size : 1));
}

void *ag_realloc(void *memory, size_t size)
{
    return or_die(realloc(memory, size ? size : 1));
}

char *ag_strdup(const char *text)
{
    return or_die(strdup(text));
}

size_t ag_address_limit(void)
{
    struct rlimit space = {RLIM_INFINITY}, data = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return (size_t)AG_MIN(space.rlim_cur, data.rlim_cur);
}

size_t ag_max_input_size(void)
{
    size_t share = ag_address_limit() / 16;
    return AG_MIN(share, (size_t)1 << 30);
}

char *ag_vformat(const char *format, va_list arguments)
{
    char *text;
    return or_die(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *ag_format(const char *format, ...)
{
    return AG_FORMAT_ARGUMENTS(format);
}

void *ag_vec_grow(void *items, size_t *capacity, size_t item_size)
{
    *capacity = *capacity ? *capacity * 2 : 4;
    return ag_realloc(items, *capacity * item_size);
}

void ag_trim_heaps(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
