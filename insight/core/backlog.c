#include "insight/core/backlog.h"

#include "insight/core/app_reader.h"

static int64_t backlog_of(const ag_stream_source *source)
{
    int64_t told = AG_MAX(ag_parse_id(ag_map_value(source->metrics, "maxOffsetsBehindLatest")),
                          ag_parse_id(ag_map_value(source->metrics, "numBytesOutstanding")));
    if (told > 0 || !source->latest_offset || !source->end_offset)
        return told;
    int64_t latest = ag_parse_id(*source->latest_offset), end = ag_parse_id(*source->end_offset);
    return latest < 0 || end < 0 ? told : AG_MAX(latest - end, 0);
}

int64_t ag_backlog_of(const ag_progress *report)
{
    int64_t sum = AG_NONE;
    AG_EACH (source, report->core.sources) {
        int64_t backlog = backlog_of(source);
        if (backlog >= 0 && __builtin_add_overflow(ag_or(sum, 0), backlog, &sum))
            return INT64_MAX;
    }
    return sum;
}
