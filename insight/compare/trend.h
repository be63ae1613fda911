/* How the runs of a recurring job develop, and which of them stand out.
 *
 * Both functions take the runs oldest first. `from` is the start of the period in question, or AG_NONE. The runs before
 * it are not shown, but they say what is usual. */
#pragma once

#include "schemas/fleet.h"

enum {
    AG_NEIGHBOURS = 14, /* A run is measured by so many good runs. */
    AG_RECENT_RUNS =
        7, /* The latest good runs do not say what is usual, because a regression may have begun in them. */
};

/* Copies the latest `count` runs of the period into the arena. */
ag_trend ag_compute_trend(ag_trend_run_list runs, int64_t from, size_t count, ag_arena *arena);

/* Returns whether the latest good run is in the period, and took far more time or core time than is usual. The caller
 * fills in the job. */
bool ag_find_regression(ag_trend_run_list runs, int64_t from, ag_regression *regression, ag_arena *arena);
