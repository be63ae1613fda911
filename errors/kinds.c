#include "errors/kinds.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* As a beginning, the first also covers the overhead. */
#define EXECUTOR_SIZE "spark.executor.memory", "spark.executor.cores", "spark.task.cpus"
#define BEYOND_HEAP                                                                                         \
    "spark.yarn.executor.memoryOverhead", "spark.kubernetes.memoryOverheadFactor", "spark.memory.offHeap.", \
        "spark.executor.pyspark.memory"
#define PARTITION_SIZE                                                                                \
    "spark.sql.files.maxPartitionBytes", "spark.sql.shuffle.partitions", "spark.default.parallelism", \
        "spark.sql.adaptive.advisoryPartitionSizeInBytes"
#define BROADCASTS "spark.sql.autoBroadcastJoinThreshold", "spark.sql.adaptive.autoBroadcastJoinThreshold"
#define PYTHON_WORKERS "spark.executor.pyspark.memory", "spark.python.worker.", "spark.sql.execution.arrow.max"
#define DRIVER_SIZE "spark.driver.memory", "spark.driver.maxResultSize", "spark.submit.deployMode"

const ag_kind_facts ag_error_kinds[AG_ERROR_KINDS] = {
    [AG_ERROR_DRIVER_MEMORY] =
        {"Driver out of memory", AG_OF_MEMORY, LIST("Not enough memory to build and broadcast"),
         .meaning = "The driver's heap was too small for what it collected, broadcast or planned, or in local mode for "
                    "its tasks.",
         "Raise spark.driver.memory, or hold less at once: collect and broadcast less, and use more partitions.",
         LIST(DRIVER_SIZE, BROADCASTS)},
    [AG_ERROR_GPU_MEMORY] =
        {"GPU out of memory", AG_OF_MEMORY,
         LIST("GPU OutOfMemory", "GpuRetryOOM", "GpuSplitAndRetryOOM", "GpuOOM", "CUDA out of memory",
              "cudaErrorMemoryAllocation", "RMM failure"),
         .meaning = "A task needed more GPU memory than it could get.",
         "Give each task less data, run fewer tasks on a GPU at once, or let Spark use more of the GPU's memory.",
         LIST("spark.rapids.memory.gpu.", "spark.rapids.sql.concurrentGpuTasks", "spark.rapids.sql.batchSize",
              "spark.rapids.sql.reader.batchSize", "spark.task.resource.gpu.amount", PARTITION_SIZE)},
    [AG_ERROR_CONTAINER_MEMORY] =
        {"Container killed for its memory",
         AG_OF_MEMORY | AG_ONLY_LOSSES,
         LIST("OOMKilled", "memory limit", "low on resource: memory"),
         {-104, -103},
         "The executor's processes together, heap, native memory and Python workers, outgrew their container.",
         "Raise spark.executor.memoryOverhead, or run fewer tasks in each executor.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP)},
    [AG_ERROR_NATIVE_MEMORY] =
        {"Out of memory outside the heap", AG_OF_MEMORY,
         LIST("OutOfDirectMemoryError", "direct buffer memory", "OutOfMemoryError: Metaspace", "native thread",
              "Cannot allocate memory", "CPU OutOfMemory"),
         .meaning = "The JVM ran out of direct buffers, threads or other native memory; a larger heap does not help.",
         "Raise spark.executor.memoryOverhead, or the limit that the message names.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP, "spark.reducer.max", "spark.network.maxRemoteBlockSizeFetchToMem")},
    [AG_ERROR_SIZE_LIMIT] =
        {"Block or record too large", AG_ONLY_THROWN,
         LIST("Too large frame", "exceeds Integer.MAX_VALUE", "Requested array size exceeds",
              "Cannot grow BufferHolder", "Buffer overflow", "spark.rpc.message.maxSize"),
         .meaning = "One block, record or message outgrew a limit that does not depend on free memory.",
         "Use more partitions, split the largest keys or records, or raise the limit that the message names.",
         LIST(PARTITION_SIZE, "spark.kryoserializer.buffer", "spark.rpc.message.maxSize")},
    [AG_ERROR_HEAP_MEMORY] =
        {"Executor out of memory",
         AG_OF_MEMORY,
         LIST("lang.OutOfMemoryError", "SparkOutOfMemoryError", "UNABLE_TO_ACQUIRE_MEMORY", "(OutOfMemoryError)"),
         {52},
         "The tasks that shared an executor needed more than its heap.",
         "Give each task less data with more partitions, look for a skewed key, or raise spark.executor.memory.",
         LIST(EXECUTOR_SIZE, "spark.memory.", PARTITION_SIZE, BROADCASTS)},
    [AG_ERROR_PYTHON_MEMORY] = {"Python out of memory", AG_OF_MEMORY | AG_ONLY_THROWN, LIST("MemoryError"),
                                .meaning = "A Python worker could not allocate memory.",
                                "Hand Python smaller batches or groups, or raise spark.executor.pyspark.memory.",
                                LIST(EXECUTOR_SIZE, PYTHON_WORKERS)},
    [AG_ERROR_DISK_FULL] =
        {"Out of disk space",
         0,
         LIST("No space left on device", "quota exceeded", "QuotaExceededException", "ephemeral-storage",
              "ephemeral local storage", "Could not find any valid local directory"),
         {53},
         "A disk filled up, or a quota was reached.",
         "Free or add space where the message points. Shuffle and spill files go to the executors' local directories.",
         LIST("spark.local.dir", "spark.kubernetes.executor.volumes.", "spark.kubernetes.local.dirs.")},
    [AG_ERROR_RESULT_SIZE] =
        {"Result too large for the driver", AG_ONLY_THROWN, LIST("maxResultSize"),
         .meaning = "The tasks sent the driver more than it accepts, for a collect or a broadcast.",
         "Write the result out rather than collect it, or raise spark.driver.maxResultSize with the driver's memory.",
         LIST(DRIVER_SIZE, BROADCASTS)},
    [AG_ERROR_BROADCAST_TIMEOUT] =
        {"Broadcast timed out", AG_ONLY_THROWN, LIST("Could not execute broadcast", "spark.sql.broadcastTimeout"),
         .meaning = "The small side of a join was not ready in time: it was slow to compute, or waited for cores.",
         "Raise spark.sql.broadcastTimeout, or drop the broadcast: remove the hint, or lower the threshold.",
         LIST("spark.sql.broadcastTimeout", BROADCASTS)},
    [AG_ERROR_BROADCAST_SIZE] = {"Broadcast too large", AG_ONLY_THROWN, LIST("Cannot broadcast the table"),
                                 .meaning =
                                     "The side of a join that Spark took for small is past the limit for a broadcast.",
                                 "Remove the broadcast hint, or refresh the table's statistics.",
                                 LIST("spark.sql.maxBroadcastTableSize", BROADCASTS)},
    [AG_ERROR_PYTHON_CRASH] =
        {"Python worker died", AG_UNEXPLAINED | AG_ONLY_THROWN, LIST("Python worker exited unexpectedly"),
         .meaning = "A worker dies without a traceback when it is killed for its memory, or native code crashes.",
         "Read the executor's stderr, and run again with spark.python.worker.faulthandler.enabled=true.",
         LIST(EXECUTOR_SIZE, PYTHON_WORKERS)},
    [AG_ERROR_RELEASED] =
        {"Executor released", AG_ONLY_LOSSES,
         LIST("killed by driver", "explicit termination request", "requested by the driver", "commanded a shutdown",
              "idle", "Finished decommissioning", "spark scale down", "cluster termination"),
         .meaning = "The driver let an executor go whose tasks or shuffle files were still needed.",
         "Keep shuffle files with a shuffle service, or with spark.dynamicAllocation.shuffleTracking.enabled.",
         LIST("spark.dynamicAllocation.", "spark.shuffle.service.enabled", "spark.excludeOnFailure.kill")},
    [AG_ERROR_PREEMPTED] = {"Executor taken away",
                            AG_ONLY_LOSSES,
                            LIST("preempt", "decommission", "*lost* node", "spot instance", "evict",
                                 "deleted by a user or the framework", "node shutdown"),
                            {-100, -102},
                            "The cluster took the executor or its node back, which is no fault of the program.",
                            "Run on nodes that stay, or turn on decommissioning so that shuffle files move in time.",
                            LIST("spark.decommission.", "spark.storage.decommission.", "spark.stage.",
                                 "spark.task.maxFailures", "spark.shuffle.service.enabled", "spark.yarn.queue")},
    [AG_ERROR_HEARTBEAT] =
        {"Executor stopped answering",
         AG_UNEXPLAINED | AG_ONLY_LOSSES,
         LIST("heartbeat"),
         {56},
         "Heartbeats stop in a long garbage collection, on a frozen host, or when the network fails.",
         "Look for long pauses at the end of the executor's log before you raise spark.network.timeout.",
         LIST("spark.network.timeout", "spark.executor.heartbeat", EXECUTOR_SIZE)},
    [AG_ERROR_KILLED] =
        {"Executor killed", AG_UNEXPLAINED, .exit_codes = {137},
         "Exit code 137 is SIGKILL, which most often comes from the kernel or the container's runtime for lack of "
         "memory.",
         "Look for an OOM kill in the node's kernel log. If there is one, raise spark.executor.memoryOverhead.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP)},
    [AG_ERROR_TERMINATED] =
        {"Executor terminated", AG_UNEXPLAINED, .exit_codes = {143},
         "Exit code 143 is SIGTERM: the cluster manager stopped the executor, or on YARN its heap ran out.",
         "Look for an OutOfMemoryError in the executor's stdout, and then at the cluster manager's log.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP)},
    [AG_ERROR_CRASHED] = {"Executor crashed", AG_UNEXPLAINED, .exit_codes = {134, 139, 50},
                          "The executor's JVM died of a crash in native code, or of an exception that nothing caught.",
                          "Read the end of the executor's stderr and stdout, and any hs_err file beside them.",
                          LIST(EXECUTOR_SIZE)},
    [AG_ERROR_LOST] = {"Executor lost", AG_UNEXPLAINED,
                       .next_step = "Read the end of the executor's log, and the cluster manager's log for its host.",
                       LIST(EXECUTOR_SIZE, "spark.shuffle.service.enabled", "spark.dynamicAllocation.enabled")},
    [AG_ERROR_FETCH] =
        {"Shuffle fetch failed", AG_UNEXPLAINED,
         .meaning = "No executor that held the blocks was lost, so look to the network, a disk or the shuffle service.",
         "Check the hosts that were fetched from. If they were only busy, raise spark.shuffle.io.maxRetries.",
         LIST("spark.shuffle.io.", "spark.shuffle.service.enabled", "spark.network.timeout", "spark.reducer.max",
              "spark.stage.maxConsecutiveAttempts")},
    [AG_ERROR_SERIALIZATION] = {"Not serializable", AG_ONLY_THROWN,
                                LIST("not serializable", "NotSerializableException", "PicklingError"),
                                .next_step =
                                    "Make the object inside the task, or keep it out of the closure and the result.",
                                LIST("spark.serializer", "spark.kryo.")},
    [AG_ERROR_MISSING_CODE] = {"Missing or mismatched code", AG_ONLY_THROWN,
                               LIST("ClassNotFoundException", "NoClassDefFoundError", "NoSuchMethodError",
                                    "NoSuchFieldError", "InvalidClassException", "UnsupportedClassVersionError",
                                    "UnsatisfiedLinkError", "ModuleNotFoundError", "ImportError",
                                    "PYTHON_VERSION_MISMATCH", "DATA_SOURCE_NOT_FOUND"),
                               .next_step =
                                   "Ship the library with the application, in the version that it was built against.",
                               LIST("spark.jars", "spark.executor.extraClassPath", "spark.executor.userClassPathFirst",
                                    "spark.archives", "spark.submit.pyFiles", "spark.pyspark.")},
    [AG_ERROR_ACCESS_DENIED] =
        {"Access denied", AG_ONLY_THROWN,
         LIST("AccessDenied", "Access Denied", "AccessControlException", "Permission denied", "Status Code: 403",
              "403 Forbidden", "ExpiredToken", "InvalidToken", "GSSException", "authentication failed"),
         .next_step = "Check the application's rights to what the message names, and whether its credentials expired.",
         LIST("spark.kerberos.", "spark.hadoop.fs.s3a.aws.credentials.provider")},
    [AG_ERROR_MISSING_FILE] =
        {"File not found", AG_ONLY_THROWN,
         LIST("FileNotFound", "NoSuchFileException", "PATH_NOT_FOUND", "FILE_NOT_EXIST", "Path does not exist",
              "BlockMissingException"),
         .next_step = "Check the path, and whether something rewrote it while it was read. If so, refresh the table.",
         LIST("spark.sql.files.ignoreMissingFiles", "spark.sql.sources.partitionOverwriteMode")},
    [AG_ERROR_NETWORK] =
        {"Network error", AG_ONLY_THROWN,
         LIST("ConnectException", "UnknownHostException", "SocketTimeoutException", "Connection reset",
              "Connection refused", "Failed to connect to", "NoRouteToHost", "RpcTimeoutException"),
         .next_step = "Check that the service which the message names was up, and can be reached from these hosts.",
         LIST("spark.network.timeout", "spark.task.maxFailures")},
    [AG_ERROR_BAD_DATA] = {"Bad value in the data", AG_ONLY_THROWN,
                           LIST("SQLSTATE: 22", "DIVIDE_BY_ZERO", "CAST_INVALID_INPUT", "CAST_OVERFLOW",
                                "ARITHMETIC_OVERFLOW", "MALFORMED_RECORD", "NumberFormatException",
                                "DateTimeParseException"),
                           .meaning = "A retry meets the same value, and fails again.",
                           "Mend or filter the rows, or use a try_ function, which gives null for them.",
                           LIST("spark.sql.ansi.enabled", "spark.sql.storeAssignmentPolicy",
                                "spark.sql.legacy.timeParserPolicy")},
    [AG_ERROR_BAD_FILE] = {"Unreadable file", AG_ONLY_THROWN,
                           LIST("FAILED_READ_FILE", "is not a Parquet file", "ParquetDecodingException",
                                "SchemaColumnConvertNotSupported", "Malformed ORC file", "ChecksumException",
                                "Unexpected end of input stream"),
                           .meaning =
                               "A file is damaged, or does not have the format or the types that the query expects.",
                           "Find out what wrote the file that the error names, and write it again or leave it out.",
                           LIST("spark.sql.files.ignoreCorruptFiles", "spark.sql.parquet.mergeSchema",
                                "spark.sql.parquet.enableVectorizedReader")},
    [AG_ERROR_ANALYSIS] = {"Invalid query", AG_ONLY_THROWN,
                           LIST("SQLSTATE: 42", "AnalysisException", "parser.ParseException", "[UNRESOLVED_",
                                "PARSE_SYNTAX_ERROR", "TABLE_OR_VIEW_NOT_FOUND"),
                           .next_step = "Correct the statement, or make what it refers to.",
                           LIST("spark.sql.catalogImplementation", "spark.sql.defaultCatalog",
                                "spark.sql.caseSensitive")},
    [AG_ERROR_PYTHON] = {"Python exception",
                         .next_step = "Start at the last frame of the traceback that is in your own code.",
                         LIST("spark.task.maxFailures")},
    [AG_ERROR_EXCEPTION] = {"Exception", .next_step = "Start at the first frame of the trace that is in your own code.",
                            LIST("spark.task.maxFailures")},
    [AG_ERROR_EXIT_CODE] = {"Driver exited with an error", AG_UNEXPLAINED,
                            .meaning = "An error in the driver's own code, outside any job or query, leaves no event.",
                            "Read the end of the driver's log.", LIST(DRIVER_SIZE)},
    [AG_ERROR_LOG_STOPS] =
        {"Log stops", AG_UNEXPLAINED,
         .meaning = "A driver leaves no end event if it is killed, runs out of memory or loses its host. A log that "
                    "was copied too early looks the same.",
         "Ask the cluster manager how the driver ended, and read the end of the driver's log.", LIST(DRIVER_SIZE)},
    [AG_ERROR_SHUTDOWN] = {"Context shut down", AG_UNEXPLAINED | AG_NO_FAULT | AG_ONLY_THROWN,
                           LIST("stopped SparkContext"),
                           .meaning =
                               "The application was killed from outside, or the driver's main thread ended or failed.",
                           "Ask the cluster manager who stopped it, and read the end of the driver's log.",
                           LIST(DRIVER_SIZE)},
    [AG_ERROR_CANCELLED_AFTER_FAILURE] = {"Cancelled because its query failed", AG_NO_FAULT},
    [AG_ERROR_NOT_NEEDED] = {"No longer needed by its query", AG_NO_FAULT},
    [AG_ERROR_CANCELLED] = {"Cancelled", AG_NO_FAULT | AG_ONLY_THROWN,
                            LIST("OPERATION_CANCELED", "TaskKilledException", "ClosedByInterruptException")},
};
