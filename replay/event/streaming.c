#include "replay/event/streaming.h"

AG_DEFINE(stream_change, NULL, AG_STREAM_CHANGE_FIELDS);
AG_DEFINE(row_column, NULL, AG_ROW_COLUMN_FIELDS);
AG_DEFINE(row_schema, NULL, AG_ROW_SCHEMA_FIELDS);
AG_DEFINE(observed_row, NULL, AG_OBSERVED_ROW_FIELDS);
AG_DEFINE(logged_progress, NULL, AG_LOGGED_PROGRESS_FIELDS);
AG_DEFINE(stream_progress, NULL, AG_STREAM_PROGRESS_FIELDS);

int64_t ag_phase_duration(const ag_progress_core *core, const char *phase)
{
    AG_EACH (entry, core->durations)
        if (ag_str_is(entry->key, phase))
            return entry->value;
    return AG_NONE;
}

int64_t ag_batch_duration(const ag_progress_core *core)
{
    return ag_or(core->batch_duration, ag_or(ag_phase_duration(core, "triggerExecution"), 0));
}
