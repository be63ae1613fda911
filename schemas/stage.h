#pragma once

#include "schemas/distribution.h"
#include "schemas/link.h"
#include "schemas/task.h"

#define AG_STAGE_STATUS_VALUES(X)    \
    X(AG_STAGE_PENDING, "PENDING")   \
    X(AG_STAGE_ACTIVE, "ACTIVE")     \
    X(AG_STAGE_COMPLETE, "COMPLETE") \
    X(AG_STAGE_FAILED, "FAILED")     \
    X(AG_STAGE_SKIPPED, "SKIPPED")
AG_DECLARE_ENUM(stage_status, AG_STAGE_STATUS_VALUES);

#define AG_STAGE_EXECUTOR_FIELDS(X)                         \
    X(task_time, "taskTime", i64, 0)                        \
    X(failed_tasks, "failedTasks", i64, 0)                  \
    X(succeeded_tasks, "succeededTasks", i64, 0)            \
    X(killed_tasks, "killedTasks", i64, 0)                  \
    X(input_bytes, "inputBytes", i64, 0)                    \
    X(input_records, "inputRecords", i64, 0)                \
    X(output_bytes, "outputBytes", i64, 0)                  \
    X(output_records, "outputRecords", i64, 0)              \
    X(shuffle_read, "shuffleRead", i64, 0)                  \
    X(shuffle_read_records, "shuffleReadRecords", i64, 0)   \
    X(shuffle_write, "shuffleWrite", i64, 0)                \
    X(shuffle_write_records, "shuffleWriteRecords", i64, 0) \
    X(memory_bytes_spilled, "memoryBytesSpilled", i64, 0)   \
    X(disk_bytes_spilled, "diskBytesSpilled", i64, 0)       \
    X(is_blacklisted, "isBlacklistedForStage", flag, 0)     \
    X(peaks, "peakMemoryMetrics", peaks_ref, AG_OPTIONAL)   \
    X(is_excluded, "isExcludedForStage", flag, 0)
AG_DECLARE(stage_executor, AG_STAGE_EXECUTOR_FIELDS);

#define AG_SPECULATION_FIELDS(X)                    \
    X(tasks, "numTasks", i64, 0)                    \
    X(active_tasks, "numActiveTasks", i64, 0)       \
    X(completed_tasks, "numCompletedTasks", i64, 0) \
    X(failed_tasks, "numFailedTasks", i64, 0)       \
    X(killed_tasks, "numKilledTasks", i64, 0)
AG_DECLARE(speculation, AG_SPECULATION_FIELDS);

/* Stored apart from the stage, so that a list of stages does not read it. */
#define AG_STAGE_DETAILS_FIELDS(X)                   \
    X(executors, "executors", stage_executor_map, 0) \
    X(speculation, "speculation", speculation_ref, 0)
AG_DECLARE(stage_details, AG_STAGE_DETAILS_FIELDS);

/* Spark lays the sums of a stage's task metrics out flat, under names of their own. */
#define AG_STAGE_SUMS_FIELDS(X)                                            \
    X(deserialize_time, "executorDeserializeTime", i64, 0)                 \
    X(deserialize_cpu_time, "executorDeserializeCpuTime", i64, 0)          \
    X(run_time, "executorRunTime", i64, 0)                                 \
    X(cpu_time, "executorCpuTime", i64, 0)                                 \
    X(result_size, "resultSize", i64, 0)                                   \
    X(gc_time, "jvmGcTime", i64, 0)                                        \
    X(serialize_time, "resultSerializationTime", i64, 0)                   \
    X(memory_spilled, "memoryBytesSpilled", i64, 0)                        \
    X(disk_spilled, "diskBytesSpilled", i64, 0)                            \
    X(peak_memory, "peakExecutionMemory", i64, 0)                          \
    X(input.bytes, "inputBytes", i64, 0)                                   \
    X(input.records, "inputRecords", i64, 0)                               \
    X(output.bytes, "outputBytes", i64, 0)                                 \
    X(output.records, "outputRecords", i64, 0)                             \
    X(read.remote_blocks, "shuffleRemoteBlocksFetched", i64, 0)            \
    X(read.local_blocks, "shuffleLocalBlocksFetched", i64, 0)              \
    X(read.wait_time, "shuffleFetchWaitTime", i64, 0)                      \
    X(read.remote_bytes, "shuffleRemoteBytesRead", i64, 0)                 \
    X(read.remote_bytes_to_disk, "shuffleRemoteBytesReadToDisk", i64, 0)   \
    X(read.local_bytes, "shuffleLocalBytesRead", i64, 0)                   \
    X(read.records, "shuffleReadRecords", i64, 0)                          \
    X(read.push.corrupt_chunks, "shuffleCorruptMergedBlockChunks", i64, 0) \
    X(read.push.fallbacks, "shuffleMergedFetchFallbackCount", i64, 0)      \
    X(read.push.remote_blocks, "shuffleMergedRemoteBlocksFetched", i64, 0) \
    X(read.push.local_blocks, "shuffleMergedLocalBlocksFetched", i64, 0)   \
    X(read.push.remote_chunks, "shuffleMergedRemoteChunksFetched", i64, 0) \
    X(read.push.local_chunks, "shuffleMergedLocalChunksFetched", i64, 0)   \
    X(read.push.remote_bytes, "shuffleMergedRemoteBytesRead", i64, 0)      \
    X(read.push.local_bytes, "shuffleMergedLocalBytesRead", i64, 0)        \
    X(read.request_time, "shuffleRemoteReqsDuration", i64, 0)              \
    X(read.push.request_time, "shuffleMergedRemoteReqsDuration", i64, 0)   \
    X(write.bytes, "shuffleWriteBytes", i64, 0)                            \
    X(write.time, "shuffleWriteTime", i64, 0)                              \
    X(write.records, "shuffleWriteRecords", i64, 0)
