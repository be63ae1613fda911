/* Task events: nearly all the bytes of a large log. */
#pragma once

#include "replay/event/accumulables.h"
#include "schemas/executor.h"

#define AG_LOGGED_PUSH_FIELDS(X)                             \
    X(corrupt_chunks, "Corrupt Merged Block Chunks", i64, 0) \
    X(fallbacks, "Merged Fetch Fallback Count", i64, 0)      \
    X(remote_blocks, "Merged Remote Blocks Fetched", i64, 0) \
    X(local_blocks, "Merged Local Blocks Fetched", i64, 0)   \
    X(remote_chunks, "Merged Remote Chunks Fetched", i64, 0) \
    X(local_chunks, "Merged Local Chunks Fetched", i64, 0)   \
    X(remote_bytes, "Merged Remote Bytes Read", i64, 0)      \
    X(local_bytes, "Merged Local Bytes Read", i64, 0)        \
    X(request_time, "Merged Remote Requests Duration", i64, 0)
AG_DECLARE_ALIAS(logged_push, push_metrics);

#define AG_LOGGED_READ_FIELDS(X)                                 \
    X(remote_blocks, "Remote Blocks Fetched", i64, 0)            \
    X(local_blocks, "Local Blocks Fetched", i64, 0)              \
    X(wait_time, "Fetch Wait Time", i64, 0)                      \
    X(remote_bytes, "Remote Bytes Read", i64, 0)                 \
    X(remote_bytes_to_disk, "Remote Bytes Read To Disk", i64, 0) \
    X(local_bytes, "Local Bytes Read", i64, 0)                   \
    X(records, "Total Records Read", i64, 0)                     \
    X(request_time, "Remote Requests Duration", i64, 0)          \
    X(push, "Push Based Shuffle", logged_push, 0)
AG_DECLARE_ALIAS(logged_read, read_metrics);

#define AG_LOGGED_WRITE_FIELDS(X)             \
    X(bytes, "Shuffle Bytes Written", i64, 0) \
    X(time, "Shuffle Write Time", i64, 0)     \
    X(records, "Shuffle Records Written", i64, 0)
AG_DECLARE_ALIAS(logged_write, write_metrics);

#define AG_LOGGED_INPUT_FIELDS(X)  \
    X(bytes, "Bytes Read", i64, 0) \
    X(records, "Records Read", i64, 0)
AG_DECLARE_ALIAS(logged_input, input_metrics);

#define AG_LOGGED_OUTPUT_FIELDS(X)    \
    X(bytes, "Bytes Written", i64, 0) \
    X(records, "Records Written", i64, 0)
AG_DECLARE_ALIAS(logged_output, output_metrics);

#define AG_LOGGED_METRICS_FIELDS(X)                                  \
    X(deserialize_time, "Executor Deserialize Time", i64, 0)         \
    X(deserialize_cpu_time, "Executor Deserialize CPU Time", i64, 0) \
    X(run_time, "Executor Run Time", i64, 0)                         \
    X(cpu_time, "Executor CPU Time", i64, 0)                         \
    X(peak_memory, "Peak Execution Memory", i64, 0)                  \
    X(result_size, "Result Size", i64, 0)                            \
    X(gc_time, "JVM GC Time", i64, 0)                                \
    X(serialize_time, "Result Serialization Time", i64, 0)           \
    X(memory_spilled, "Memory Bytes Spilled", i64, 0)                \
    X(disk_spilled, "Disk Bytes Spilled", i64, 0)                    \
    X(read, "Shuffle Read Metrics", logged_read, 0)                  \
    X(write, "Shuffle Write Metrics", logged_write, 0)               \
    X(input, "Input Metrics", logged_input, 0)                       \
    X(output, "Output Metrics", logged_output, 0)
AG_DECLARE_ALIAS(logged_metrics, task_metrics);

/* The same metrics as accumulators, after AG_OWN_ACCUMULATOR. */
#define AG_METRIC_NAMES_FIELDS(X)                                                     \
    X(deserialize_time, "executorDeserializeTime", i64, 0)                            \
    X(deserialize_cpu_time, "executorDeserializeCpuTime", i64, 0)                     \
    X(run_time, "executorRunTime", i64, 0)                                            \
    X(cpu_time, "executorCpuTime", i64, 0)                                            \
    X(result_size, "resultSize", i64, 0)                                              \
    X(gc_time, "jvmGCTime", i64, 0)                                                   \
    X(serialize_time, "resultSerializationTime", i64, 0)                              \
    X(memory_spilled, "memoryBytesSpilled", i64, 0)                                   \
    X(disk_spilled, "diskBytesSpilled", i64, 0)                                       \
    X(peak_memory, "peakExecutionMemory", i64, 0)                                     \
    X(input.bytes, "input.bytesRead", i64, 0)                                         \
    X(input.records, "input.recordsRead", i64, 0)                                     \
    X(output.bytes, "output.bytesWritten", i64, 0)                                    \
    X(output.records, "output.recordsWritten", i64, 0)                                \
    X(read.remote_blocks, "shuffle.read.remoteBlocksFetched", i64, 0)                 \
    X(read.local_blocks, "shuffle.read.localBlocksFetched", i64, 0)                   \
    X(read.wait_time, "shuffle.read.fetchWaitTime", i64, 0)                           \
    X(read.remote_bytes, "shuffle.read.remoteBytesRead", i64, 0)                      \
    X(read.remote_bytes_to_disk, "shuffle.read.remoteBytesReadToDisk", i64, 0)        \
    X(read.local_bytes, "shuffle.read.localBytesRead", i64, 0)                        \
    X(read.records, "shuffle.read.recordsRead", i64, 0)                               \
    X(read.request_time, "shuffle.read.remoteReqsDuration", i64, 0)                   \
    X(read.push.corrupt_chunks, "shuffle.push.read.corruptMergedBlockChunks", i64, 0) \
    X(read.push.fallbacks, "shuffle.push.read.mergedFetchFallbackCount", i64, 0)      \
    X(read.push.remote_blocks, "shuffle.push.read.remoteMergedBlocksFetched", i64, 0) \
    X(read.push.local_blocks, "shuffle.push.read.localMergedBlocksFetched", i64, 0)   \
    X(read.push.remote_chunks, "shuffle.push.read.remoteMergedChunksFetched", i64, 0) \
    X(read.push.local_chunks, "shuffle.push.read.localMergedChunksFetched", i64, 0)   \
    X(read.push.remote_bytes, "shuffle.push.read.remoteMergedBytesRead", i64, 0)      \
    X(read.push.local_bytes, "shuffle.push.read.localMergedBytesRead", i64, 0)        \
    X(read.push.request_time, "shuffle.push.read.remoteMergedReqsDuration", i64, 0)   \
    X(write.bytes, "shuffle.write.bytesWritten", i64, 0)                              \
    X(write.time, "shuffle.write.writeTime", i64, 0)                                  \
    X(write.records, "shuffle.write.recordsWritten", i64, 0)
