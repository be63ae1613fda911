/* The listing's entries, one for each path, and how changes to them reach the views and the journal. Only the files
 * that implement listing.h use this. */
#pragma once

#include <stdatomic.h>

#include "catalog/core/journal.h"
#include "catalog/core/options.h"
#include "catalog/listing/details_file.h"
#include "catalog/listing/reports.h"
#include "catalog/listing/views.h"

/* One allocation: this, its logs, its path with a terminator, the record that its other texts point into, and its logs'
 * jobs. */
typedef struct {
    ag_listed_path found;
    ag_str record;
    bool is_marked, is_duplicate_reported;
    ag_listed_log logs[];
} ag_path_entry;

/* A line for the program's log, which is written once the lock has been released. */
typedef struct {
    char *text;
    char *path; /* If set, the warning is dropped unless this still exists. */
} ag_listing_warning;

typedef AG_VEC(ag_listing_warning) ag_listing_warnings;

typedef struct ag_listing {
    const ag_catalog_options *options;
    ag_views views, kept;
    uint64_t kept_stamp; /* This tells whether summaries have come or gone. `writing` guards it. */
    ag_reports *reports;
    ag_map by_path; /* Changes hold both `writing` and `views.lock`, so either will do for reading. */

    pthread_mutex_t writing;
    ag_arena scratch;
    bool is_loaded, is_partial;
    ag_listing_warnings warnings;
    ag_arena unsaved_arena;
    ag_str_list unsaved; /* the records that the journal lacks */
    bool needs_rewrite;  /* The journal lacks more than those. */

    pthread_mutex_t journal_lock;
    ag_journal *journal;
    bool is_journal_failing;

    ag_details_file *details;
    atomic_bool are_details_failing;
} ag_listing;

bool ag_entry_is_kept(const ag_path_entry *entry);
void ag_set_summary(ag_listed_log *log, const ag_summary *summary, int64_t details_id); /* NULL clears it. */

/* Each record is an encoded ag_listed_path. The caller holds `writing`. */
void ag_entries_update_and_unlock(ag_listing *listing, ag_str_list records);

/* Reads what other processes have added to the journal, writes what it lacks, and then publishes a view. While another
 * process holds the journal, the records wait for the next call. */
void ag_entries_sync(ag_listing *listing, int64_t wait_millis);

/* This is the journal's `on_record`, whose context is the listing. */
bool ag_entries_take_record(void *context, size_t number, ag_str record);
