#include "schemas/series.h"

AG_DEFINE(core_use, "CoreUse", AG_CORE_USE_FIELDS);
AG_DEFINE(task_lane, "TaskLane", AG_TASK_LANE_FIELDS);
AG_DEFINE(task_bar, "TaskBar", AG_TASK_BAR_FIELDS);
AG_DEFINE(task_timeline, "TaskTimeline", AG_TASK_TIMELINE_FIELDS);
AG_DEFINE(histogram, "Histogram", AG_HISTOGRAM_FIELDS);
AG_DEFINE_ENUM(executor_change, "ExecutorChange", AG_EXECUTOR_CHANGE_VALUES);
AG_DEFINE(executor_event, "ExecutorEvent", AG_EXECUTOR_EVENT_FIELDS);
AG_DEFINE(executor_event_page, "ExecutorEventPage", AG_EXECUTOR_EVENT_PAGE_FIELDS);
AG_DEFINE(stream_point, "StreamPoint", AG_STREAM_POINT_FIELDS);
AG_DEFINE(batch_row, "BatchRow", AG_BATCH_ROW_FIELDS);
AG_DEFINE(batch_page, "BatchPage", AG_BATCH_PAGE_FIELDS);
