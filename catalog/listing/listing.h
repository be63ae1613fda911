/* What is known of every log, kept in memory and in a journal in the store directory. Any thread may call these.
 *
 * Nothing that a reader is given ever changes: a change makes new records, and the old ones are freed when the views
 * that could reach them have been released. So a reader holds no lock, however slow its client is. */
#pragma once

#include "catalog/core/options.h"
#include "catalog/listing/details_file.h"
#include "catalog/listing/listed.h"

typedef struct ag_listing ag_listing;

/* The options must be resolved, and must outlive the listing. With a single log there is no journal. */
ag_listing *ag_listing_new(const ag_catalog_options *options);
void ag_listing_free(ag_listing *listing); /* accepts NULL */
const ag_catalog_options *ag_listing_options(const ag_listing *listing);

const ag_view *ag_listing_view(ag_listing *listing);
void ag_listing_release(ag_listing *listing, const ag_view *view);

/* The caller holds a view, and the result lasts as long, though it may be newer. NULL if there is none.
 * The attempt id must match exactly, so an absent one finds only an attempt without an id. */
const ag_listed_app *ag_listing_app(ag_listing *listing, ag_str app_id);
const ag_listed_log *ag_listing_attempt(ag_listing *listing, ag_str app_id, ag_str attempt_id);
const ag_listed_app *ag_listing_kept_app(ag_listing *listing, ag_str app_id); /* Its logs have been cleaned away. */
const ag_listed_path *ag_listing_path(ag_listing *listing, ag_str path);

/* Returns the paths that have a problem, sorted, in the arena. */
ag_unreadable_log_list ag_listing_unreadable(ag_listing *listing, ag_arena *arena);

/* As in reports.h. */
bool ag_listing_add_report(ag_listing *listing, const ag_listed_log *log, const ag_exit_report *report, ag_error *err);
const ag_exit_report *ag_listing_report(ag_listing *listing, const ag_listed_log *log);

/* Keeps what a replay of the whole log has found, unless the log has changed since. The summary may be NULL, and come
 * later. */
void ag_listing_note_index(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta,
                           const ag_summary *summary);

ag_details_file *ag_listing_details(ag_listing *listing); /* NULL for a listing that is not kept */

/* Forgets the summaries whose details have been lost, so that they are made again. */
void ag_listing_check_details(ag_listing *listing);

/* Closes a reader of the details. If it found them lost or damaged, this starts their repair and fails with
 * AG_UNAVAILABLE. */
bool ag_listing_end_reading(ag_listing *listing, ag_details_reader *reader, ag_error *err);

/* These two set `was_stored` and `failed_at`, unless the log has changed since. */
void ag_listing_note_store(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta);
void ag_listing_note_failure(ag_listing *listing, const ag_listed_log *log);

/* Whether the usage of this store is worth computing. It never is for a listing that is not kept. */
bool ag_listing_lacks_usage(ag_listing *listing, const ag_listed_log *log, const ag_store_meta *meta);

/* Catches up with the summaries that cleaners have kept, and with those that were deleted. A scan does so too. */
void ag_listing_load_kept(ag_listing *listing);

/* For qsort, on pointers to listed logs: the one that was written first comes first. */
int ag_compare_log_ages(const void *left, const void *right);

/* The rest is for the scanner. */

/* Reads the journal at first, and later the summaries that other processes have added to it. */
void ag_listing_load(ag_listing *listing);
void ag_listing_load_reports(ag_listing *listing); /* Reads only the exit reports that other replicas have taken. */

/* Each record is an encoded ag_listed_path. Views show all of them or none. */
void ag_listing_update(ag_listing *listing, ag_str_list records);
void ag_listing_end_first_scan(ag_listing *listing);

/* A walk marks each path that it meets, and then takes the unmarked ones. Marking returns as ag_listing_path does. */
const ag_listed_path *ag_listing_mark(ag_listing *listing, ag_str path);
ag_str_list ag_listing_take_unmarked(ag_listing *listing, ag_arena *arena);
