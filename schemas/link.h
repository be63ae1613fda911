/* How jobs and SQL executions are tied to what caused them. */
#pragma once

#include "schemas/schema.h"

/* What a number stands for. Sessions, operations and runs are numbered in the order in which the log first names them.
 */
#define AG_SUBJECT_VALUES(X)                            \
    X(AG_SUBJECT_JOB, "job")                            \
    X(AG_SUBJECT_SQL, "sql")                            \
    X(AG_SUBJECT_CONNECT_SESSION, "connectSession")     \
    X(AG_SUBJECT_CONNECT_OPERATION, "connectOperation") \
    X(AG_SUBJECT_THRIFT_SESSION, "thriftSession")       \
    X(AG_SUBJECT_THRIFT_OPERATION, "thriftOperation")   \
    X(AG_SUBJECT_RUN, "run")                            \
    X(AG_SUBJECT_PROGRESS, "progress")
AG_DECLARE_ENUM(subject, AG_SUBJECT_VALUES);

#define AG_LINK_FIELDS(X)             \
    X(subject, "subject", subject, 0) \
    X(number, "number", i64, 0)
AG_DECLARE(link, AG_LINK_FIELDS);

/* Stored with a job or an execution. */
#define AG_ORIGIN_FIELDS(X)                              \
    X(operation_subject, "operationSubject", subject, 0) \
    X(operation, "operation", i64, AG_OPTIONAL)          \
    X(run, "run", i64, AG_OPTIONAL)                      \
    X(batch, "batch", i64, 0)
AG_DECLARE(origin, AG_ORIGIN_FIELDS);

#define AG_OPERATION_LINK_FIELDS(X)        \
    X(operation_id, "operationId", str, 0) \
    X(session_id, "sessionId", str, 0)     \
    X(user_id, "userId", str, 0)           \
    X(job_tag, "jobTag", str, AG_OPTIONAL)
AG_DECLARE(operation_link, AG_OPERATION_LINK_FIELDS);

#define AG_BATCH_LINK_FIELDS(X) \
    X(query_id, "id", str, 0)   \
    X(run_id, "runId", str, 0)  \
    X(batch_id, "batchId", i64, 0)
AG_DECLARE(batch_link, AG_BATCH_LINK_FIELDS);

/* The same, as it is printed. */
#define AG_ORIGIN_LINKS_FIELDS(X)                                   \
    X(connect, "connectOperation", operation_link_ref, AG_OPTIONAL) \
    X(thrift, "thriftOperation", operation_link_ref, AG_OPTIONAL)   \
    X(batch, "streamingBatch", batch_link_ref, AG_OPTIONAL)
AG_DECLARE(origin_links, AG_ORIGIN_LINKS_FIELDS);

#define AG_JOB_DETAIL_FIELDS(X)                          \
    X(id, "jobId", i64, 0)                               \
    X(failure_reason, "failureReason", str, AG_OPTIONAL) \
    X(error_class, "errorClass", str, AG_OPTIONAL)       \
    X(stage_ids, "stageIds", i64_list, 0)                \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL)        \
    X(origin, "origin", origin_links, AG_FLAT)
AG_DECLARE(job_detail, AG_JOB_DETAIL_FIELDS);

#define AG_STAGE_NODES_FIELDS(X)        \
    X(sql_id, "sqlExecutionId", i64, 0) \
    X(node_ids, "nodeIds", i64_list, 0)
AG_DECLARE(stage_nodes, AG_STAGE_NODES_FIELDS);

#define AG_STAGE_DETAIL_FIELDS(X)     \
    X(id, "stageId", i64, 0)          \
    X(job_ids, "jobIds", i64_list, 0) \
    X(sql, "sql", stage_nodes_list, 0)
AG_DECLARE(stage_detail, AG_STAGE_DETAIL_FIELDS);
