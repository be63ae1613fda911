#include "schemas/streaming.h"

AG_DEFINE_ENUM(run_status, "StreamingRunStatus", AG_RUN_STATUS_VALUES);
AG_DEFINE_ENUM(stream_event_kind, "StreamingEventType", AG_STREAM_EVENT_KIND_VALUES);
AG_DEFINE(state_operator, "StateOperatorProgress", AG_STATE_OPERATOR_FIELDS);
AG_DEFINE(stream_source, "SourceProgress", AG_STREAM_SOURCE_FIELDS);
AG_DEFINE(stream_sink, "SinkProgress", AG_STREAM_SINK_FIELDS);
AG_DEFINE(progress_core, "ProgressCore", AG_PROGRESS_CORE_FIELDS);
AG_DEFINE(progress, "StreamingQueryProgress", AG_PROGRESS_FIELDS);
AG_DEFINE(batch_detail, "StreamingBatch", AG_BATCH_DETAIL_FIELDS);
AG_DEFINE(stream_run, "StreamingRun", AG_STREAM_RUN_FIELDS);
AG_DEFINE(stream_event, "StreamingEvent", AG_STREAM_EVENT_FIELDS);
