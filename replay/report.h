/* Keeps a replay's report: the counts, and what was wrong where. Zeroed is ready. */
#pragma once

#include "base/map.h"
#include "replay/event/event.h"

typedef struct {
    ag_replay_report report;
    const char *log_path; /* for the program's log; NULL keeps it quiet */
    ag_map unknown_places;
    ag_arena arena;
} ag_reporter;

void ag_report_event(ag_reporter *reporter, const ag_event *event, const char *file, int64_t line);
void ag_report_problem(ag_reporter *reporter, const char *file, int64_t line, ag_str cause); /* line may be AG_NONE */

/* A copy to which further problems can be added. */
ag_reporter ag_reporter_copy(const ag_reporter *reporter);
void ag_reporter_free(ag_reporter *reporter);
