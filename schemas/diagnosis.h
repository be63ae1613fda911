/* Why an application failed, with why it was slow. Texts from the log have their secrets masked. */
#pragma once

#include "schemas/finding.h"
#include "schemas/link.h"
#include "schemas/outcome.h"
#include "schemas/work.h"

/* errors/signs.c says how each is known, and errors/kinds.c what it means. */
#define AG_ERROR_KIND_VALUES(X)                                  \
    X(AG_ERROR_DRIVER_MEMORY, "driverMemory")                    \
    X(AG_ERROR_GPU_MEMORY, "gpuMemory")                          \
    X(AG_ERROR_CONTAINER_MEMORY, "containerMemory")              \
    X(AG_ERROR_NATIVE_MEMORY, "nativeMemory")                    \
    X(AG_ERROR_SIZE_LIMIT, "sizeLimit")                          \
    X(AG_ERROR_HEAP_MEMORY, "heapMemory")                        \
    X(AG_ERROR_PYTHON_MEMORY, "pythonMemory")                    \
    X(AG_ERROR_DISK_FULL, "diskFull")                            \
    X(AG_ERROR_RESULT_SIZE, "resultSize")                        \
    X(AG_ERROR_BROADCAST_TIMEOUT, "broadcastTimeout")            \
    X(AG_ERROR_BROADCAST_SIZE, "broadcastSize")                  \
    X(AG_ERROR_PYTHON_CRASH, "pythonCrash")                      \
    X(AG_ERROR_RELEASED, "executorReleased")                     \
    X(AG_ERROR_PREEMPTED, "preempted")                           \
    X(AG_ERROR_HEARTBEAT, "heartbeatTimeout")                    \
    X(AG_ERROR_KILLED, "executorKilled")                         \
    X(AG_ERROR_TERMINATED, "executorTerminated")                 \
    X(AG_ERROR_CRASHED, "executorCrashed")                       \
    X(AG_ERROR_LOST, "executorLost")                             \
    X(AG_ERROR_FETCH, "fetchFailure")                            \
    X(AG_ERROR_SERIALIZATION, "serialization")                   \
    X(AG_ERROR_MISSING_CODE, "missingCode")                      \
    X(AG_ERROR_ACCESS_DENIED, "accessDenied")                    \
    X(AG_ERROR_MISSING_FILE, "missingFile")                      \
    X(AG_ERROR_NETWORK, "network")                               \
    X(AG_ERROR_BAD_DATA, "badData")                              \
    X(AG_ERROR_BAD_FILE, "unreadableFile")                       \
    X(AG_ERROR_ANALYSIS, "analysis")                             \
    X(AG_ERROR_OFF_HEAP_MEMORY, "offHeapMemory")                 \
    X(AG_ERROR_STACK_OVERFLOW, "stackOverflow")                  \
    X(AG_ERROR_OPEN_FILES, "openFiles")                          \
    X(AG_ERROR_GPU_FAULT, "gpuFault")                            \
    X(AG_ERROR_SIDECAR, "sidecar")                               \
    X(AG_ERROR_NO_EXECUTORS, "noExecutors")                      \
    X(AG_ERROR_STOPPED, "stopped")                               \
    X(AG_ERROR_INDETERMINATE, "indeterminateRetry")              \
    X(AG_ERROR_PYTHON_VERSION, "pythonVersion")                  \
    X(AG_ERROR_THROTTLED, "throttled")                           \
    X(AG_ERROR_CONNECTION_POOL, "connectionPool")                \
    X(AG_ERROR_UNAVAILABLE, "unavailable")                       \
    X(AG_ERROR_CONFLICT, "writeConflict")                        \
    X(AG_ERROR_COMMIT_UNKNOWN, "commitUnknown")                  \
    X(AG_ERROR_DATA_LOSS, "streamDataLoss")                      \
    X(AG_ERROR_SOURCE_CHANGED, "streamSourceChanged")            \
    X(AG_ERROR_EXISTS, "alreadyExists")                          \
    X(AG_ERROR_CONSTRAINT, "constraint")                         \
    X(AG_ERROR_MERGE_DUPLICATES, "mergeDuplicates")              \
    X(AG_ERROR_SCHEMA, "schemaMismatch")                         \
    X(AG_ERROR_RAISED, "raised")                                 \
    X(AG_ERROR_PYTHON, "pythonException")                        \
    X(AG_ERROR_EXCEPTION, "exception")                           \
    X(AG_ERROR_EXIT_CODE, "exitCode")                            \
    X(AG_ERROR_LOG_STOPS, "logStops")                            \
    X(AG_ERROR_SHUTDOWN, "shutdown")                             \
    X(AG_ERROR_CANCELLED_AFTER_FAILURE, "cancelledAfterFailure") \
    X(AG_ERROR_NOT_NEEDED, "notNeeded")                          \
    X(AG_ERROR_CANCELLED, "cancelled")
