/* Events in the Trace Event Format, which Perfetto and Chrome open. Times are microseconds. */
#pragma once

#include "schemas/schema.h"

/* `ph` is "X" for a stretch of work, and "M" for the name of a process. */
#define AG_TRACE_EVENT_FIELDS(X)         \
    X(phase, "ph", str, 0)               \
    X(name, "name", str, 0)              \
    X(process, "pid", i64, 0)            \
    X(lane, "tid", i64, 0)               \
    X(start, "ts", i64, AG_OPTIONAL)     \
    X(duration, "dur", i64, AG_OPTIONAL) \
    X(details, "args", text_map, 0)
AG_DECLARE(trace_event, AG_TRACE_EVENT_FIELDS);
