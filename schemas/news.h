/* What changed in the fleet within a span of time. */
#pragma once

#include "schemas/comparison.h"

#define AG_NEWS_KIND_VALUES(X)     \
    X(AG_NEWS_FAILING, "failing")  \
    X(AG_NEWS_STOPPED, "stopped")  \
    X(AG_NEWS_BAD_HOST, "badHost") \
    X(AG_NEWS_SLOWER, "slower")    \
    X(AG_NEWS_DEARER, "dearer")    \
    X(AG_NEWS_NEW_ERROR, "newError")
AG_DECLARE_ENUM(news_kind, AG_NEWS_KIND_VALUES);

#define AG_NEWS_RUN_FIELDS(X)                    \
    X(app_id, "id", str, 0)                      \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(start_time, "startTime", date, 0)
AG_DECLARE(news_run, AG_NEWS_RUN_FIELDS);

/* `value` is the median of the runs that show it, `usual` that of the runs before, and `expected` the most that their
 * input explains. They are milliseconds for `slower`. For `dearer` they are costs if `priced`, and else core-hours. */
#define AG_NEWS_RISE_FIELDS(X)         \
    X(value, "value", number, 0)       \
    X(usual, "usual", number, 0)       \
    X(expected, "expected", number, 0) \
    X(is_priced, "priced", flag, 0)
AG_DECLARE(news_rise, AG_NEWS_RISE_FIELDS);

/* What differed between the run `before` and the first run. `settings` has versions and arguments too, but none that
 * differ on every run. `changes` has the totals that changed by a quarter or more. */
#define AG_NEWS_DIFFERENCES_FIELDS(X)                  \
    X(before, "before", news_run, 0)                   \
    X(settings, "settings", difference_list, 0)        \
    X(changes, "changes", change_list, 0)              \
    X(operators, "operators", operator_change_list, 0) \
    X(new_tables, "newTables", str_list, 0)            \
    X(new_findings, "newFindings", str_list, 0)        \
    X(omitted, "omitted", i64, 0)
AG_DECLARE(news_differences, AG_NEWS_DIFFERENCES_FIELDS);

/* `text` says it in a sentence. `runs` of `jobs` show it, from `first` to `latest`; for a job that has stopped, both
 * are its last run. `job` and `team` are those of the first. `since` is when that started, or when the next was due.
 * `ongoing`: it still held at the span's end. `extraCoreHours` and `extraCost` are what the runs held beyond the
 * expected, or all that they held if they failed. Without `differences`, `note` says why there are none. */
#define AG_NEWS_ITEM_FIELDS(X)                                       \
    X(kind, "kind", news_kind, 0)                                    \
    X(job, "job", str, AG_OPTIONAL)                                  \
    X(team, "team", str, AG_OPTIONAL)                                \
    X(host, "host", str, AG_OPTIONAL | AG_IDENTIFIER)                \
    X(text, "text", str, 0)                                          \
    X(error, "error", str, AG_OPTIONAL)                              \
    X(since, "since", date, 0)                                       \
    X(is_ongoing, "ongoing", flag, 0)                                \
    X(runs, "runs", i64, 0)                                          \
    X(jobs, "jobs", i64, 0)                                          \
    X(rise, "rise", news_rise_ref, AG_OPTIONAL)                      \
    X(extra_core_hours, "extraCoreHours", f64_ref, AG_OPTIONAL)      \
    X(extra_cost, "extraCost", f64_ref, AG_OPTIONAL)                 \
    X(first, "first", news_run, 0)                                   \
    X(latest, "latest", news_run, 0)                                 \
    X(differences, "differences", news_differences_ref, AG_OPTIONAL) \
    X(note, "note", str, AG_OPTIONAL)
AG_DECLARE(news_item, AG_NEWS_ITEM_FIELDS);

/* Of the `runs` that started in the span, only the `summarised` ones can show more than a failure. `total` counts the
 * items that pass the filters. What is ongoing comes first, by kind, and then by size. */
#define AG_NEWS_FIELDS(X)                     \
    X(from, "from", date, 0)                  \
    X(to, "to", date, 0)                      \
    X(runs, "runs", i64, 0)                   \
    X(summarised, "summarised", i64, 0)       \
    X(currency, "currency", str, AG_OPTIONAL) \
    X(total, "total", i64, 0)                 \
    X(items, "items", news_item_list, 0)
AG_DECLARE(news, AG_NEWS_FIELDS);
