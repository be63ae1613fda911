/* What a caller gives to a query, and the limits on it. */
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
