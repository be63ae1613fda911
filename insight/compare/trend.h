/* How the runs of a recurring job develop, and which of them stand out. */
#pragma once

#include "schemas/fleet.h"

/* Sorts the runs, and copies the latest `count` into the arena. Earlier runs still count towards the medians. */
ag_trend ag_compute_trend(ag_trend_run_list runs, size_t count, ag_arena *arena);
