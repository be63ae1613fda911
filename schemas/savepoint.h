/* Savepoints: what one says of itself on disk, and what the API says of it. */
#pragma once

#include "schemas/replay.h"

/* The two manifest records are user data, read by name: a field may be added, but none may change or go. */
#define AG_MANIFEST_ATTEMPT_FIELDS(X)                     \
    X(attempt_id, "attemptId", str, AG_OPTIONAL)          \
    X(name, "name", str, AG_REQUIRED)                     \
    X(user, "sparkUser", str, AG_REQUIRED)                \
    X(spark_version, "appSparkVersion", str, AG_REQUIRED) \
    X(start_time, "startTimeEpoch", i64, AG_REQUIRED)     \
    X(modified, "lastUpdatedEpoch", i64, AG_REQUIRED)     \
    X(completed, "completed", flag, AG_REQUIRED)          \
    X(acls, "acls", acls, AG_REQUIRED)                    \
    X(log_size, "logBytes", i64, AG_REQUIRED)             \
    X(size, "zipBytes", i64, AG_REQUIRED)                 \
    X(checksum, "zipSha256", str, AG_REQUIRED)
AG_DECLARE(manifest_attempt, AG_MANIFEST_ATTEMPT_FIELDS);

#define AG_MANIFEST_FIELDS(X)                    \
    X(app_id, "appId", str, AG_REQUIRED)         \
    X(created, "createdEpoch", i64, AG_REQUIRED) \
    X(creator, "createdBy", str, AG_OPTIONAL)    \
    X(note, "note", str, AG_OPTIONAL)            \
    X(attempts, "attempts", manifest_attempt_list, AG_REQUIRED)
AG_DECLARE(manifest, AG_MANIFEST_FIELDS);

#define AG_SAVEPOINT_STATE_VALUES(X)     \
    X(AG_SAVEPOINT_SAVED, "saved")       \
    X(AG_SAVEPOINT_RESTORED, "restored") \
    X(AG_SAVEPOINT_DAMAGED, "damaged")   \
    X(AG_SAVEPOINT_NEWER, "newerFormat") \
    X(AG_SAVEPOINT_DISPOSED, "disposed")
AG_DECLARE_ENUM(savepoint_state, AG_SAVEPOINT_STATE_VALUES);

#define AG_SAVED_ATTEMPT_FIELDS(X)      \
    X(head, "head", log_head, AG_FLAT)  \
    X(modified, "lastUpdated", date, 0) \
    X(completed, "completed", flag, 0)  \
    X(log_size, "logBytes", i64, 0)
AG_DECLARE(saved_attempt, AG_SAVED_ATTEMPT_FIELDS);

/* One whose manifest cannot be read has no attempts, and its appId is a guess from its directory's name. */
#define AG_SAVEPOINT_FIELDS(X)                \
    X(id, "id", str, 0)                       \
    X(app_id, "appId", str, 0)                \
    X(state, "state", savepoint_state, 0)     \
    X(problem, "problem", str, AG_OPTIONAL)   \
    X(created, "created", date, AG_OPTIONAL)  \
    X(creator, "createdBy", str, AG_OPTIONAL) \
    X(note, "note", str, AG_OPTIONAL)         \
    X(size, "bytes", i64, 0)                  \
    X(attempts, "attempts", saved_attempt_list, 0)
AG_DECLARE(savepoint, AG_SAVEPOINT_FIELDS);

/* `listed` says whether the server has its application, from whichever log. */
#define AG_SERVER_SAVEPOINT_FIELDS(X)             \
    X(savepoint, "savepoint", savepoint, AG_FLAT) \
    X(is_listed, "listed", flag, 0)
AG_DECLARE(server_savepoint, AG_SERVER_SAVEPOINT_FIELDS);
