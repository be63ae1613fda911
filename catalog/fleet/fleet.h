/* Sums up many applications from the listing alone: it opens no log and no store. */
#pragma once

#include "catalog/listing/listing.h"
#include "schemas/fleet.h"

typedef struct {
    ag_str user, name; /* either may be absent; a name also brings its trend */
    int64_t from, to;  /* of the start; `to` is not included, and either may be AG_NONE */
    ag_fleet_sort sort;
    size_t limit; /* of each list */
    int64_t abandoned_before;
} ag_fleet_query;

/* The answer is in the arena, and has texts of the view. */
ag_fleet ag_aggregate_fleet(const ag_view *view, const ag_fleet_query *query, ag_arena *arena);
