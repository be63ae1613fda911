/* Opens SQLite connections, and bounds what SQLite does on one thread. Its own limit on memory is for the whole
 * process, so one greedy statement would fail all others. */
#pragma once

#include <sqlite3.h>

#include "base/alloc.h"

/* The connection is for one thread at a time. As with sqlite3_open_v2, it must be closed even on failure. */
int ag_sqlite_open(const char *path, int flags, sqlite3 **db);

typedef struct {
    int64_t bytes_left;
    bool is_exceeded;

    /* This is asked now and then during allocations, which fail once it says no. So it can also stop the compiling of a
     * statement, which no progress handler does. */
    bool (*may_go_on)(void *context);
    void *context;
    unsigned allocations;
} ag_budget;

/* From now on, what SQLite allocates on this thread counts against the budget. NULL ends that. */
void ag_budget_use(ag_budget *budget);

/* Counts memory that is not SQLite's, or with a negative size gives it back. False if it is too much. */
static inline bool ag_budget_spend(ag_budget *budget, int64_t bytes)
{
    budget->bytes_left -= bytes;
    budget->is_exceeded |= budget->bytes_left < 0;
    return !budget->is_exceeded;
}
