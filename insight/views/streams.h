#pragma once

#include "schemas/series.h"
#include "store/reader.h"

/* Averages a run's `reports` progress reports into at most `points` points. */
ag_stream_point_list ag_stream_series(ag_reader *reader, int64_t run, int64_t reports, int64_t points);
