/* Where an application's time went. Answers go into the reader's arena, and failures into its error. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/finding.h"

/* Unfinished work stops at `clock`. Of the log's texts, findings quote only the names of hosts, executors, streaming
 * runs and plan operators, so they need no redaction. */
ag_findings ag_find_faults(ag_reader *reader, int64_t clock);

ag_critical_path ag_trace_critical_path(const ag_app_reader *app);
