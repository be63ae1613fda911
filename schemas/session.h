/* Sessions and operations, of Spark Connect and of the Thrift server alike. Times are milliseconds, as in Spark's own
 * records, and 0 until they come. */
#pragma once

#include "schemas/schema.h"

#define AG_OPERATION_STATE_VALUES(X)     \
    X(AG_OPERATION_STARTED, "STARTED")   \
    X(AG_OPERATION_COMPILED, "COMPILED") \
    X(AG_OPERATION_READY, "READY")       \
    X(AG_OPERATION_CANCELED, "CANCELED") \
    X(AG_OPERATION_TIMEDOUT, "TIMEDOUT") \
    X(AG_OPERATION_FAILED, "FAILED")     \
    X(AG_OPERATION_FINISHED, "FINISHED") \
    X(AG_OPERATION_CLOSED, "CLOSED")
AG_DECLARE_ENUM(operation_state, AG_OPERATION_STATE_VALUES);

#define AG_OPERATION_OUTCOME_VALUES(X)           \
    X(AG_OPERATION_OUTCOME_RUNNING, "running")   \
    X(AG_OPERATION_OUTCOME_FINISHED, "finished") \
    X(AG_OPERATION_OUTCOME_FAILED, "failed")     \
    X(AG_OPERATION_OUTCOME_CANCELED, "canceled")
AG_DECLARE_ENUM(operation_outcome, AG_OPERATION_OUTCOME_VALUES);

#define AG_SESSION_FIELDS(X)                      \
    X(id, "sessionId", str, AG_IDENTIFIER)        \
    X(user, "userId", str, AG_IDENTIFIER)         \
    X(ip, "ip", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(start, "startTimestamp", epoch, 0)          \
    X(finish, "finishTimestamp", epoch, 0)        \
    X(operations, "totalExecution", i64, 0)       \
    X(total_time, "totalTime", i64, AG_DERIVED)
AG_DECLARE(session, AG_SESSION_FIELDS);

#define AG_OPERATION_FIELDS(X)                                  \
    X(job_tag, "jobTag", str, AG_OPTIONAL | AG_IDENTIFIER)      \
    X(group, "groupId", str, AG_OPTIONAL | AG_IDENTIFIER)       \
    X(id, "operationId", str, AG_IDENTIFIER)                    \
    X(session, "sessionId", str, AG_IDENTIFIER)                 \
    X(user, "userId", str, AG_IDENTIFIER)                       \
    X(statement, "statement", str, 0)                           \
    X(sql_text, "sqlText", str, AG_OPTIONAL | AG_DERIVED)       \
    X(state, "state", operation_state, 0)                       \
    X(outcome, "outcome", operation_outcome, 0)                 \
    X(start, "startTimestamp", epoch, 0)                        \
    X(finish, "finishTimestamp", epoch, 0)                      \
    X(close, "closeTimestamp", epoch, 0)                        \
    X(duration, "duration", i64, AG_DERIVED)                    \
    X(execution_time, "executionTime", i64, AG_DERIVED)         \
    X(tags, "sparkSessionTags", str_list, 0)                    \
    X(job_ids, "jobIds", str_list, AG_DERIVED)                  \
    X(sql_ids, "sqlExecIds", str_list, AG_DERIVED)              \
    X(detail, "detail", str, 0)                                 \
    X(error_class, "errorClass", str, AG_OPTIONAL | AG_DERIVED) \
    X(rows, "producedRowCount", i64, AG_OPTIONAL)               \
    X(plan, "executionPlan", str, AG_OPTIONAL)
AG_DECLARE(operation, AG_OPERATION_FIELDS);

/* The body of a 409. Both kinds of candidate are told apart by these. */
#define AG_CANDIDATE_FIELDS(X)                    \
    X(user, "userId", str, AG_IDENTIFIER)         \
    X(session, "sessionId", str, AG_IDENTIFIER)   \
    X(operation, "operationId", str, AG_OPTIONAL) \
    X(job_tag, "jobTag", str, AG_OPTIONAL | AG_IDENTIFIER)
AG_DECLARE(candidate, AG_CANDIDATE_FIELDS);

#define AG_AMBIGUITY_FIELDS(X)    \
    X(message, "message", str, 0) \
    X(candidates, "candidates", candidate_list, 0)
AG_DECLARE(ambiguity, AG_AMBIGUITY_FIELDS);

/* `total` counts all that pass the filters. */
#define AG_OPERATION_PAGE_FIELDS(X) \
    X(total, "total", i64, 0)       \
    X(items, "items", operation_list, 0)
AG_DECLARE(operation_page, AG_OPERATION_PAGE_FIELDS);

/* A page can be sorted by these. */
#define AG_OPERATION_KEY_FIELDS(X)             \
    X(number, "number", i64, AG_HIDDEN)        \
    X(start, "startTimestamp", i64, 0)         \
    X(execution_time, "executionTime", i64, 0) \
    X(duration, "duration", i64, 0)            \
    X(rows, "producedRowCount", i64, 0)        \
    X(outcome, "outcome", i64, 0)              \
    X(user, "userId", str, 0)
AG_DECLARE(operation_key, AG_OPERATION_KEY_FIELDS);
