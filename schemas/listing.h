/* What the catalog keeps about logs and stores, and the answers that it gives about them. */
#pragma once

#include "schemas/cost.h"
#include "schemas/outcome.h"
#include "schemas/replay.h"

#define AG_EVIDENCE_VALUES(X)   \
    X(AG_NO_EVIDENCE, "none")   \
    X(AG_TAIL_EVIDENCE, "tail") \
    X(AG_INDEX_EVIDENCE, "index")
AG_DECLARE_ENUM(evidence, AG_EVIDENCE_VALUES);

/* One attempt's log. `has_grown` says that it was seen smaller, and `is_whole` that the summary is of all events.
 * `ending` and `usage` are the summary, of which there is none while `usage` is absent. That is an encoded ag_usage.
 * With them come `totals`, an encoded ag_run_totals, and the id of its other details in their file, or 0 if they could
 * not be written. `detail_tables` has a bit for each table in which it has rows there.
 * `job` is not stored, so that a changed rule applies at once.
 * `grown_at` is when a scan last saw it grow, and `failed_at` when summarising it last failed; either may be 0.
 * `hides_growth` says that its open part cannot be seen, `is_superseded` that a later attempt has started, and
 * `was_stored` that the store directory has had its store. */
#define AG_LISTED_LOG_FIELDS(X)                         \
    X(path, "path", str, AG_DERIVED)                    \
    X(inner, "inner", str, 0)                           \
    X(identity, "identity", i64, 0)                     \
    X(size, "size", i64, 0)                             \
    X(modified, "modified", date, 0)                    \
    X(in_progress, "inProgress", flag, 0)               \
    X(has_grown, "hasGrown", flag, 0)                   \
    X(grown_at, "grownAt", date, 0)                     \
    X(hides_growth, "hidesGrowth", flag, 0)             \
    X(is_superseded, "isSuperseded", flag, AG_DERIVED)  \
    X(was_stored, "wasStored", flag, 0)                 \
    X(failed_at, "failedAt", date, 0)                   \
    X(head, "head", log_head, 0)                        \
    X(job, "job", str, AG_DERIVED | AG_OPTIONAL)        \
    X(evidence, "evidence", evidence, 0)                \
    X(is_whole, "isWhole", flag, 0)                     \
    X(summary, "summary", run_summary, 0)               \
    X(ending, "ending", ending, 0)                      \
    X(usage, "usage", str, AG_OPTIONAL | AG_UNMASKED)   \
    X(totals, "totals", str, AG_OPTIONAL | AG_UNMASKED) \
    X(details_id, "detailsId", i64, 0)                  \
    X(detail_tables, "detailTables", i64, 0)
AG_DECLARE(listed_log, AG_LISTED_LOG_FIELDS);

/* Gives NULL until the log has been summarised. */
static inline const ag_ending *ag_ending_of(const ag_listed_log *log)
{
    return log->usage.ptr ? &log->ending : NULL;
}

/* What was found at one path: logs, a problem, or neither. `entry_time` is the path's own time, in nanoseconds. */
#define AG_LISTED_PATH_FIELDS(X)            \
    X(path, "path", str, 0)                 \
    X(is_gone, "isGone", flag, 0)           \
    X(stamp, "stamp", i64, AG_OPTIONAL)     \
    X(entry_time, "entryTime", i64, 0)      \
    X(modified, "modified", date, 0)        \
    X(problem, "problem", str, AG_OPTIONAL) \
    X(logs, "logs", listed_log_list, 0)
AG_DECLARE(listed_path, AG_LISTED_PATH_FIELDS);

/* Says whose a store is, without opening it. */
#define AG_STORE_LABEL_FIELDS(X)                 \
    X(app_id, "id", str, 0)                      \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(path, "log", str, 0)                       \
    X(inner, "inner", str, AG_HIDDEN)            \
    X(built, "built", date, 0)
AG_DECLARE(store_label, AG_STORE_LABEL_FIELDS);

/* Stale: its log has changed. Orphaned: its log has gone. Unusable: damaged, or of another version. Unknown: it or its
 * log cannot be read just now. */
#define AG_STORE_STATE_VALUES(X)     \
    X(AG_STORE_CURRENT, "current")   \
    X(AG_STORE_STALE, "stale")       \
    X(AG_STORE_ORPHANED, "orphaned") \
    X(AG_STORE_UNUSABLE, "unusable") \
    X(AG_STORE_UNKNOWN, "unknown")
AG_DECLARE_ENUM(store_state, AG_STORE_STATE_VALUES);

#define AG_STORE_INFO_FIELDS(X)                  \
    X(name, "name", str, 0)                      \
    X(app_id, "id", str, AG_OPTIONAL)            \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(path, "log", str, AG_OPTIONAL)             \
    X(state, "state", store_state, 0)            \
    X(cause, "cause", str, AG_OPTIONAL)          \
    X(size, "bytes", i64, 0)                     \
    X(last_used, "lastUsed", date, 0)
AG_DECLARE(store_info, AG_STORE_INFO_FIELDS);

#define AG_ATTEMPT_INFO_FIELDS(X)                         \
    X(attempt_id, "attemptId", str, AG_OPTIONAL)          \
    X(start_time, "startTime", date, 0)                   \
    X(end_time, "endTime", date, 0)                       \
    X(last_updated, "lastUpdated", date, 0)               \
    X(duration, "duration", i64, 0)                       \
    X(user, "sparkUser", str, 0)                          \
    X(completed, "completed", flag, 0)                    \
    X(spark_version, "appSparkVersion", str, 0)           \
    X(source_name, "logSourceName", str, AG_OPTIONAL)     \
    X(source_path, "logSourceFullPath", str, AG_OPTIONAL) \
    X(start_epoch, "startTimeEpoch", i64, 0)              \
    X(end_epoch, "endTimeEpoch", i64, 0)                  \
    X(last_updated_epoch, "lastUpdatedEpoch", i64, 0)
