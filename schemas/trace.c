#include "schemas/trace.h"

AG_DEFINE(trace_event, "TraceEvent", AG_TRACE_EVENT_FIELDS);
