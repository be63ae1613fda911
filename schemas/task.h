#pragma once

#include "schemas/schema.h"

/* The last is Spark's name for a filter that matches no task. */
#define AG_TASK_STATUS_VALUES(X)        \
    X(AG_TASK_RUNNING, "RUNNING")       \
    X(AG_TASK_GET_RESULT, "GET RESULT") \
    X(AG_TASK_SUCCESS, "SUCCESS")       \
    X(AG_TASK_FAILED, "FAILED")         \
    X(AG_TASK_KILLED, "KILLED")         \
    X(AG_TASK_UNKNOWN, "UNKNOWN")
AG_DECLARE_ENUM(task_status, AG_TASK_STATUS_VALUES);

#define AG_ACCUMULATOR_FIELDS(X)          \
    X(id, "id", i64, 0)                   \
    X(name, "name", str, AG_OPTIONAL)     \
    X(update, "update", str, AG_OPTIONAL) \
    X(value, "value", str, AG_OPTIONAL)
AG_DECLARE(accumulator, AG_ACCUMULATOR_FIELDS);

#define AG_INPUT_METRICS_FIELDS(X) \
    X(bytes, "bytesRead", i64, 0)  \
    X(records, "recordsRead", i64, 0)
AG_DECLARE(input_metrics, AG_INPUT_METRICS_FIELDS);

#define AG_OUTPUT_METRICS_FIELDS(X)  \
    X(bytes, "bytesWritten", i64, 0) \
    X(records, "recordsWritten", i64, 0)
AG_DECLARE(output_metrics, AG_OUTPUT_METRICS_FIELDS);

#define AG_PUSH_METRICS_FIELDS(X)                         \
    X(corrupt_chunks, "corruptMergedBlockChunks", i64, 0) \
    X(fallbacks, "mergedFetchFallbackCount", i64, 0)      \
    X(remote_blocks, "remoteMergedBlocksFetched", i64, 0) \
    X(local_blocks, "localMergedBlocksFetched", i64, 0)   \
    X(remote_chunks, "remoteMergedChunksFetched", i64, 0) \
    X(local_chunks, "localMergedChunksFetched", i64, 0)   \
    X(remote_bytes, "remoteMergedBytesRead", i64, 0)      \
    X(local_bytes, "localMergedBytesRead", i64, 0)        \
    X(request_time, "remoteMergedReqsDuration", i64, 0)
AG_DECLARE(push_metrics, AG_PUSH_METRICS_FIELDS);

#define AG_READ_METRICS_FIELDS(X)                            \
    X(remote_blocks, "remoteBlocksFetched", i64, 0)          \
    X(local_blocks, "localBlocksFetched", i64, 0)            \
    X(wait_time, "fetchWaitTime", i64, 0)                    \
    X(remote_bytes, "remoteBytesRead", i64, 0)               \
    X(remote_bytes_to_disk, "remoteBytesReadToDisk", i64, 0) \
    X(local_bytes, "localBytesRead", i64, 0)                 \
    X(records, "recordsRead", i64, 0)                        \
    X(request_time, "remoteReqsDuration", i64, 0)            \
    X(push, "shufflePushReadMetrics", push_metrics, 0)
AG_DECLARE(read_metrics, AG_READ_METRICS_FIELDS);

#define AG_WRITE_METRICS_FIELDS(X)   \
    X(bytes, "bytesWritten", i64, 0) \
    X(time, "writeTime", i64, 0)     \
    X(records, "recordsWritten", i64, 0)
AG_DECLARE(write_metrics, AG_WRITE_METRICS_FIELDS);

#define AG_TASK_METRICS_FIELDS(X)                                 \
    X(deserialize_time, "executorDeserializeTime", i64, 0)        \
    X(deserialize_cpu_time, "executorDeserializeCpuTime", i64, 0) \
    X(run_time, "executorRunTime", i64, 0)                        \
    X(cpu_time, "executorCpuTime", i64, 0)                        \
    X(result_size, "resultSize", i64, 0)                          \
    X(gc_time, "jvmGcTime", i64, 0)                               \
    X(serialize_time, "resultSerializationTime", i64, 0)          \
    X(memory_spilled, "memoryBytesSpilled", i64, 0)               \
    X(disk_spilled, "diskBytesSpilled", i64, 0)                   \
    X(peak_memory, "peakExecutionMemory", i64, 0)                 \
    X(input, "inputMetrics", input_metrics, 0)                    \
    X(output, "outputMetrics", output_metrics, 0)                 \
    X(read, "shuffleReadMetrics", read_metrics, 0)                \
    X(write, "shuffleWriteMetrics", write_metrics, 0)