AG_DECLARE_ENUM(error_kind, AG_ERROR_KIND_VALUES);

enum { AG_ERROR_KINDS = sizeof((char[]){AG_ERROR_KIND_VALUES(AG_AS_CONSTANT)}) };

/* A `failure` failed work but is not the root cause, a `tolerated` error failed none, and a `harmless` one is no fault.
 */
#define AG_ERROR_ROLE_VALUES(X)       \
    X(AG_ROLE_CAUSE, "cause")         \
    X(AG_ROLE_SYMPTOM, "symptom")     \
    X(AG_ROLE_FAILURE, "failure")     \
    X(AG_ROLE_TOLERATED, "tolerated") \
    X(AG_ROLE_HARMLESS, "harmless")
AG_DECLARE_ENUM(error_role, AG_ERROR_ROLE_VALUES);

#define AG_ERROR_PLACE_FIELDS(X)           \
    X(link, "link", finding_link, AG_FLAT) \
    X(origin, "origin", origin_links, AG_FLAT)
AG_DECLARE(error_place, AG_ERROR_PLACE_FIELDS);

#define AG_ERROR_EXECUTOR_FIELDS(X)             \
    X(id, "executorId", str, 0)                 \
    X(host, "host", str, AG_OPTIONAL)           \
    X(removed, "removeTime", date, AG_OPTIONAL) \
    X(logs, "executorLogs", text_map, 0)
AG_DECLARE(error_executor, AG_ERROR_EXECUTOR_FIELDS);

/* One example of an error. `message` is the line that tells most: the innermost cause, or a Python exception.
 * `wrappedIn` has the exceptions around it, the outermost first, and `settings` those related that the application set.
 * `userFrame` is the innermost frame that is in no known library. */
#define AG_ERROR_DETAIL_FIELDS(X)                     \
    X(kind, "kind", error_kind, 0)                    \
    X(title, "title", str, 0)                         \
    X(message, "message", str, 0)                     \
    X(error_class, "errorClass", str, AG_OPTIONAL)    \
    X(wrappers, "wrappedIn", str_list, 0)             \
    X(frame, "userFrame", str, AG_OPTIONAL)           \
    X(place, "place", error_place, 0)                 \
    X(next_step, "nextStep", str, AG_OPTIONAL)        \
    X(settings, "settings", text_map, 0)              \
    X(executors, "executors", error_executor_list, 0) \
    X(trace, "trace", str, AG_OPTIONAL)
AG_DECLARE(error_detail, AG_ERROR_DETAIL_FIELDS);

/* `heading` puts the three flags in words, such as "Likely root cause". `fatal`: it ended the application. `inferred`:
 * only the order of events ties it to the end. `explained`: the log says why it happened. `taskIndex` failed
 * `taskFailures` times, last as the task of `place`. */
