/* Sizes and times in the words of Spark's pages and SQL metrics. Each appends to `out`. */
#pragma once

#include "base/buf.h"

void ag_display_size(ag_buf *out, int64_t bytes);         /* 2047.0 B, 2.0 KiB */
void ag_display_page_time(ag_buf *out, int64_t millis);   /* 99 ms, 0.1 s, 59 s, 1.0 min */
void ag_display_metric_time(ag_buf *out, int64_t millis); /* 999 ms, 1.0 s, 1.0 m, 1.00 h */
void ag_display_count(ag_buf *out, int64_t count);        /* 1,234 */
void ag_display_tenths(ag_buf *out, int64_t tenths);      /* 1,234.5, and 1 for 1.0 */
