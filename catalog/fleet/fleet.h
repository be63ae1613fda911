/* Sums up many applications from the listing alone: it opens no log and no store. */
#pragma once

#include "catalog/listing/outcome.h"
#include "schemas/fleet.h"

typedef struct {
    ag_str user, job,
        name;         /* Any may be absent. A job asks for its trend, and a name for that of its newest run's job. */
    int64_t from, to; /* These bound the start time, without `to` itself. Either may be AG_NONE. */
    ag_fleet_sort sort;
    size_t limit; /* It applies to each list. */
    ag_outcome_context outcomes;
} ag_fleet_query;

/* The result is in the arena, and borrows texts from the view. */
ag_fleet ag_aggregate_fleet(const ag_view *view, const ag_fleet_query *query, ag_arena *arena);
