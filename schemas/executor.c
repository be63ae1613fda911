#include "schemas/executor.h"

AG_DEFINE(peaks, "ExecutorMetrics", AG_PEAKS_FIELDS);
AG_DEFINE(memory_metrics, "MemoryMetrics", AG_MEMORY_METRICS_FIELDS);
AG_DEFINE(resource, "ResourceInformation", AG_RESOURCE_FIELDS);
AG_DEFINE(executor, "ExecutorSummary", AG_EXECUTOR_FIELDS);
AG_DEFINE(process, "ProcessSummary", AG_PROCESS_FIELDS);
