/* What a re-index reports. */
#pragma once

#include "schemas/schema.h"

#define AG_REINDEX_RESULT_VALUES(X)         \
    X(AG_REINDEX_BUILT, "built")            \
    X(AG_REINDEX_FETCHED, "fetched")        \
    X(AG_REINDEX_PUBLISHED, "published")    \
    X(AG_REINDEX_WOULD_BUILD, "wouldBuild") \
    X(AG_REINDEX_CURRENT, "current")        \
    X(AG_REINDEX_SKIPPED, "skipped")        \
    X(AG_REINDEX_FAILED, "failed")
AG_DECLARE_ENUM(reindex_result, AG_REINDEX_RESULT_VALUES);

/* A log that cannot be listed has no id, and an id that has no log has no path. */
#define AG_REINDEXED_LOG_FIELDS(X)               \
    X(result, "result", reindex_result, 0)       \
    X(app_id, "id", str, AG_OPTIONAL)            \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(path, "log", str, AG_OPTIONAL)             \
    X(bytes, "bytes", i64, 0)                    \
    X(events, "events", i64, 0)                  \
    X(problems, "problems", i64, 0)              \
    X(cause, "cause", str, AG_OPTIONAL)
AG_DECLARE(reindexed_log, AG_REINDEXED_LOG_FIELDS);

/* A run that is dry, or is given its paths, has no offsets. `lag` is the number of logs from the end offset to the
 * latest. */
#define AG_REINDEX_BATCH_FIELDS(X)              \
    X(start, "startOffset", str, AG_OPTIONAL)   \
    X(end, "endOffset", str, AG_OPTIONAL)       \
    X(latest, "latestOffset", str, AG_OPTIONAL) \
    X(lag, "lag", i64, 0)                       \
    X(is_resumed, "resumed", flag, 0)           \
    X(logs, "logs", i64, 0)                     \
    X(bytes, "bytes", i64, 0)                   \
    X(events, "events", i64, 0)                 \
    X(failed, "failed", i64, 0)                 \
    X(duration, "duration", i64, 0)
AG_DECLARE(reindex_batch, AG_REINDEX_BATCH_FIELDS);

/* `done` counts the logs that have been taken from the queue, and `remaining` those still in it. Only a run with
 * a shared store has `fetched` and `published`; the second counts the stores that it built too. */
#define AG_REINDEX_TOTALS_FIELDS(X)             \
    X(built, "built", i64, 0)                   \
    X(fetched, "fetched", i64, AG_OPTIONAL)     \
    X(published, "published", i64, AG_OPTIONAL) \
    X(would_build, "wouldBuild", i64, 0)        \
    X(current, "current", i64, 0)               \
    X(skipped, "skipped", i64, 0)               \
    X(failed, "failed", i64, 0)                 \
    X(done, "done", i64, AG_HIDDEN)             \
    X(remaining, "remaining", i64, 0)           \
    X(batches, "batches", i64, 0)
AG_DECLARE(reindex_totals, AG_REINDEX_TOTALS_FIELDS);
