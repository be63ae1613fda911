/* The lives of executors. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/series.h"

typedef struct {
    ag_str id, host, reason;
    int64_t added, removed; /* AG_NONE if it stayed */
    int64_t cores, task_cores;
} ag_executor_life;

typedef struct {
    ag_executor_life *items;
    size_t count;
    bool have_cores; /* the oldest logs do not tell of them */
} ag_executor_lives;

ag_executor_lives ag_read_lives(ag_reader *reader); /* by id; the driver is one of them */

ag_executor_life *ag_find_life(ag_executor_lives lives, ag_str id); /* NULL if the log has none */

/* How many cores a task takes there. */
static inline int64_t ag_task_cores(const ag_executor_life *life)
{
    return life ? life->task_cores : 1;
}

/* Makes cores or core time held and used agree. The driver notes a task's end after it has launched the next, so tasks
 * may seem to use more than there was. Without cores in the log, what they used stands for what was held. */
#define AG_RECONCILE_CORES(lives, held, used) ((lives).have_cores ? ((used) = AG_MIN(used, held)) : ((held) = (used)))

/* From the application's start to its end, or to the clock. */
ag_range ag_application_range(const ag_app_reader *app);

ag_executor_event_list ag_executor_events(const ag_app_reader *app, uint32_t changes,
                                          ag_range window); /* oldest first */
