/* Runs one SQL statement over the listed runs.
 *
 * Each statement gets an SQLite connection of its own to an empty database in memory. Its tables are virtual, and give
 * only masked rows of the view that the caller passes in. So there is nothing else that a statement could read, and
 * nothing that it could change. */
#pragma once

#include "catalog/listing/outcome.h"
#include "insight/core/app_reader.h"
#include "schemas/query.h"
#include "schemas/result.h"

enum {
    AG_MAX_QUERY_LENGTH = 32 << 10,
    AG_MAX_QUERY_ROWS = 1000 * 1000,
    AG_MAX_QUERY_MEMORY = 128 << 20,
    AG_MAX_QUERY_VALUE = 1 << 20,
    AG_MAX_QUERY_STORES = 32,
};

typedef struct {
    ag_str sql;
    int64_t limit;   /* It stops after so many rows, unless this is AG_NONE. */
    int64_t timeout; /* These milliseconds leave out the wait for stores. */

    const ag_view *view; /* It has only what the caller may view. */
    ag_outcome_context outcomes;

    /* Opens a log's store until the query returns. Without a reader, the query fails: with the error if one was set, or
     * else with AG_UNAVAILABLE once it has asked for every store that it needs. */
    ag_app_reader (*open)(void *caller, const ag_listed_log *log, ag_error *err);
    bool (*may_go_on)(void *caller); /* It is asked every few microseconds, and may be NULL. */
    void *caller;
} ag_query;

/* A wrong statement, or one that goes past a limit, fails with AG_BAD_REQUEST. Free the result in any case. */
bool ag_run_query(const ag_query *query, ag_result *result, ag_error *err);

/* Only compiles a statement, so that a command need not read any log to find a mistake in it. */
bool ag_check_query(ag_str sql, ag_error *err);

/* Says how many of the runs lack their figures and details, in a sentence. It is absent if none does. */
ag_str ag_query_notice(const ag_view *view, ag_arena *arena);

/* The tables and the standard questions, in the arena. */
ag_query_schema ag_describe_tables(ag_arena *arena);
