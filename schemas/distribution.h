/* Quantiles over a stage's tasks and executors: one list a metric, with one value a quantile. */
#pragma once

#include "schemas/executor.h"

#define AG_INPUT_SPREAD_FIELDS(X)      \
    X(bytes, "bytesRead", f64_list, 0) \
    X(records, "recordsRead", f64_list, 0)
AG_DECLARE(input_spread, AG_INPUT_SPREAD_FIELDS);

#define AG_OUTPUT_SPREAD_FIELDS(X)        \
    X(bytes, "bytesWritten", f64_list, 0) \
    X(records, "recordsWritten", f64_list, 0)
AG_DECLARE(output_spread, AG_OUTPUT_SPREAD_FIELDS);

#define AG_PUSH_SPREAD_FIELDS(X)                               \
    X(corrupt_chunks, "corruptMergedBlockChunks", f64_list, 0) \
    X(fallbacks, "mergedFetchFallbackCount", f64_list, 0)      \
    X(remote_blocks, "remoteMergedBlocksFetched", f64_list, 0) \
    X(local_blocks, "localMergedBlocksFetched", f64_list, 0)   \
    X(remote_chunks, "remoteMergedChunksFetched", f64_list, 0) \
    X(local_chunks, "localMergedChunksFetched", f64_list, 0)   \
    X(remote_bytes, "remoteMergedBytesRead", f64_list, 0)      \
    X(local_bytes, "localMergedBytesRead", f64_list, 0)        \
    X(request_time, "remoteMergedReqsDuration", f64_list, 0)
AG_DECLARE(push_spread, AG_PUSH_SPREAD_FIELDS);

#define AG_READ_SPREAD_FIELDS(X)                                  \
    X(bytes, "readBytes", f64_list, 0)                            \
    X(records, "readRecords", f64_list, 0)                        \
    X(remote_blocks, "remoteBlocksFetched", f64_list, 0)          \
    X(local_blocks, "localBlocksFetched", f64_list, 0)            \
    X(wait_time, "fetchWaitTime", f64_list, 0)                    \
    X(remote_bytes, "remoteBytesRead", f64_list, 0)               \
    X(remote_bytes_to_disk, "remoteBytesReadToDisk", f64_list, 0) \
    X(blocks, "totalBlocksFetched", f64_list, 0)                  \
    X(request_time, "remoteReqsDuration", f64_list, 0)            \
    X(push, "shufflePushReadMetricsDist", push_spread, 0)
AG_DECLARE(read_spread, AG_READ_SPREAD_FIELDS);

#define AG_WRITE_SPREAD_FIELDS(X)           \
    X(bytes, "writeBytes", f64_list, 0)     \
    X(records, "writeRecords", f64_list, 0) \
    X(time, "writeTime", f64_list, 0)
AG_DECLARE(write_spread, AG_WRITE_SPREAD_FIELDS);

#define AG_TASK_SPREAD_FIELDS(X)                                       \
    X(quantiles, "quantiles", f64_list, 0)                             \
    X(duration, "duration", f64_list, 0)                               \
    X(deserialize_time, "executorDeserializeTime", f64_list, 0)        \
    X(deserialize_cpu_time, "executorDeserializeCpuTime", f64_list, 0) \
    X(run_time, "executorRunTime", f64_list, 0)                        \
    X(cpu_time, "executorCpuTime", f64_list, 0)                        \
    X(result_size, "resultSize", f64_list, 0)                          \
    X(gc_time, "jvmGcTime", f64_list, 0)                               \
    X(serialize_time, "resultSerializationTime", f64_list, 0)          \
    X(getting_result_time, "gettingResultTime", f64_list, 0)           \
    X(scheduler_delay, "schedulerDelay", f64_list, 0)                  \
    X(peak_memory, "peakExecutionMemory", f64_list, 0)                 \
    X(memory_spilled, "memoryBytesSpilled", f64_list, 0)               \
    X(disk_spilled, "diskBytesSpilled", f64_list, 0)                   \
    X(input, "inputMetrics", input_spread, 0)                          \
    X(output, "outputMetrics", output_spread, 0)                       \
    X(read, "shuffleReadMetrics", read_spread, 0)                      \
    X(write, "shuffleWriteMetrics", write_spread, 0)
AG_DECLARE(task_spread, AG_TASK_SPREAD_FIELDS);

/* The same numbers as the first fields of an ag_stage_executor, in their order. `peaks` has a key for each ag_peaks
 * field. */
#define AG_EXECUTOR_SPREAD_FIELDS(X)                             \
    X(quantiles, "quantiles", f64_list, 0)                       \
    X(task_time, "taskTime", f64_list, 0)                        \
    X(failed_tasks, "failedTasks", f64_list, 0)                  \
    X(succeeded_tasks, "succeededTasks", f64_list, 0)            \
    X(killed_tasks, "killedTasks", f64_list, 0)                  \
    X(input_bytes, "inputBytes", f64_list, 0)                    \
    X(input_records, "inputRecords", f64_list, 0)                \
    X(output_bytes, "outputBytes", f64_list, 0)                  \
    X(output_records, "outputRecords", f64_list, 0)              \
    X(shuffle_read, "shuffleRead", f64_list, 0)                  \
    X(shuffle_read_records, "shuffleReadRecords", f64_list, 0)   \
    X(shuffle_write, "shuffleWrite", f64_list, 0)                \
    X(shuffle_write_records, "shuffleWriteRecords", f64_list, 0) \
    X(memory_bytes_spilled, "memoryBytesSpilled", f64_list, 0)   \
    X(disk_bytes_spilled, "diskBytesSpilled", f64_list, 0)       \
    X(peaks, "peakMemoryMetrics", f64_list_map, 0)
AG_DECLARE(executor_spread, AG_EXECUTOR_SPREAD_FIELDS);
