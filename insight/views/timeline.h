/* Plots tasks over time, and by how long they took. `bins` must be at least 1. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/series.h"

typedef struct {
    ag_range window;
    int64_t bins, lanes, bars; /* These are upper limits. */
} ag_timeline_query;

ag_task_timeline ag_stage_timeline(const ag_app_reader *app, ag_key stage, const ag_timeline_query *query);
ag_histogram ag_stage_histogram(const ag_app_reader *app, ag_key stage, int64_t bins);
ag_core_use ag_cores_over_time(const ag_app_reader *app, ag_range window, int64_t bins);
