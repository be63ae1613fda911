/* Which applications a question about the fleet is about. */
#pragma once

#include "catalog/listing/outcome.h"
#include "schemas/fleet.h"

typedef struct {
    /* Any may be absent. A job asks for its trend, and a name for that of its newest run's job. */
    ag_str user, job, name, team;
    int64_t from, to; /* These bound the start time, without `to` itself. Either may be AG_NONE. */
    ag_fleet_sort sort;
    size_t limit; /* It applies to each list. */
    ag_outcome_context outcomes;
} ag_fleet_query;

/* Whether the application passes the filters but for `from` and `name`, and so belongs to its job's history. */
bool ag_fleet_query_reaches(const ag_fleet_query *query, const ag_listed_log *newest);
bool ag_fleet_query_selects(const ag_fleet_query *query, const ag_listed_log *newest);
