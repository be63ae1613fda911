#include "schemas/work.h"

AG_DEFINE(task_counts, "TaskCounts", AG_TASK_COUNTS_FIELDS);
AG_DEFINE(work, "Work", AG_WORK_FIELDS);
AG_DEFINE(time_split, "TimeSplit", AG_TIME_SPLIT_FIELDS);
AG_DEFINE(executor_work, "ExecutorWork", AG_EXECUTOR_WORK_FIELDS);
AG_DEFINE(executor_sums, "ExecutorSums", AG_EXECUTOR_SUMS_FIELDS);
AG_DEFINE(locality_sum, "LocalitySum", AG_LOCALITY_SUM_FIELDS);
AG_DEFINE(task_sums, "TaskSums", AG_TASK_SUMS_FIELDS);
AG_DEFINE(task_place, "TaskPlace", AG_TASK_PLACE_FIELDS);
AG_DEFINE(task_error, "TaskError", AG_TASK_ERROR_FIELDS);
