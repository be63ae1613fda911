#pragma once

#include "schemas/series.h"
#include "store/reader.h"

/* Averages a run's `reports` progress reports into at most `points` points. */
ag_stream_point_list ag_stream_series(ag_reader *reader, int64_t run, int64_t reports, int64_t points);

/* Lists the oldest first. Either bound may be AG_NONE. */
ag_batch_page ag_list_batches(ag_reader *reader, int64_t run, int64_t min_duration, int64_t min_rows);