AG_DECLARE(attempt_info, AG_ATTEMPT_INFO_FIELDS);

#define AG_APPLICATION_INFO_FIELDS(X) \
    X(id, "id", str, 0)               \
    X(name, "name", str, 0)           \
    X(attempts, "attempts", attempt_info_list, 0)
AG_DECLARE(application_info, AG_APPLICATION_INFO_FIELDS);

#define AG_UNREADABLE_LOG_FIELDS(X)     \
    X(path, "path", str, 0)             \
    X(modified, "lastUpdated", date, 0) \
    X(cause, "cause", str, 0)
AG_DECLARE(unreadable_log, AG_UNREADABLE_LOG_FIELDS);

/* `total` counts the attempts that have stopped growing. Of those, `failed` have no summary because a try failed. */
#define AG_SUMMARY_PROGRESS_FIELDS(X)   \
    X(summarised, "summarised", i64, 0) \
    X(failed, "failed", i64, 0)         \
    X(total, "total", i64, 0)           \
    X(is_enabled, "enabled", flag, 0)   \
    X(is_partial, "partial", flag, 0)
AG_DECLARE(summary_progress, AG_SUMMARY_PROGRESS_FIELDS);

#define AG_REPLAY_STATE_VALUES(X)          \
    X(AG_REPLAY_NOT_STARTED, "notStarted") \
    X(AG_REPLAY_QUEUED, "queued")          \
    X(AG_REPLAY_REPLAYING, "replaying")    \
    X(AG_REPLAY_FOLLOWING, "following")    \
    X(AG_REPLAY_READY, "ready")            \
    X(AG_REPLAY_FAILED, "failed")
AG_DECLARE_ENUM(replay_state, AG_REPLAY_STATE_VALUES);

/* `progress` runs from 0 to 1. */
#define AG_REPLAY_STATUS_FIELDS(X)      \
    X(state, "state", replay_state, 0)  \
    X(progress, "progress", f64, 0)     \
    X(log, "log", str, 0)               \
    X(error, "error", str, AG_OPTIONAL) \
    X(report, "report", replay_report, 0)
AG_DECLARE(replay_status, AG_REPLAY_STATUS_FIELDS);

/* One attempt, as search and the feed show it. Only search fills in the last six. `coreTime` is what it held, in
 * milliseconds. `usualDuration` is the median of its job's `earlierDurations`: the latest good runs, oldest first. */
#define AG_RUN_FIELDS(X)                                              \
    X(app_id, "id", str, 0)                                           \
    X(attempt_id, "attemptId", str, AG_OPTIONAL)                      \
    X(name, "name", str, 0)                                           \
    X(job, "job", str, AG_OPTIONAL)                                   \
    X(user, "sparkUser", str, 0)                                      \
    X(spark_version, "appSparkVersion", str, 0)                       \
    X(start_time, "startTime", date, 0)                               \
    X(end_time, "endTime", date, AG_OPTIONAL)                         \
    X(duration, "duration", i64, 0)                                   \
    X(log_size, "logBytes", i64, 0)                                   \
    X(standing, "standing", standing, AG_FLAT)                        \
    X(evidence, "outcomeSource", evidence, 0)                         \
    X(is_whole, "allEventsSeen", flag, 0)                             \
    X(failed_jobs, "failedJobs", i64, 0)                              \
    X(core_time, "coreTime", i64, AG_OPTIONAL | AG_DERIVED)           \
    X(team, "team", str, AG_OPTIONAL | AG_DERIVED)                    \
    X(charge, "charge", charge_ref, AG_OPTIONAL | AG_DERIVED)         \
    X(top_finding, "topFinding", str, AG_OPTIONAL | AG_DERIVED)       \
    X(usual_duration, "usualDuration", i64, AG_OPTIONAL | AG_DERIVED) \
    X(earlier_durations, "earlierDurations", i64_list, AG_OPTIONAL | AG_DERIVED)
AG_DECLARE(run, AG_RUN_FIELDS);

/* `unjudged` counts the runs in the given span and of the given user whose outcomes are provisional. A filter by
 * outcome or text may have got any of them wrong. */
#define AG_SEARCH_PAGE_FIELDS(X)      \
    X(total, "total", i64, 0)         \
    X(unjudged, "unjudged", i64, 0)   \
    X(is_partial, "partial", flag, 0) \
    X(runs, "runs", run_list, 0)
AG_DECLARE(search_page, AG_SEARCH_PAGE_FIELDS);

/* `run` is absent once the log has gone. `is_abandoned` says that the log was not complete when it was found. */
#define AG_FEED_ITEM_FIELDS(X)                     \
    X(offset, "offset", str, AG_DERIVED)           \
    X(found, "found", date, 0)                     \
    X(app_id, "id", str, 0)                        \
    X(attempt_id, "attemptId", str, AG_OPTIONAL)   \
    X(is_abandoned, "abandoned", flag, AG_DERIVED) \
    X(run, "run", run_ref, AG_DERIVED | AG_OPTIONAL)
AG_DECLARE(feed_item, AG_FEED_ITEM_FIELDS);

#define AG_FEED_PAGE_FIELDS(X)        \
    X(start, "startOffset", str, 0)   \
    X(end, "endOffset", str, 0)       \
    X(latest, "latestOffset", str, 0) \
    X(items, "items", feed_item_list, 0)
AG_DECLARE(feed_page, AG_FEED_PAGE_FIELDS);
