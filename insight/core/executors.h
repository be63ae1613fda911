/* Reads when each executor ran, where, and with how many cores. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/diagnosis.h"
#include "schemas/series.h"

/* Each is in bytes, and 0 if it was not sampled. `resident` is of the whole tree of processes. */
typedef struct {
    int64_t heap, off_heap, resident;
} ag_memory_peaks;

typedef struct {
    ag_str id, host, reason;
    int64_t added, removed; /* `removed` is AG_NONE if it was never removed. */
    int64_t cores;
    double task_cores;
    ag_str address;
    int64_t profile, gpus;
    ag_memory_peaks peaks;
    ag_error_kind loss_kind; /* This is what the reason says. */
    bool was_lost;           /* It left before the application ended, and was not given back on purpose. */
} ag_executor_info;

typedef struct {
    const ag_executor_info *items;
    size_t count;
    bool have_cores; /* The oldest logs do not record cores. */
} ag_executor_table;

/* An executor that was given up may register its block manager again, which Spark takes for a new one. */
void ag_undo_return(ag_reader *reader, ag_executor *executor);

/* The table is sorted by id, and includes the driver. It lasts as long as the store. */
ag_executor_table ag_read_executors(ag_reader *reader);
const ag_executor_info *ag_executor_by_id(ag_executor_table executors, ag_str id); /* May return NULL. */

static inline double ag_task_cores(const ag_executor_info *executor)
{
    return executor ? executor->task_cores : 1;
}

/* Makes cores or core time held and used agree. The driver records a task's end after it has launched the next, so
 * tasks may seem to use more than there was. Without cores in the log, what they used stands for what was held. */
#define AG_RECONCILE_CORES(executors, held, used) \
    ((executors).have_cores ? ((used) = AG_MIN(used, held)) : ((held) = (used)))

static inline bool ag_is_driver(ag_str executor)
{
    return ag_str_is(executor, "driver") || ag_str_is(executor, "<driver>");
}

/* The range ends at the clock if the application has no end. */
ag_range ag_application_range(const ag_app_reader *app);

/* Lists the oldest first. */
ag_executor_event_list ag_executor_events(const ag_app_reader *app, uint32_t changes, bool only_losses,
                                          ag_range window);
