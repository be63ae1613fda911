/* The events of Spark Connect and of the Thrift server. Each pair of tables fills one struct. */
#pragma once

#include "schemas/schema.h"

/* Only Thrift has an ip, and it names its two times apart. */
#define AG_CONNECT_SESSION_FIELDS(X)     \
    X(id, "sessionId", str, AG_REQUIRED) \
    X(user, "userId", str, 0)            \
    X(time, "eventTime", i64, 0)         \
    X(ip, "ip", str, 0)
AG_DECLARE(connect_session, AG_CONNECT_SESSION_FIELDS);

#define AG_THRIFT_SESSION_START_FIELDS(X) \
    X(ip, "ip", str, 0)                   \
    X(id, "sessionId", str, AG_REQUIRED)  \
    X(user, "userName", str, 0)           \
    X(time, "startTime", i64, 0)
AG_DECLARE_ALIAS(thrift_session_start, connect_session);

#define AG_THRIFT_SESSION_END_FIELDS(X)  \
    X(id, "sessionId", str, AG_REQUIRED) \
    X(time, "finishTime", i64, 0)
AG_DECLARE_ALIAS(thrift_session_end, connect_session);

/* `key` is what later events name the operation by. */
#define AG_CONNECT_OPERATION_FIELDS(X)            \
    X(key, "jobTag", str, AG_REQUIRED)            \
    X(id, "operationId", str, 0)                  \
    X(time, "eventTime", i64, 0)                  \
    X(session, "sessionId", str, 0)               \
    X(user, "userId", str, 0)                     \
    X(statement, "statementText", str, 0)         \
    X(tags, "sparkSessionTags", str_list, 0)      \
    X(error, "errorMessage", str, 0)              \
    X(rows, "producedRowCount", i64, AG_OPTIONAL) \
    X(group, "group", str, 0)                     \
    X(plan, "plan", str, 0)
AG_DECLARE(connect_operation, AG_CONNECT_OPERATION_FIELDS);

#define AG_THRIFT_OPERATION_START_FIELDS(X) \
    X(key, "id", str, AG_REQUIRED)          \
    X(session, "sessionId", str, 0)         \
    X(statement, "statement", str, 0)       \
    X(group, "groupId", str, 0)             \
    X(time, "startTime", i64, 0)            \
    X(user, "userName", str, 0)
AG_DECLARE_ALIAS(thrift_operation_start, connect_operation);

#define AG_THRIFT_OPERATION_STEP_FIELDS(X) \
    X(key, "id", str, AG_REQUIRED)         \
    X(plan, "executionPlan", str, 0)       \
    X(error, "errorMsg", str, 0)           \
    X(time, "finishTime", i64, 0)
AG_DECLARE_ALIAS(thrift_operation_step, connect_operation);

#define AG_THRIFT_OPERATION_CLOSE_FIELDS(X) \
    X(key, "id", str, AG_REQUIRED)          \
    X(time, "closeTime", i64, 0)
AG_DECLARE_ALIAS(thrift_operation_close, connect_operation);
