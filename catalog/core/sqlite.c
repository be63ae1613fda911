#include "catalog/core/sqlite.h"

#include <malloc.h>
#include <pthread.h>

enum { ALLOCATIONS_PER_CHECK = 256, LARGE_BLOCK = 64 << 10, BLOCK_OVERHEAD = 8 };

static _Thread_local ag_budget *current;

void ag_budget_use(ag_budget *budget)
{
    current = budget;
}

static int64_t cost_of(void *block)
{
    return block ? (int64_t)malloc_usable_size(block) + BLOCK_OVERHEAD : 0;
}

static void *reallocate(void *block, int size)
{
    ag_budget *budget = current;
    if (!budget)
        return realloc(block, (size_t)size);
    int64_t before = cost_of(block);
    budget->is_exceeded |= size - before > budget->bytes_left;
    if (budget->is_exceeded || ((++budget->allocations % ALLOCATIONS_PER_CHECK == 0 || size >= LARGE_BLOCK) &&
                                !budget->may_go_on(budget->context)))
        return NULL;
    void *moved = realloc(block, (size_t)size);
    if (moved)
        budget->bytes_left -= cost_of(moved) - before;
    return moved;
}

static void *allocate(int size)
{
    return reallocate(NULL, size);
}

static void release(void *block)
{
    if (current)
        current->bytes_left += cost_of(block);
    free(block);
}

static int size_of(void *block)
{
    return (int)malloc_usable_size(block);
}

static int round_up(int size)
{
    return (size + 7) & ~7;
}

static int start(void *unused)
{
    (void)unused;
    return SQLITE_OK;
}

static void stop(void *unused)
{
    (void)unused;
}

static void configure(void)
{
    static const sqlite3_mem_methods methods = {allocate, release, reallocate, size_of, round_up, start, stop};
    AG_ASSERT(sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) == SQLITE_OK);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* Counting would take one lock for every allocation. */
    sqlite3_config(SQLITE_CONFIG_URI, 0);
    sqlite3_initialize();
}

int ag_sqlite_open(const char *path, int flags, sqlite3 **db)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure);
    return sqlite3_open_v2(path, db, flags | SQLITE_OPEN_NOMUTEX, NULL);
}
