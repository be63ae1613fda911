#pragma once

#include "schemas/schema.h"

#define AG_PEAKS_FIELDS(X)                                          \
    X(jvm_heap_memory, "JVMHeapMemory", i64, 0)                     \
    X(jvm_off_heap_memory, "JVMOffHeapMemory", i64, 0)              \
    X(on_heap_execution_memory, "OnHeapExecutionMemory", i64, 0)    \
    X(off_heap_execution_memory, "OffHeapExecutionMemory", i64, 0)  \
    X(on_heap_storage_memory, "OnHeapStorageMemory", i64, 0)        \
    X(off_heap_storage_memory, "OffHeapStorageMemory", i64, 0)      \
    X(on_heap_unified_memory, "OnHeapUnifiedMemory", i64, 0)        \
    X(off_heap_unified_memory, "OffHeapUnifiedMemory", i64, 0)      \
    X(direct_pool_memory, "DirectPoolMemory", i64, 0)               \
    X(mapped_pool_memory, "MappedPoolMemory", i64, 0)               \
    X(jvm_virtual_memory, "ProcessTreeJVMVMemory", i64, 0)          \
    X(jvm_resident_memory, "ProcessTreeJVMRSSMemory", i64, 0)       \
    X(python_virtual_memory, "ProcessTreePythonVMemory", i64, 0)    \
    X(python_resident_memory, "ProcessTreePythonRSSMemory", i64, 0) \
    X(other_virtual_memory, "ProcessTreeOtherVMemory", i64, 0)      \
    X(other_resident_memory, "ProcessTreeOtherRSSMemory", i64, 0)   \
    X(minor_gc_count, "MinorGCCount", i64, 0)                       \
    X(minor_gc_time, "MinorGCTime", i64, 0)                         \
    X(major_gc_count, "MajorGCCount", i64, 0)                       \
    X(major_gc_time, "MajorGCTime", i64, 0)                         \
    X(total_gc_time, "TotalGCTime", i64, 0)                         \
    X(concurrent_gc_count, "ConcurrentGCCount", i64, 0)             \
    X(concurrent_gc_time, "ConcurrentGCTime", i64, 0)
AG_DECLARE(peaks, AG_PEAKS_FIELDS);

enum { AG_PEAK_COUNT = sizeof(ag_peaks) / sizeof(int64_t) };

#define AG_MEMORY_METRICS_FIELDS(X)                      \
    X(used_on_heap, "usedOnHeapStorageMemory", i64, 0)   \
    X(used_off_heap, "usedOffHeapStorageMemory", i64, 0) \
    X(total_on_heap, "totalOnHeapStorageMemory", i64, 0) \
    X(total_off_heap, "totalOffHeapStorageMemory", i64, 0)
AG_DECLARE(memory_metrics, AG_MEMORY_METRICS_FIELDS);

#define AG_RESOURCE_FIELDS(X) \
    X(name, "name", str, 0)   \
    X(addresses, "addresses", str_list, AG_IDENTIFIER)
AG_DECLARE(resource, AG_RESOURCE_FIELDS);

#define AG_EXECUTOR_FIELDS(X)                                             \
    X(id, "id", str, AG_IDENTIFIER)                                       \
    X(host_port, "hostPort", str, AG_OPTIONAL | AG_IDENTIFIER)            \
    X(is_active, "isActive", flag, 0)                                     \
    X(rdd_blocks, "rddBlocks", i64, 0)                                    \
    X(memory_used, "memoryUsed", i64, 0)                                  \
    X(disk_used, "diskUsed", i64, 0)                                      \
    X(total_cores, "totalCores", i64, 0)                                  \
    X(max_tasks, "maxTasks", i64, 0)                                      \
    X(active_tasks, "activeTasks", i64, 0)                                \
    X(failed_tasks, "failedTasks", i64, 0)                                \
    X(completed_tasks, "completedTasks", i64, 0)                          \
    X(total_tasks, "totalTasks", i64, 0)                                  \
    X(total_duration, "totalDuration", i64, 0)                            \
    X(total_gc_time, "totalGCTime", i64, 0)                               \
    X(total_input_bytes, "totalInputBytes", i64, 0)                       \
    X(total_shuffle_read, "totalShuffleRead", i64, 0)                     \
    X(total_shuffle_write, "totalShuffleWrite", i64, 0)                   \
    X(is_blacklisted, "isBlacklisted", flag, AG_DERIVED)                  \
    X(max_memory, "maxMemory", i64, 0)                                    \
    X(add_time, "addTime", date, 0)                                       \
    X(remove_time, "removeTime", date, AG_OPTIONAL)                       \
    X(remove_reason, "removeReason", str, AG_OPTIONAL)                    \
    X(logs, "executorLogs", text_map, 0)                                  \
    X(memory, "memoryMetrics", memory_metrics_ref, AG_OPTIONAL)           \
    X(blacklisted_in_stages, "blacklistedInStages", i64_list, AG_DERIVED) \
    X(peaks, "peakMemoryMetrics", peaks_ref, AG_OPTIONAL)                 \
    X(attributes, "attributes", text_map, 0)                              \
    X(resources, "resources", resource_map, 0)                            \
    X(resource_profile_id, "resourceProfileId", i64, 0)                   \
    X(is_excluded, "isExcluded", flag, 0)                                 \
    X(excluded_in_stages, "excludedInStages", i64_list, 0)
AG_DECLARE(executor, AG_EXECUTOR_FIELDS);

#define AG_PROCESS_FIELDS(X)                                   \
    X(id, "id", str, AG_IDENTIFIER)                            \
    X(host_port, "hostPort", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(is_active, "isActive", flag, 0)                          \
    X(total_cores, "totalCores", i64, 0)                       \
    X(add_time, "addTime", date, 0)                            \
    X(logs, "processLogs", text_map, 0)
AG_DECLARE(process, AG_PROCESS_FIELDS);
