#pragma once

#include "schemas/schema.h"

#define AG_RDD_HOLDER_FIELDS(X)                                     \
    X(address, "address", str, AG_OPTIONAL | AG_IDENTIFIER)         \
    X(memory_used, "memoryUsed", i64, 0)                            \
    X(memory_remaining, "memoryRemaining", i64, 0)                  \
    X(disk_used, "diskUsed", i64, 0)                                \
    X(on_heap_used, "onHeapMemoryUsed", i64, AG_OPTIONAL)           \
    X(off_heap_used, "offHeapMemoryUsed", i64, AG_OPTIONAL)         \
    X(on_heap_remaining, "onHeapMemoryRemaining", i64, AG_OPTIONAL) \
    X(off_heap_remaining, "offHeapMemoryRemaining", i64, AG_OPTIONAL)
AG_DECLARE(rdd_holder, AG_RDD_HOLDER_FIELDS);

#define AG_RDD_PARTITION_FIELDS(X)                       \
    X(block_name, "blockName", str, AG_IDENTIFIER)       \
    X(storage_level, "storageLevel", str, AG_IDENTIFIER) \
    X(memory_used, "memoryUsed", i64, 0)                 \
    X(disk_used, "diskUsed", i64, 0)                     \
    X(executors, "executors", str_list, AG_IDENTIFIER)
AG_DECLARE(rdd_partition, AG_RDD_PARTITION_FIELDS);

#define AG_RDD_FIELDS(X)                                         \
    X(id, "id", i64, 0)                                          \
    X(name, "name", str, 0)                                      \
    X(partition_count, "numPartitions", i64, 0)                  \
    X(cached_count, "numCachedPartitions", i64, 0)               \
    X(storage_level, "storageLevel", str, AG_IDENTIFIER)         \
    X(memory_used, "memoryUsed", i64, 0)                         \
    X(disk_used, "diskUsed", i64, 0)                             \
    X(holders, "dataDistribution", rdd_holder_list, AG_OPTIONAL) \
    X(partitions, "partitions", rdd_partition_list, 0)
AG_DECLARE(rdd, AG_RDD_FIELDS);