AG_DECLARE_ALIAS(stage_sums, task_metrics);

/* `hidesRun`: this attempt ran, and then a later job listed it again. AG_OVERWRITTEN_STAGES has it as it ran.
 * Its `jobIds` may then be only the first few and the last, with the others in AG_MORE_STAGE_JOBS.
 * `lastTaskTime` is the latest launch or end of a task, or 0.
 * `graph` is an encoded stored_graph, or absent: a table of its own would cost a write for each stage. */
#define AG_STAGE_FIELDS(X)                                                                            \
    X(status, "status", stage_status, 0)                                                              \
    X(id, "stageId", i64, 0)                                                                          \
    X(attempt, "attemptId", i64, 0)                                                                   \
    X(tasks, "numTasks", i64, 0)                                                                      \
    X(active_tasks, "numActiveTasks", i64, 0)                                                         \
    X(completed_tasks, "numCompleteTasks", i64, 0)                                                    \
    X(failed_tasks, "numFailedTasks", i64, 0)                                                         \
    X(killed_tasks, "numKilledTasks", i64, 0)                                                         \
    X(completed_indices, "numCompletedIndices", i64, 0)                                               \
    X(submission_time, "submissionTime", date, AG_OPTIONAL)                                           \
    X(first_launch_time, "firstTaskLaunchedTime", date, AG_OPTIONAL)                                  \
    X(completion_time, "completionTime", date, AG_OPTIONAL)                                           \
    X(failure_reason, "failureReason", str, AG_OPTIONAL)                                              \
    X(sums, "sums", stage_sums, AG_FLAT)                                                              \
    X(name, "name", str, 0)                                                                           \
    X(description, "description", str, AG_OPTIONAL)                                                   \
    X(details, "details", str, 0)                                                                     \
    X(pool, "schedulingPool", str, AG_IDENTIFIER)                                                     \
    X(rdd_ids, "rddIds", i64_list, AG_DELTA)                                                          \
    X(accumulators, "accumulatorUpdates", accumulator_list, 0)                                        \
    X(task_map, "tasks", task_map, AG_OPTIONAL | AG_DERIVED)                                          \
    X(executors, "executorSummary", stage_executor_map, AG_OPTIONAL | AG_DERIVED)                     \
    X(speculation, "speculationSummary", speculation_ref, AG_OPTIONAL | AG_DERIVED)                   \
    X(kill_reasons, "killedTasksSummary", i64_map, 0)                                                 \
    X(resource_profile_id, "resourceProfileId", i64, 0)                                               \
    X(peaks, "peakExecutorMetrics", peaks_ref, AG_OPTIONAL)                                           \
    X(task_spread, "taskMetricsDistributions", task_spread_ref, AG_OPTIONAL | AG_DERIVED)             \
    X(executor_spread, "executorMetricsDistributions", executor_spread_ref, AG_OPTIONAL | AG_DERIVED) \
    X(is_push_enabled, "isShufflePushEnabled", flag, 0)                                               \
    X(mergers, "shuffleMergersCount", i64, 0)                                                         \
    X(shuffle_read_bytes, "shuffleReadBytes", i64, 0)                                                 \
    X(task_time, "taskTime", i64, AG_HIDDEN)                                                          \
    X(last_task_time, "lastTaskTime", i64, AG_HIDDEN)                                                 \
    X(resubmitted_tasks, "resubmittedTasks", i64, AG_HIDDEN)                                          \
    X(hides_run, "hidesRun", flag, AG_HIDDEN)                                                         \
    X(graph, "graph", str, AG_HIDDEN | AG_UNMASKED)                                                   \
    X(origin, "origin", origin, AG_HIDDEN)                                                            \
    X(job_ids, "jobIds", i64_list, AG_HIDDEN)
AG_DECLARE(stage, AG_STAGE_FIELDS);

static inline bool ag_stage_has_run(const ag_stage *stage)
{
    return stage->status != AG_STAGE_PENDING && stage->status != AG_STAGE_SKIPPED;
}