#define AG_ROOT_CAUSE_FIELDS(X)                        \
    X(heading, "heading", str, 0)                      \
    X(is_fatal, "fatal", flag, 0)                      \
    X(is_inferred, "inferred", flag, 0)                \
    X(is_explained, "explained", flag, 0)              \
    X(time, "time", date, 0)                           \
    X(explanation, "explanation", str_list, 0)         \
    X(task_index, "taskIndex", i64, AG_OPTIONAL)       \
    X(task_failures, "taskFailures", i64, AG_OPTIONAL) \
    X(user, "user", str, AG_OPTIONAL)                  \
    X(sql_text, "sqlText", str, AG_OPTIONAL)           \
    X(error, "error", error_detail, AG_FLAT)
AG_DECLARE(root_cause, AG_ROOT_CAUSE_FIELDS);

/* `ids` has the first few of `count`, ascending. */
#define AG_ID_SAMPLE_FIELDS(X) \
    X(count, "count", i64, 0)  \
    X(ids, "ids", i64_list, 0)
AG_DECLARE(id_sample, AG_ID_SAMPLE_FIELDS);

/* Errors with one `pattern`, in which * stands for ids, sizes, addresses, paths and quoted values. A single error keeps
 * its text. The example is the first. `symptomOf` is a place in the list of groups. `hosts` counts errors on the
 * commonest of `hostCount` hosts. */
#define AG_ERROR_GROUP_FIELDS(X)                 \
    X(role, "role", error_role, 0)               \
    X(symptom_of, "symptomOf", i64, AG_OPTIONAL) \
    X(pattern, "pattern", str, 0)                \
    X(first_time, "firstTime", date, 0)          \
    X(last_time, "lastTime", date, 0)            \
    X(tasks, "tasks", id_sample, 0)              \
    X(stages, "stages", id_sample, 0)            \
    X(jobs, "jobs", id_sample, 0)                \
    X(executions, "sqlExecutions", id_sample, 0) \
    X(operations, "operations", i64, 0)          \
    X(runs, "streamingRuns", i64, 0)             \
    X(lost_executors, "lostExecutors", i64, 0)   \
    X(host_count, "hostCount", i64, 0)           \
    X(hosts, "hosts", i64_map, 0)                \
    X(error, "error", error_detail, AG_FLAT)
AG_DECLARE(error_group, AG_ERROR_GROUP_FIELDS);

#define AG_TIMELINE_ENTRY_FIELDS(X) \
    X(time, "time", date, 0)        \
    X(text, "text", str, 0)         \
    X(place, "place", error_place_ref, AG_OPTIONAL)
AG_DECLARE(timeline_entry, AG_TIMELINE_ENTRY_FIELDS);

/* `errorGroups` has the most important of `errorGroupCount`. */
#define AG_DIAGNOSIS_FIELDS(X)                              \
    X(app_id, "id", str, 0)                                 \
    X(attempt_id, "attemptId", str, AG_OPTIONAL)            \
    X(name, "name", str, 0)                                 \
    X(user, "sparkUser", str, 0)                            \
    X(spark_version, "appSparkVersion", str, 0)             \
    X(start_time, "startTime", date, 0)                     \
    X(end_time, "endTime", date, AG_OPTIONAL)               \
    X(duration, "duration", i64, 0)                         \
    X(exit_code, "exitCode", i64, AG_OPTIONAL)              \
    X(standing, "standing", standing, AG_FLAT)              \
    X(summary, "summary", str, 0)                           \
    X(notes, "notes", str_list, 0)                          \
    X(tasks, "tasks", task_counts, 0)                       \
    X(root_cause, "rootCause", root_cause_ref, AG_OPTIONAL) \
    X(group_count, "errorGroupCount", i64, 0)               \
    X(groups, "errorGroups", error_group_list, 0)           \
    X(timeline, "timeline", timeline_entry_list, 0)         \
    X(findings, "findings", findings, AG_FLAT)              \
    X(critical_path, "criticalPath", critical_path, 0)
AG_DECLARE(diagnosis, AG_DIAGNOSIS_FIELDS);
