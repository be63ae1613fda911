/* Finds where an application's time went. */
#pragma once

#include "insight/findings/report.h"

/* The findings with all that they were made from. It must stay in place, and its texts last until it is freed. */
typedef struct {
    ag_run_stats stats;
    ag_report report;
    ag_findings findings;
} ag_analysis;

void ag_analyse(const ag_app_reader *app, ag_analysis *analysis);
void ag_analysis_free(ag_analysis *analysis);

/* Gives the findings alone, in the reader's arena, and traces the critical path unless `path` is NULL. */
ag_findings ag_read_findings(const ag_app_reader *app, ag_critical_path *path);
