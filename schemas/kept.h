/* What is kept of a run whose log the cleaner has deleted, and what the cleaner says of its work. */
#pragma once

#include "schemas/details.h"
#include "schemas/fleet.h"
#include "schemas/replay.h"

/* This is the format "summary 1", as JSON. A field may be added to it or to what it holds, since a missing one is read
 * as absent or zero. No name or meaning can change. `rows` has the rows for SQL, by the names of their tables. */
#define AG_KEPT_RUN_FIELDS(X)                               \
    X(head, "head", log_head, 0)                            \
    X(program, "program", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(job_setting, "jobSetting", str, AG_OPTIONAL)          \
    X(labels, "labels", str, AG_OPTIONAL)                   \
    X(acls, "acls", acls, AG_UNMASKED)                      \
    X(log_size, "logBytes", i64, 0)                         \
    X(modified, "lastUpdated", i64, 0)                      \
    X(in_progress, "inProgress", flag, 0)                   \
    X(summary, "summary", run_summary, 0)                   \
    X(ending, "ending", ending, 0)                          \
    X(usage, "usage", usage, 0)                             \
    X(diagnosis, "diagnosis", diagnosis, 0)                 \
    X(cost, "cost", run_cost, 0)                            \
    X(rows, "rows", raw_list_map, 0)
AG_DECLARE_CONTAINERS(raw_list);
AG_DECLARE(kept_run, AG_KEPT_RUN_FIELDS);

/* A file or a directory that the cleaner has begun to delete. These fields are the format "deletions 1". */
#define AG_DELETION_FIELDS(X)               \
    X(path, "path", str, 0)                 \
    X(is_directory, "isDirectory", flag, 0) \
    X(size, "size", i64, 0)                 \
    X(modified, "modified", i64, 0)
AG_DECLARE(deletion, AG_DELETION_FIELDS);

/* `due` is all that a listing says. `spared` logs are too old, but may still be written to, or are in a zip. */
#define AG_CLEANING_VALUES(X)         \
    X(AG_CLEANING_DUE, "due")         \
    X(AG_CLEANING_DELETED, "deleted") \
    X(AG_CLEANING_SPARED, "spared")   \
    X(AG_CLEANING_FAILED, "failed")
AG_DECLARE_ENUM(cleaning, AG_CLEANING_VALUES);

#define AG_CLEANED_LOG_FIELDS(X)                                 \
    X(state, "state", cleaning, 0)                               \
    X(app_id, "id", str, AG_IDENTIFIER)                          \
    X(attempt_id, "attemptId", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(path, "log", str, 0)                                       \
    X(size, "bytes", i64, 0)                                     \
    X(modified, "lastUpdated", date, 0)                          \
    X(reason, "reason", str, 0)
AG_DECLARE(cleaned_log, AG_CLEANED_LOG_FIELDS);
