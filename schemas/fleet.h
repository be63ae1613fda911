/* What many applications have cost together, and how a recurring one develops. */
#pragma once

#include "schemas/comparison.h"

/* ---- as the listing keeps it ---- */

/* Raise it when a log would get another usage, such as by new rules for findings. The listing is then rebuilt. */
enum { AG_USAGE_VERSION = 4 };

#define AG_USAGE_FAULT_FIELDS(X)     \
    X(kind, "kind", finding_kind, 0) \
    X(wall_time, "wallTime", i64, 0) \
    X(core_time, "coreTime", i64, 0) \
    X(saving, "saving", charge, 0)   \
    X(change, "change", str, 0)
AG_DECLARE(usage_fault, AG_USAGE_FAULT_FIELDS);

/* A user of a Connect or Thrift server. What no such user ran is the application's own user's. */
#define AG_USER_SHARE_FIELDS(X)         \
    X(user, "user", str, AG_IDENTIFIER) \
    X(share, "share", f64, 0)
AG_DECLARE(user_share, AG_USER_SHARE_FIELDS);

/* The summary of one attempt that is made when it is indexed. `tables` is an encoded list of table uses, already
 * masked, which few readers need. */
#define AG_USAGE_FIELDS(X)                              \
    X(cores, "coreTime", core_account_ref, AG_OPTIONAL) \
    X(input_bytes, "inputBytes", i64, 0)                \
    X(shuffle_bytes, "shuffleWriteBytes", i64, 0)       \
    X(disk_spilled, "diskBytesSpilled", i64, 0)         \
    X(holdings, "holdings", holdings_ref, 0)            \
    X(footprint, "footprint", footprint, 0)             \
    X(users, "users", user_share_list, 0)               \
    X(faults, "faults", usage_fault_list, 0)            \
    X(tables, "tables", str, AG_UNMASKED)
AG_DECLARE(usage, AG_USAGE_FIELDS);

/* ---- as shown ---- */

/* Of what executors `held`, tasks `used` some, and the rest was `idle`. Of what was used, `wasted` went to task
 * attempts that failed, were killed or had to be repeated. `inFailedRuns` was held by runs that came to nothing. */
#define AG_CORE_HOURS_FIELDS(X)    \
    X(held, "held", number, 0)     \
    X(used, "used", number, 0)     \
    X(idle, "idle", number, 0)     \
    X(wasted, "wasted", number, 0) \
    X(in_failed_runs, "inFailedRuns", number, 0)
AG_DECLARE(core_hours, AG_CORE_HOURS_FIELDS);

/* The hours are estimates of what mending it would save, in all the `applications` that have it. */
#define AG_FLEET_FINDING_FIELDS(X)          \
    X(kind, "kind", finding_kind, 0)        \
    X(title, "title", str, 0)               \
    X(applications, "applications", i64, 0) \
    X(core_hours, "coreHours", number, 0)   \
    X(wall_hours, "wallHours", number, 0)   \
    X(saving, "saving", charge, 0)
AG_DECLARE(fleet_finding, AG_FLEET_FINDING_FIELDS);

/* `key` is a team, a user, a job, a name or a day. An application has the outcome of its newest attempt, and the
 * hours of all. `coreHours` are the executors', and `charge` counts the driver too. */
#define AG_FLEET_GROUP_FIELDS(X)                           \
    X(key, "key", str, AG_OPTIONAL)                        \
    X(applications, "applications", i64, 0)                \
    X(failed, "failed", i64, 0)                            \
    X(abandoned, "abandoned", i64, 0)                      \
    X(with_failed_jobs, "succeededWithFailedJobs", i64, 0) \
    X(hours, "coreHours", core_hours, 0)                   \
    X(charge, "charge", charge, 0)                         \
    X(findings, "findings", fleet_finding_list, 0)
AG_DECLARE(fleet_group, AG_FLEET_GROUP_FIELDS);

#define AG_FLEET_GROUPS_FIELDS(X) \
    X(total, "total", i64, 0)     \
    X(items, "items", fleet_group_list, 0)
AG_DECLARE(fleet_groups, AG_FLEET_GROUPS_FIELDS);

/* `usual` is the median of the good runs around it. */
#define AG_OUTLIER_FIELDS(X)             \
    X(quantity, "quantity", quantity, 0) \
    X(label, "label", str, 0)            \
    X(unit, "unit", figure_unit, 0)      \
    X(value, "value", i64, 0)            \
    X(usual, "usual", i64, 0)
AG_DECLARE(outlier, AG_OUTLIER_FIELDS);

/* An application's newest attempt. `coreTime` is what it held, in milliseconds, if its log shows that. */
#define AG_TREND_RUN_FIELDS(X)                    \
    X(app_id, "id", str, 0)                       \
    X(attempt_id, "attemptId", str, AG_OPTIONAL)  \
    X(start_time, "startTime", date, 0)           \
    X(outcome, "outcome", outcome, 0)             \
    X(is_good, "good", flag, AG_HIDDEN)           \
    X(duration, "duration", i64, 0)               \
    X(core_time, "coreTime", i64, AG_OPTIONAL)    \
    X(input_bytes, "inputBytes", i64, 0)          \
    X(shuffle_bytes, "shuffleWriteBytes", i64, 0) \
    X(disk_spilled, "diskBytesSpilled", i64, 0)   \
    X(outliers, "outliers", outlier_list, 0)
