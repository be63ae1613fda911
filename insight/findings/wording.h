/* What a fault says. All texts go into its arena. */
#pragma once

#include "insight/findings/report.h"

/* Lists a figure, and returns it in words for the statement. */
const char *ag_figure_of(ag_fault *fault, const char *name, double value, ag_figure_unit unit);

/* Such as "1 task" and "1,200 tasks". Lists it under `name`. */
const char *ag_count_of(ag_fault *fault, const char *name, double count, const char *noun);

/* "stage 4", or "stage 4.1" for a later attempt. */
const char *ag_stage_label(ag_fault *fault, const ag_stage_outline *stage);

#define AG_STATE(fault, ...) ((fault)->finding.statement = ag_arena_printf((fault)->arena, __VA_ARGS__))
#define AG_ADVISE(fault, ...) ((fault)->finding.next_step = ag_arena_printf((fault)->arena, __VA_ARGS__))

/* A name from the log, cut to a length that fits a sentence. */
const char *ag_quoted_name(ag_fault *fault, ag_str name);

void ag_link_stage(ag_fault *fault, const ag_stage_outline *stage, int64_t task); /* `task` may be AG_NONE */
void ag_link_query(ag_fault *fault, int64_t sql_id);
void ag_link_node(ag_fault *fault, int64_t sql_id, int64_t node, ag_str name);
void ag_link_job(ag_fault *fault, int64_t job);
void ag_link_executor(ag_fault *fault, ag_str id);
void ag_link_run(ag_fault *fault, ag_str run_id);
