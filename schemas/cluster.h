/* Executors and cached blocks, a page at a time. */
#pragma once

#include "schemas/storage.h"
#include "schemas/work.h"

#define AG_EXECUTOR_STATUS_VALUES(X) \
    X(AG_STATUS_ALIVE, "alive")      \
    X(AG_STATUS_REMOVED, "removed")  \
    X(AG_STATUS_EXCLUDED, "excluded")
AG_DECLARE_ENUM(executor_status, AG_EXECUTOR_STATUS_VALUES);

#define AG_EXECUTOR_ROW_FIELDS(X)              \
    X(executor, "executor", executor, AG_FLAT) \
    X(status, "status", executor_status, 0)    \
    X(work, "work", work, 0)
AG_DECLARE(executor_row, AG_EXECUTOR_ROW_FIELDS);

/* `total` counts those that pass the filters. The other figures are of all executors: cores and memory of those that
 * were never removed. */
#define AG_EXECUTOR_PAGE_FIELDS(X)       \
    X(total, "total", i64, 0)            \
    X(active, "active", i64, 0)          \
    X(removed, "removed", i64, 0)        \
    X(cores, "totalCores", i64, 0)       \
    X(memory_used, "memoryUsed", i64, 0) \
    X(max_memory, "maxMemory", i64, 0)   \
    X(task_time, "taskTime", i64, 0)     \
    X(gc_time, "gcTime", i64, 0)         \
    X(items, "items", executor_row_list, 0)
AG_DECLARE(executor_page, AG_EXECUTOR_PAGE_FIELDS);