AG_DECLARE(trend_run, AG_TREND_RUN_FIELDS);

/* `runs` are the latest, oldest first. `drift` sets the medians of the first third of the good ones among them against
 * those of the last third, and is empty if there are too few. Good runs before the period take the first third's place.
 */
#define AG_TREND_FIELDS(X)            \
    X(job, "job", str, AG_OPTIONAL)   \
    X(drift, "drift", change_list, 0) \
    X(runs, "runs", trend_run_list, 0)
AG_DECLARE(trend, AG_TREND_FIELDS);

/* A job whose latest good run, `id`, is an outlier by duration or core time, as are its last `runs` good runs in a row.
 * The first of those started at `since`. */
#define AG_REGRESSION_FIELDS(X)                  \
    X(job, "job", str, 0)                        \
    X(app_id, "id", str, 0)                      \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(runs, "runs", i64, 0)                      \
    X(since, "since", date, 0)                   \
    X(outliers, "outliers", outlier_list, 0)
AG_DECLARE(regression, AG_REGRESSION_FIELDS);

/* Those that cost the most come first. */
#define AG_REGRESSIONS_FIELDS(X) \
    X(total, "total", i64, 0)    \
    X(items, "items", regression_list, 0)
AG_DECLARE(regressions, AG_REGRESSIONS_FIELDS);

/* A kind of finding that a job's latest run still has. `id` is that run, and `change` what to do about it.
 * `monthlySaving` is the mean saving of the job's runs in its last 30 days, times `runsPerMonth`. */
#define AG_PRIORITY_FIELDS(X)                    \
    X(job, "job", str, 0)                        \
    X(team, "team", str, AG_OPTIONAL)            \
    X(kind, "kind", finding_kind, 0)             \
    X(title, "title", str, 0)                    \
    X(change, "change", str, 0)                  \
    X(app_id, "id", str, 0)                      \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(runs_per_month, "runsPerMonth", number, 0) \
    X(saving, "monthlySaving", charge, 0)
AG_DECLARE(priority, AG_PRIORITY_FIELDS);

/* The largest saving comes first. */
#define AG_PRIORITIES_FIELDS(X) \
    X(total, "total", i64, 0)   \
    X(items, "items", priority_list, 0)
AG_DECLARE(priorities, AG_PRIORITIES_FIELDS);

/* What one user of one team held in the runs that started in a month, in UTC. A Connect or Thrift server is divided
 * among its users. `runsWithoutFigures` are among the `runs`, but have no summary yet or do not show what they held. */
#define AG_CHARGEBACK_FIELDS(X)              \
    X(month, "month", str, 0)                \
    X(team, "team", str, 0)                  \
    X(user, "user", str, AG_IDENTIFIER)      \
    X(runs, "runs", i64, 0)                  \
    X(unknown, "runsWithoutFigures", i64, 0) \
    X(charge, "charge", charge, AG_FLAT)     \
    X(currency, "currency", str, AG_OPTIONAL)
AG_DECLARE(chargeback, AG_CHARGEBACK_FIELDS);

/* Of the `applications` that pass the filters, all figures are those of the `covered` ones, which have been indexed.
 * `running` ones cannot be yet. `partial`: the first scan is still going on. In `jobs`, the runs of no job have an
 * empty key, and likewise in `teams`. */
#define AG_FLEET_FIELDS(X)                        \
    X(applications, "applications", i64, 0)       \
    X(covered, "covered", i64, 0)                 \
    X(running, "running", i64, 0)                 \
    X(is_partial, "partial", flag, 0)             \
    X(totals, "totals", fleet_group, 0)           \
    X(currency, "currency", str, AG_OPTIONAL)     \
    X(priorities, "priorities", priorities, 0)    \
    X(teams, "teams", fleet_groups, 0)            \
    X(users, "users", fleet_groups, 0)            \
    X(jobs, "jobs", fleet_groups, 0)              \
    X(names, "names", fleet_groups, 0)            \
    X(days, "days", fleet_groups, 0)              \
    X(regressions, "regressions", regressions, 0) \
    X(trend, "trend", trend_ref, AG_OPTIONAL)
AG_DECLARE(fleet, AG_FLEET_FIELDS);

#define AG_FLEET_SORT_VALUES(X)            \
    X(AG_FLEET_BY_CORE_HOURS, "coreHours") \
    X(AG_FLEET_BY_COST, "cost")            \
    X(AG_FLEET_BY_WASTE, "waste")          \
    X(AG_FLEET_BY_FAILURES, "failures")    \
    X(AG_FLEET_BY_COUNT, "applications")
AG_DECLARE_ENUM(fleet_sort, AG_FLEET_SORT_VALUES);
