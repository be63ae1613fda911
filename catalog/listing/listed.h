/* The listing's records, as readers see them. They never change. */
#pragma once

#include "catalog/savepoint/directory.h"
#include "schemas/details.h"
#include "schemas/listing.h"

typedef struct {
    ag_str id;
    int64_t end_time; /* This is the newest attempt's end, or -1 if that attempt is not complete. */
    size_t attempt_count, log_count;
    bool is_in_view, is_retired; /* These are private to views.c. */
    /* The attempts come first, newest first. Duplicate logs of the same attempts follow. */
    const ag_listed_log *logs[];
} ag_listed_app;

/* All that is kept of a run besides the head of its log. */
typedef struct {
    ag_ending ending;
    ag_str usage; /* an encoded ag_usage */
    ag_details details;
} ag_summary;

/* All applications at one moment, in Spark's order: by end time and then by id, both descending. */
typedef struct ag_view {
    const ag_listed_app **items;
    size_t count;
    uint64_t version;             /* This rises with every change. */
    uint64_t complete_version;    /* This rises only when a complete log is added. */
    uint64_t departures;          /* This counts the logs that have left the listing. */
    bool is_partial;              /* The first scan is still going on. */
    const ag_listed_app **by_job; /* This is the index for ag_earlier_runs. It covers the whole listing. */
    size_t by_job_count;
    const struct ag_view *kept; /* These are the attempts whose logs have been cleaned away. It may be NULL. */
} ag_view;

/* Gives the view with the kept attempts among the others, for whatever needs no log. It lasts as long as the view,
 * which must be the listing's own. Its first use takes time in proportion to its size. */
const ag_view *ag_view_with_kept(const ag_view *view);

typedef struct {
    const ag_listed_app **items;
    size_t count;
} ag_job_runs;

/* Returns the applications of a job that started before a time, newest first, by two binary searches. An application
 * counts with its newest attempt, logs[0]. They include those that a caller may not view. An absent job has none. */
ag_job_runs ag_earlier_runs(const ag_view *view, ag_str job, int64_t before);

static inline bool ag_same_attempt_id(ag_str a, ag_str b)
{
    return !a.ptr == !b.ptr && ag_str_eq(a, b);
}

/* Gives the log that is served for the attempt, or NULL. The application may be NULL. */
static inline const ag_listed_log *ag_attempt_of(const ag_listed_app *app, ag_str attempt_id)
{
    for (size_t i = 0; app && i < app->attempt_count; i++)
        if (ag_same_attempt_id(app->logs[i]->head.attempt_id, attempt_id))
            return app->logs[i];
    return NULL;
}

/* Complete as Spark has it: the log has its final name and an end event. */
static inline bool ag_log_is_complete(const ag_listed_log *log)
{
    return !log->in_progress && log->summary.end_time != AG_NONE;
}

/* Whether the log is a savepoint's copy. */
static inline bool ag_log_is_saved(const ag_listed_log *log)
{
    return ag_str_ends(log->path, AG_SAVED_LOG_SUFFIX);
}
