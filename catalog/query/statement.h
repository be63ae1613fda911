/* What the parts of a running statement share: its limits, the runs that it may see, and where their rows are. */
#pragma once

#include "base/map.h"
#include "catalog/core/sqlite.h"
#include "catalog/query/input.h"

/* What a row belongs to: one attempt, or in the table `runs` all of an application's, newest first. */
typedef struct {
    int64_t order; /* This is first, for sorting. */
    const ag_listed_app *app;
    uint32_t first, count;
} ag_owner;

static inline const ag_listed_log *ag_owner_log(const ag_owner *owner, size_t place)
{
    return owner->app->logs[owner->first + place];
}

typedef struct {
    ag_owner *items;
    size_t count;
} ag_owners;

typedef struct {
    const ag_listed_log *log;
    ag_app_reader app; /* It has no reader until it has been opened. */
    ag_details *details;
} ag_wanted_store;

typedef struct {
    const ag_query *query;
    ag_error err; /* This is the first reason to stop. */
    ag_budget budget;
    int64_t deadline;
    uint64_t salt; /* It keeps addresses out of row ids. */
    ag_arena arena;
    ag_details_reader details;
    ag_standings standings;
    sqlite3 *plain_db; /* It has SQLite's own functions, and is opened when one is needed. */

    ag_wanted_store stores[AG_MAX_QUERY_STORES];
    size_t store_count;
    bool lacks_stores; /* Some of those were not open, so the statement has to run again. */

    const ag_listed_app *latest; /* A join most often asks for the run whose row it has just read. */

    /* The rest is private, and each is made at its first use. */
    ag_owners runs, attempts;
    ag_map app_of_id;
    AG_VEC(const ag_listed_app *) masked_apps; /* Their ids hold secrets, so several may look the same. */
    ag_map literals;
    bool has_ids, has_literals;
} ag_statement;

/* False once the statement has failed, used up its time or memory, or lost its client. `err` then says which. */
bool ag_statement_may_go_on(ag_statement *statement);

/* Gives the runs that have this id, or all if it is absent. They are applications, or else single attempts.
 * `found` has the room for a search by id, and must be freed. */
typedef AG_VEC(ag_owner) ag_found_owners;
ag_owners ag_find_owners(ag_statement *statement, ag_str id, bool are_applications, ag_found_owners *found);

/* Gives NULL if the store is not open yet, and notes that it is wanted. */
const ag_app_reader *ag_store_for(ag_statement *statement, const ag_listed_log *log);

/* An attempt's rows, until the next call. One without a summary has them only if the statement quotes its id. */
ag_str ag_detail_rows(ag_statement *statement, const ag_listed_log *log, ag_detail_table table);

void ag_statement_free(ag_statement *statement);
