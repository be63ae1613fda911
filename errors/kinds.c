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
        {"Driver out of memory", AG_OF_MEMORY,
         "The driver's heap was too small for what it collected, broadcast or planned, or in local mode for its tasks.",
         "Raise spark.driver.memory, or hold less at once: collect and broadcast less, and use more partitions.",
         LIST(DRIVER_SIZE, BROADCASTS)},
    [AG_ERROR_GPU_MEMORY] =
        {"GPU out of memory", AG_OF_MEMORY, "A task needed more GPU memory than it could get.",
         "Give each task less data, run fewer tasks on a GPU at once, or let Spark use more of the GPU's memory.",
         LIST("spark.rapids.memory.gpu.", "spark.rapids.sql.concurrentGpuTasks", "spark.rapids.sql.batchSize",
              "spark.rapids.sql.reader.batchSize", "spark.task.resource.gpu.amount", PARTITION_SIZE)},
    [AG_ERROR_CONTAINER_MEMORY] =
        {"Container killed for its memory", AG_OF_MEMORY,
         "The executor's processes together, heap, native memory and Python workers, outgrew their container.",
         "Raise spark.executor.memoryOverhead, or run fewer tasks in each executor.", LIST(EXECUTOR_SIZE, BEYOND_HEAP)},
    [AG_ERROR_NATIVE_MEMORY] =
        {"Out of memory outside the heap", AG_OF_MEMORY,
         "The JVM ran out of direct buffers, threads or other native memory; a larger heap does not help.",
         "Raise spark.executor.memoryOverhead, or the limit that the message names.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP, "spark.reducer.max", "spark.network.maxRemoteBlockSizeFetchToMem")},
    [AG_ERROR_SIZE_LIMIT] =
        {"Block or record too large", 0,
         "One block, record or message outgrew a limit that does not depend on free memory.",
         "Use more partitions, split the largest keys or records, or raise the limit that the message names.",
         LIST(PARTITION_SIZE, "spark.kryoserializer.buffer", "spark.rpc.message.maxSize")},
    [AG_ERROR_HEAP_MEMORY] =
        {"Executor out of memory", AG_OF_MEMORY, "The tasks that shared an executor needed more than its heap.",
         "Give each task less data with more partitions, look for a skewed key, or raise spark.executor.memory.",
         LIST(EXECUTOR_SIZE, "spark.memory.", PARTITION_SIZE, BROADCASTS)},
    [AG_ERROR_PYTHON_MEMORY] = {"Python out of memory", AG_OF_MEMORY, "A Python worker could not allocate memory.",
                                "Hand Python smaller batches or groups, or raise spark.executor.pyspark.memory.",
                                LIST(EXECUTOR_SIZE, PYTHON_WORKERS)},
    [AG_ERROR_DISK_FULL] =
        {"Out of disk space", 0, "A disk filled up, or a quota was reached.",
         "Free or add space where the message points. Shuffle and spill files go to the executors' local directories.",
         LIST("spark.local.dir", "spark.kubernetes.executor.volumes.", "spark.kubernetes.local.dirs.")},
    [AG_ERROR_RESULT_SIZE] =
        {"Result too large for the driver", 0,
         "The tasks sent the driver more than it accepts, for a collect or a broadcast.",
         "Write the result out rather than collect it, or raise spark.driver.maxResultSize with the driver's memory.",
         LIST(DRIVER_SIZE, BROADCASTS)},
    [AG_ERROR_BROADCAST_TIMEOUT] =
        {"Broadcast timed out", 0,
         "The small side of a join was not ready in time: it was slow to compute, or waited for cores.",
         "Raise spark.sql.broadcastTimeout, or drop the broadcast: remove the hint, or lower the threshold.",
         LIST("spark.sql.broadcastTimeout", BROADCASTS)},
    [AG_ERROR_BROADCAST_SIZE] = {"Broadcast too large", 0,
                                 "The side of a join that Spark took for small is past the limit for a broadcast.",
                                 "Remove the broadcast hint, or refresh the table's statistics.",
                                 LIST("spark.sql.maxBroadcastTableSize", BROADCASTS)},
    [AG_ERROR_PYTHON_CRASH] =
        {"Python worker died", AG_UNEXPLAINED,
         "A worker dies without a traceback when it is killed for its memory, or native code crashes.",
         "Read the executor's stderr, and run again with spark.python.worker.faulthandler.enabled=true.",
         LIST(EXECUTOR_SIZE, PYTHON_WORKERS)},
    [AG_ERROR_RELEASED] =
        {"Executor released", AG_TRANSIENT,
         "The driver let an executor go whose tasks or shuffle files were still needed.",
         "Keep shuffle files with a shuffle service, or with spark.dynamicAllocation.shuffleTracking.enabled.",
         LIST("spark.dynamicAllocation.", "spark.shuffle.service.enabled", "spark.excludeOnFailure.kill")},
    [AG_ERROR_PREEMPTED] = {"Executor taken away", AG_TRANSIENT,
                            "The cluster took the executor or its node back, which is no fault of the program.",
                            "Run on nodes that stay, or turn on decommissioning so that shuffle files move in time.",
                            LIST("spark.decommission.", "spark.storage.decommission.", "spark.stage.",
                                 "spark.task.maxFailures", "spark.shuffle.service.enabled", "spark.yarn.queue")},
    [AG_ERROR_HEARTBEAT] =
        {"Executor stopped answering", AG_UNEXPLAINED,
         "Heartbeats stop in a long garbage collection, on a frozen host, or when the network fails.",
         "Look for long pauses at the end of the executor's log before you raise spark.network.timeout.",
         LIST("spark.network.timeout", "spark.executor.heartbeat", EXECUTOR_SIZE)},
    [AG_ERROR_KILLED] =
        {"Executor killed", AG_UNEXPLAINED,
         "Exit code 137 is SIGKILL, which most often comes from the kernel or the container's runtime for lack of "
         "memory.",
         "Look for an OOM kill in the node's kernel log. If there is one, raise spark.executor.memoryOverhead.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP)},
    [AG_ERROR_TERMINATED] =
        {"Executor terminated", AG_UNEXPLAINED,
         "Exit code 143 is SIGTERM: the cluster manager stopped the executor, or on YARN its heap ran out.",
         "Look for an OutOfMemoryError in the executor's stdout, and then at the cluster manager's log.",
         LIST(EXECUTOR_SIZE, BEYOND_HEAP)},
    [AG_ERROR_CRASHED] = {"Executor crashed", AG_UNEXPLAINED,
                          "The executor's JVM died of a crash in native code, or of an exception that nothing caught.",
                          "Read the end of the executor's stderr and stdout, and any hs_err file beside them.",
                          LIST(EXECUTOR_SIZE)},
    [AG_ERROR_LOST] = {"Executor lost", AG_UNEXPLAINED, NULL,
                       "Read the end of the executor's log, and the cluster manager's log for its host.",
                       LIST(EXECUTOR_SIZE, "spark.shuffle.service.enabled", "spark.dynamicAllocation.enabled")},
    [AG_ERROR_FETCH] =
        {"Shuffle fetch failed", AG_UNEXPLAINED,
         "No executor that held the blocks was lost, so look to the network, a disk or the shuffle service.",
         "Check the hosts that were fetched from. If they were only busy, raise spark.shuffle.io.maxRetries.",
         LIST("spark.shuffle.io.", "spark.shuffle.service.enabled", "spark.network.timeout", "spark.reducer.max",
              "spark.stage.maxConsecutiveAttempts")},
    [AG_ERROR_SERIALIZATION] = {"Not serializable", 0, NULL,
                                "Make the object inside the task, or keep it out of the closure and the result.",
                                LIST("spark.serializer", "spark.kryo.")},
    [AG_ERROR_MISSING_CODE] = {"Missing or mismatched code", 0, NULL,
                               "Ship the library with the application, in the version that it was built against.",
                               LIST("spark.jars", "spark.executor.extraClassPath", "spark.executor.userClassPathFirst",
                                    "spark.archives", "spark.submit.pyFiles", "spark.pyspark.")},
    [AG_ERROR_ACCESS_DENIED] =
        {"Access denied", 0, NULL,
         "Check the application's rights to what the message names, and whether its credentials expired.",
         LIST("spark.kerberos.", "spark.hadoop.fs.s3a.aws.credentials.provider")},
    [AG_ERROR_MISSING_FILE] =
        {"File not found", AG_LEFT_BY_RETRY, NULL,
         "Check the path, and whether something rewrote it while it was read. If so, refresh the table.",
         LIST("spark.sql.files.ignoreMissingFiles", "spark.sql.sources.partitionOverwriteMode")},
    [AG_ERROR_NETWORK] = {"Network error", AG_TRANSIENT, NULL,
                          "Check that the service which the message names was up, and can be reached from these hosts.",
                          LIST("spark.network.timeout", "spark.task.maxFailures")},
    [AG_ERROR_BAD_DATA] = {"Bad value in the data", 0, "The same rows will fail again in the next run.",
                           "Mend or filter the rows, or use a try_ function, which gives null for them.",
                           LIST("spark.sql.ansi.enabled", "spark.sql.storeAssignmentPolicy",
                                "spark.sql.legacy.timeParserPolicy")},
    [AG_ERROR_BAD_FILE] = {"Unreadable file", 0,
                           "A file is damaged, or does not have the format that the query expects.",
                           "Find out what wrote the file that the error names, and write it again or leave it out.",
                           LIST("spark.sql.files.ignoreCorruptFiles")},
    [AG_ERROR_ANALYSIS] = {"Invalid query", 0, NULL, "Correct the statement, or make what it refers to.",
                           LIST("spark.sql.catalogImplementation", "spark.sql.defaultCatalog",
                                "spark.sql.caseSensitive")},
    [AG_ERROR_OFF_HEAP_MEMORY] =
        {"Out of off-heap execution memory", AG_OF_MEMORY,
         "A native engine, such as Gluten or Comet, used up Spark's off-heap pool; a larger heap does not help.",
         "Raise spark.memory.offHeap.size, use more partitions, or run fewer tasks in each executor.",
         LIST("spark.memory.offHeap.", "spark.gluten.memory.", "spark.comet.memory", "spark.comet.exec.memoryPool",
              "spark.executor.cores", PARTITION_SIZE)},
    [AG_ERROR_STACK_OVERFLOW] =
        {"Stack overflow", 0,
         "A recursion went too deep: in the program, in a regular expression, or over a very long plan or lineage.",
         "See which frames repeat in the trace. If they are Spark's, cut the lineage with checkpoint(), or raise -Xss.",
         LIST("spark.driver.extraJavaOptions", "spark.executor.extraJavaOptions")},
    [AG_ERROR_OPEN_FILES] =
        {"Too many open files", 0, "A process reached its limit of open files and sockets.",
         "Close what each task opens, write to fewer partitions at once, or raise the executors' ulimit -n.",
         LIST("spark.executor.cores", "spark.sql.maxConcurrentOutputFileWriters",
              "spark.shuffle.sort.bypassMergeThreshold")},
    [AG_ERROR_GPU_FAULT] =
        {"GPU fault", AG_UNEXPLAINED, "CUDA reported an error that the process cannot recover from.",
         "If it is always the same host, check its GPU. Otherwise run the failing operator on the CPU.",
         LIST("spark.rapids.sql.enabled")},
    [AG_ERROR_SIDECAR] = {"Another container of the pod ended", AG_UNEXPLAINED,
                          "The executor's own container had not ended when Spark gave up its pod.",
                          "Read the log of the container that the reason shows as terminated.",
                          LIST("spark.kubernetes.executor.checkAllContainers",
                               "spark.kubernetes.executor.podTemplate")},
    [AG_ERROR_NO_EXECUTORS] =
        {"No executor could run the work", AG_UNEXPLAINED,
         "The executors kept failing, were all excluded, or are too few for a barrier stage.",
         "Read the logs of the first executors that failed, and check how many cores the application can get.",
         LIST("spark.excludeOnFailure.", "spark.executor.maxNumFailures", "spark.executor.instances",
              "spark.cores.max")},
    [AG_ERROR_STOPPED] = {"Stopped from outside", 0,
                          "The cluster manager ended the application, or could no longer be reached. The program did "
                          "not fail by itself.",
                          "Ask the cluster manager, or the scheduler above it, who stopped the application."},
    [AG_ERROR_INDETERMINATE] =
        {"Stage cannot be retried safely", 0,
         "Shuffle output was lost, and computing it again could give other rows than those already used.",
         "Checkpoint before the repartition, or repartition by a column. Also find out why the output was lost.",
         LIST("spark.shuffle.service.enabled", "spark.decommission.")},
    [AG_ERROR_PYTHON_VERSION] = {"Wrong Python on the executors", 0,
                                 "The workers need the same minor version of Python as the driver.",
                                 "Point spark.pyspark.python, or PYSPARK_PYTHON, at that version on every node, or "
                                 "ship it with spark.archives.",
                                 LIST("spark.pyspark.", "spark.executorEnv.PYSPARK_", "spark.archives")},
    [AG_ERROR_THROTTLED] =
        {"Too many requests", AG_TRANSIENT,
         "A store or a database refused requests because it got too many. The data is not at fault.",
         "Run fewer tasks against it at once, use fewer and larger files, or let its client retry for longer.",
         LIST("spark.hadoop.fs.s3a.retry.", "spark.hadoop.fs.azure.io.retry.", "spark.hadoop.fs.gs.http.max.retry",
              "spark.task.maxFailures")},
    [AG_ERROR_CONNECTION_POOL] =
        {"Connection pool used up", 0,
         "The tasks of one process wanted more connections than its client allows, or did not give them back.",
         "Close every stream and connection, or enlarge the pool: fs.s3a.connection.maximum for S3A.",
         LIST("spark.hadoop.fs.s3a.connection.maximum", "spark.hadoop.fs.s3.maxConnections", "spark.executor.cores")},
    [AG_ERROR_UNAVAILABLE] = {"Service unavailable", AG_TRANSIENT,
                              "A store or a catalog answered with a fault of its own.",
                              "Check the health of the service that the message names at that time, and run again.",
                              LIST("spark.task.maxFailures")},
    [AG_ERROR_CONFLICT] =
        {"Conflict with another writer", 0, "Something else changed or locked the same table while this write ran.",
         "Run the writers one after another, limit each to partitions of its own, or retry the write."},
    [AG_ERROR_COMMIT_UNKNOWN] =
        {"Commit may have succeeded", 0, "The catalog did not say whether it took the commit.",
         "Look for the commit in the table's history before you run again, or rows may be written twice."},
    [AG_ERROR_DATA_LOSS] =
        {"Stream's input has expired", 0, "The source deleted records or versions before the stream had read them.",
         "Keep the source's data for longer. To go on without it, set the source's option failOnDataLoss to false."},
    [AG_ERROR_SOURCE_CHANGED] =
        {"Stream's source table was rewritten", 0,
         "The stream reads only appends, and the table had an update or a delete.",
         "Read the table's change feed, or set the source's option to skip such commits, as the message says."},
    [AG_ERROR_EXISTS] = {"Output exists already", AG_LEFT_BY_RETRY,
                         "An earlier attempt or run, or another writer, has made it.",
                         "Find out what made it. Then remove it, write elsewhere, or use a mode that overwrites.",
                         LIST("spark.speculation", "spark.sql.sources.commitProtocolClass",
                              "spark.hadoop.mapreduce.fileoutputcommitter.")},
    [AG_ERROR_CONSTRAINT] = {"Row breaks a constraint", AG_LEFT_BY_RETRY,
                             "The target refused a row. A duplicate key may also be one that an earlier attempt wrote.",
                             "Mend or filter the rows, or make the write an upsert so that it can be repeated.",
                             LIST("spark.speculation")},
    [AG_ERROR_MERGE_DUPLICATES] = {"MERGE matches a row twice", 0, "Several source rows match one row of the target.",
                                   "Keep one source row for each key before the MERGE, or narrow its ON condition."},
    [AG_ERROR_SCHEMA] = {"Schemas differ", 0,
                         "The data does not have the columns or types that its reader or its target expects.",
                         "Compare the two schemas in the message, and cast the data or change the declared schema.",
                         LIST("spark.sql.parquet.mergeSchema", "spark.sql.parquet.enableVectorizedReader",
                              "spark.databricks.delta.schema.autoMerge.")},
    [AG_ERROR_RAISED] = {"Check in the query failed", 0,
                         "The query itself raised this, with raise_error or assert_true.",
                         "Find the rows that the check refuses."},
    [AG_ERROR_PYTHON] = {"Python exception", AG_UNKNOWN, NULL,
                         "Read the whole error, and the log of the process that raised it.",
                         LIST("spark.task.maxFailures")},
    [AG_ERROR_EXCEPTION] = {"Exception", AG_UNKNOWN, NULL,
                            "Read the whole error, and the log of the process that raised it.",
                            LIST("spark.task.maxFailures")},
    [AG_ERROR_EXIT_CODE] = {"Driver exited with an error", AG_UNEXPLAINED,
                            "An error in the driver's own code, outside any job or query, leaves no event.",
                            "Read the end of the driver's log.", LIST(DRIVER_SIZE)},
    [AG_ERROR_LOG_STOPS] = {"Log stops", AG_UNEXPLAINED,
                            "A driver leaves no end event if it is killed, runs out of memory or loses its host. A log "
                            "that was copied too early looks the same.",
                            "Ask the cluster manager how the driver ended, and read the end of the driver's log.",
                            LIST(DRIVER_SIZE)},
    [AG_ERROR_SHUTDOWN] = {"Context shut down", AG_UNEXPLAINED | AG_NO_FAULT,
                           "The application was killed from outside, or the driver's main thread ended or failed.",
                           "Ask the cluster manager who stopped it, and read the end of the driver's log.",
                           LIST(DRIVER_SIZE)},
    [AG_ERROR_CANCELLED_AFTER_FAILURE] = {"Cancelled because its query failed", AG_NO_FAULT},
    [AG_ERROR_NOT_NEEDED] = {"No longer needed by its query", AG_NO_FAULT},
    [AG_ERROR_CANCELLED] = {"Cancelled", AG_NO_FAULT},
};
