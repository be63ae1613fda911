#include "schemas/task.h"

AG_DEFINE_ENUM(task_status, "TaskStatus", AG_TASK_STATUS_VALUES);
AG_DEFINE(accumulator, "AccumulableInfo", AG_ACCUMULATOR_FIELDS);
AG_DEFINE(input_metrics, "InputMetrics", AG_INPUT_METRICS_FIELDS);
AG_DEFINE(output_metrics, "OutputMetrics", AG_OUTPUT_METRICS_FIELDS);
AG_DEFINE(push_metrics, "ShufflePushReadMetrics", AG_PUSH_METRICS_FIELDS);
AG_DEFINE(read_metrics, "ShuffleReadMetrics", AG_READ_METRICS_FIELDS);
AG_DEFINE(write_metrics, "ShuffleWriteMetrics", AG_WRITE_METRICS_FIELDS);
AG_DEFINE(task_metrics, "TaskMetrics", AG_TASK_METRICS_FIELDS);
AG_DEFINE(task, "TaskData", AG_TASK_FIELDS);
AG_DEFINE(task_table, "TaskTable", AG_TASK_TABLE_FIELDS);
AG_DEFINE(error_digest, "ErrorDigest", AG_ERROR_DIGEST_FIELDS);
AG_DEFINE(task_row, NULL, AG_TASK_ROW_FIELDS);
AG_DEFINE(task_block_info, NULL, AG_TASK_BLOCK_INFO_FIELDS);
