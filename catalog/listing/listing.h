/* What is known of every log, kept in memory and in a journal in the store directory. Any thread may call these.
 *
 * Nothing that a reader is given ever changes: a change makes new records, and the old ones are freed when the views
 * that could reach them have been released. So a reader holds no lock, however slow its client is. */
#pragma once

#include "catalog/core/options.h"
#include "schemas/listing.h"

typedef struct ag_listing ag_listing;

typedef struct {
    ag_str id;
    int64_t end_time; /* of the newest attempt; -1 unless that is complete */
    size_t attempt_count, log_count;
    bool is_in_view, is_retired; /* the listing's own */
    /* The attempts, newest first, and then any logs that lost to another of the same attempt. */
    const ag_listed_log *logs[];
} ag_listed_app;

/* All applications at one moment, in Spark's order: by end time and then by id, both descending. */
typedef struct {
    const ag_listed_app **items;
    size_t count;
    uint64_t version;             /* rises with every change */
    uint64_t complete_version;    /* rises with those that bring a complete log */
    bool is_partial;              /* the first scan is still going on */
    const ag_listed_app **by_job; /* This is the index for ag_earlier_runs. It covers the whole listing. */
    size_t by_job_count;
} ag_view;

typedef struct {
    const ag_listed_app **items;
    size_t count;
} ag_job_runs;

/* Returns the applications of a job that started before a time, newest first, by two binary searches. An application
 * counts with its newest attempt, logs[0]. They include those that a caller may not view. An absent job has none. */
ag_job_runs ag_earlier_runs(const ag_view *view, ag_str job, int64_t before);

/* The options are resolved, and outlive it. With a single log it has no journal. */
ag_listing *ag_listing_new(const ag_catalog_options *options);
void ag_listing_free(ag_listing *listing); /* accepts NULL */
const ag_catalog_options *ag_listing_options(const ag_listing *listing);

const ag_view *ag_listing_view(ag_listing *listing);
void ag_listing_release(ag_listing *listing, const ag_view *view);

/* The caller holds a view, and the result lasts as long, though it may be newer. NULL if there is none.
 * The attempt id must match exactly, so an absent one finds only an attempt without an id. */
const ag_listed_app *ag_listing_app(ag_listing *listing, ag_str app_id);
const ag_listed_log *ag_listing_attempt(ag_listing *listing, ag_str app_id, ag_str attempt_id);
const ag_listed_path *ag_listing_path(ag_listing *listing, ag_str path);

/* The paths with a problem, in order, in the arena. */
ag_unreadable_log_list ag_listing_unreadable(ag_listing *listing, ag_arena *arena);

/* Keeps what a replay of the whole log has found, unless the log has changed since. The usage may come later. */
void ag_listing_note_index(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta, ag_str usage);

/* Whether it is worth computing: never for a listing that is not kept. */
bool ag_listing_lacks_usage(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta);

static inline bool ag_same_attempt_id(ag_str a, ag_str b)
{
    return !a.ptr == !b.ptr && ag_str_eq(a, b);
}

/* Complete as Spark has it: the log has its final name and an end event. */
static inline bool ag_log_is_complete(const ag_listed_log *log)
{
    return !log->in_progress && log->summary.end_time != AG_NONE;
}

#define AG_SAVED_LOG_SUFFIX ".savepoint.zip"

/* Whether the log is a savepoint's copy. */
static inline bool ag_log_is_saved(const ag_listed_log *log)
{
    return ag_str_ends(log->path, AG_SAVED_LOG_SUFFIX);
}

/* For qsort, on pointers to listed logs: the one that was written first comes first. */
int ag_compare_log_ages(const void *left, const void *right);

/* The rest is for the scanner. */

/* Reads the journal at first, and later the summaries that other processes have added to it. */
void ag_listing_load(ag_listing *listing);

/* Each record is an encoded ag_listed_path. Views show all of them or none. */
void ag_listing_update(ag_listing *listing, ag_str_list records);
void ag_listing_end_first_scan(ag_listing *listing);

/* A walk marks each path that it meets, which is otherwise ag_listing_path, and then takes the others. */
const ag_listed_path *ag_listing_mark(ag_listing *listing, ag_str path);
ag_str_list ag_listing_take_unmarked(ag_listing *listing, ag_arena *arena);
