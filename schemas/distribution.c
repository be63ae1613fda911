#include "schemas/distribution.h"

AG_DEFINE(input_spread, "InputMetricDistributions", AG_INPUT_SPREAD_FIELDS);
AG_DEFINE(output_spread, "OutputMetricDistributions", AG_OUTPUT_SPREAD_FIELDS);
AG_DEFINE(push_spread, "ShufflePushReadMetricDistributions", AG_PUSH_SPREAD_FIELDS);
AG_DEFINE(read_spread, "ShuffleReadMetricDistributions", AG_READ_SPREAD_FIELDS);
AG_DEFINE(write_spread, "ShuffleWriteMetricDistributions", AG_WRITE_SPREAD_FIELDS);
AG_DEFINE(task_spread, "TaskMetricDistributions", AG_TASK_SPREAD_FIELDS);
AG_DEFINE(executor_spread, "ExecutorMetricsDistributions", AG_EXECUTOR_SPREAD_FIELDS);
