/* A run's queries, jobs, stages and tasks as a trace. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/trace.h"

/* An event lasts only for the call. False stops the trace. */
typedef bool ag_trace_sink(const ag_trace_event *event, void *context);
void ag_trace_run(const ag_app_reader *app, ag_trace_sink *sink, void *context);