AG_DECLARE(task_metrics, AG_TASK_METRICS_FIELDS);

enum { AG_TASK_METRIC_COUNT = sizeof(ag_task_metrics) / sizeof(int64_t) };

#define AG_TASK_FIELDS(X)                                      \
    X(id, "taskId", i64, 0)                                    \
    X(index, "index", i64, 0)                                  \
    X(attempt, "attempt", i64, 0)                              \
    X(partition, "partitionId", i64, 0)                        \
    X(launch_time, "launchTime", date, 0)                      \
    X(fetch_start, "resultFetchStart", date, AG_OPTIONAL)      \
    X(duration, "duration", i64, AG_OPTIONAL)                  \
    X(executor, "executorId", str, 0)                          \
    X(host, "host", str, 0)                                    \
    X(status, "status", task_status, 0)                        \
    X(locality, "taskLocality", str, 0)                        \
    X(speculative, "speculative", flag, 0)                     \
    X(accumulators, "accumulatorUpdates", accumulator_list, 0) \
    X(error, "errorMessage", str, AG_OPTIONAL)                 \
    X(metrics, "taskMetrics", task_metrics_ref, AG_OPTIONAL)   \
    X(logs, "executorLogs", text_map, 0)                       \
    X(scheduler_delay, "schedulerDelay", i64, 0)               \
    X(getting_result_time, "gettingResultTime", i64, 0)
AG_DECLARE(task, AG_TASK_FIELDS);

#define AG_TASK_TABLE_FIELDS(X)              \
    X(rows, "aaData", task_list, AG_DERIVED) \
    X(total, "recordsTotal", str, 0)         \
    X(filtered, "recordsFiltered", str, 0)
AG_DECLARE(task_table, AG_TASK_TABLE_FIELDS);

/* All that is needed to group an error, so that its text need not be read. errors/digest.h makes it. */
#define AG_ERROR_DIGEST_FIELDS(X)    \
    X(kind, "kind", i64, 0)          \
    X(shape, "shape", i64, 0)        \
    X(name_hash, "nameHash", i64, 0) \
    X(pattern_hash, "patternHash", i64, 0)
AG_DECLARE(error_digest, AG_ERROR_DIGEST_FIELDS);

/* A task as it is stored: each number and each text is a column. `duration` is 0 until the task has finished, and
 * `accumulators` is an encoded accumulator_list, or absent. `errorDigest` is set if it failed, and its
 * kind also if it was killed because another attempt succeeded. */
#define AG_TASK_ROW_FIELDS(X)                 \
    X(id, "id", i64, 0)                       \
    X(index, "index", i64, 0)                 \
    X(attempt, "attempt", i64, 0)             \
    X(partition, "partition", i64, 0)         \
    X(launch_time, "launchTime", i64, 0)      \
    X(fetch_start, "fetchStart", i64, 0)      \
    X(duration, "duration", i64, 0)           \
    X(status, "status", i64, 0)               \
    X(speculative, "speculative", i64, 0)     \
    X(has_metrics, "hasMetrics", i64, 0)      \
    X(digest, "errorDigest", error_digest, 0) \
    X(metrics, "metrics", task_metrics, 0)    \
    X(executor, "executor", str, 0)           \
    X(host, "host", str, 0)                   \
    X(locality, "locality", str, 0)           \
    X(error, "error", str, 0)                 \
    X(accumulators, "accumulators", str, AG_UNMASKED)
AG_DECLARE(task_row, AG_TASK_ROW_FIELDS);

/* A stage attempt's blocks of rows, in the order of their numbers. If any row is unsuccessful, which a running one
 * is too, AG_UNSUCCESSFUL_DIRECTORIES has a copy of the list. */
#define AG_TASK_BLOCK_INFO_FIELDS(X)        \
    X(rows, "rows", i64, 0)                 \
    X(unsuccessful, "unsuccessful", i64, 0) \
    X(first_id, "firstId", i64, 0)          \
    X(last_id, "lastId", i64, 0)
AG_DECLARE(task_block_info, AG_TASK_BLOCK_INFO_FIELDS);