AG_DECLARE_ALIAS(metric_names, task_metrics);

#define AG_TASK_INFO_FIELDS(X)                      \
    X(id, "Task ID", i64, AG_REQUIRED)              \
    X(index, "Index", i64, AG_REQUIRED)             \
    X(attempt, "Attempt", i64, AG_OPTIONAL)         \
    X(partition, "Partition ID", i64, AG_OPTIONAL)  \
    X(launch_time, "Launch Time", i64, AG_REQUIRED) \
    X(executor, "Executor ID", text, AG_REQUIRED)   \
    X(host, "Host", str, 0)                         \
    X(locality, "Locality", str, 0)                 \
    X(speculative, "Speculative", flag, 0)          \
    X(fetch_start, "Getting Result Time", i64, 0)   \
    X(finish_time, "Finish Time", i64, 0)           \
    X(failed, "Failed", flag, 0)                    \
    X(killed, "Killed", flag, 0)                    \
    X(accumulables, "Accumulables", accumulables, 0)
AG_DECLARE(task_info, AG_TASK_INFO_FIELDS);

#define AG_TASK_START_FIELDS(X)            \
    X(stage, "Stage ID", i64, AG_REQUIRED) \
    X(attempt, "Stage Attempt ID", i64, 0) \
    X(info, "Task Info", task_info, AG_REQUIRED)
AG_DECLARE(task_start, AG_TASK_START_FIELDS);

#define AG_BLOCK_MANAGER_FIELDS(X)                \
    X(executor, "Executor ID", text, AG_REQUIRED) \
    X(host, "Host", str, 0)                       \
    X(port, "Port", i64, 0)
AG_DECLARE(block_manager, AG_BLOCK_MANAGER_FIELDS);

#define AG_STACK_FRAME_FIELDS(X)             \
    X(class_name, "Declaring Class", str, 0) \
    X(method, "Method Name", str, 0)         \
    X(file, "File Name", str, 0)             \
    X(line, "Line Number", i64, 0)
AG_DECLARE(stack_frame, AG_STACK_FRAME_FIELDS);

/* The keys of every kind of reason. */
#define AG_END_REASON_FIELDS(X)                               \
    X(name, "Reason", str, AG_REQUIRED)                       \
    X(class_name, "Class Name", str, 0)                       \
    X(description, "Description", str, 0)                     \
    X(frames, "Stack Trace", stack_frame_list, 0)             \
    X(trace, "Full Stack Trace", str, 0)                      \
    X(address, "Block Manager Address", block_manager_ref, 0) \
    X(shuffle_id, "Shuffle ID", i64, 0)                       \
    X(map_id, "Map ID", i64, 0)                               \
    X(map_index, "Map Index", i64, AG_OPTIONAL)               \
    X(reduce_id, "Reduce ID", i64, 0)                         \
    X(message, "Message", str, 0)                             \
    X(kill_reason, "Kill Reason", str, 0)                     \
    X(job_id, "Job ID", i64, AG_OPTIONAL)                     \
    X(partition, "Partition ID", i64, AG_OPTIONAL)            \
    X(attempt, "Attempt Number", i64, AG_OPTIONAL)            \
    X(executor, "Executor ID", text, 0)                       \
    X(is_caused_by_app, "Exit Caused By App", text, 0)        \
    X(loss_reason, "Loss Reason", str, 0)
AG_DECLARE(end_reason, AG_END_REASON_FIELDS);

#define AG_TASK_END_FIELDS(X)                             \
    X(stage, "Stage ID", i64, AG_REQUIRED)                \
    X(attempt, "Stage Attempt ID", i64, 0)                \
    X(reason, "Task End Reason", end_reason, AG_REQUIRED) \
    X(info, "Task Info", task_info, AG_REQUIRED)          \
    X(peaks, "Task Executor Metrics", peaks, 0)           \
    X(metrics, "Task Metrics", logged_metrics, 0)
AG_DECLARE(task_end, AG_TASK_END_FIELDS);
