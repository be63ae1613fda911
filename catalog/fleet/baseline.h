/* Finds the runs that another is best compared with: the last good ones of its job. */
#pragma once

#include "catalog/listing/outcome.h"
#include "insight/compare/compare.h"
#include "schemas/fleet.h"

/* The route and the command reach the earlier runs in their own ways. */
typedef struct {
    ag_outcome_context outcomes;
    /* Opens a log's store, which may close the one before it. Its reader is NULL if it cannot be had. */
    ag_app_reader (*open)(void *caller, const ag_listed_log *log);
    bool (*may_view)(void *caller, const ag_listed_log *log); /* It may be NULL. */
    void *caller;
} ag_history;

/* Fills `before` with the baseline of `log`, whose store `after` reads, and judges `after` by the same history.
 *
 * Whatever an outcome depends on is replayed unless the listing has its summary, so the result is the same however much
 * has been summarised. It sets the error if there is no baseline. */
bool ag_find_baseline(const ag_history *history, const ag_listed_log *log, ag_compared_side *before,
                      ag_compared_side *after, ag_error *err);

typedef struct {
    const ag_listed_log **items;
    size_t count;
} ag_log_list;

/* The same for up to `count` good runs, newest first. Each has a summary, which may have been made for this call. */
ag_log_list ag_find_good_runs(const ag_history *history, const ag_listed_log *log, ag_compared_side *after,
                              size_t count);

/* `usage` is the log's summary, decoded. */
ag_trend_run ag_trend_run_of(const ag_listed_log *log, const ag_standing *standing, const ag_usage *usage);

/* Gives the log if it has the summary of this store, or else a copy with one, in the reader's arena. */
const ag_listed_log *ag_with_summary(const ag_listed_log *log, const ag_app_reader *app);
