/* Divides a run among its queries, jobs or users, by the task time of their stages. */
#pragma once

#include "insight/findings/stats.h"
#include "schemas/cost.h"

typedef enum { AG_BY_QUERY, AG_BY_JOB, AG_BY_USER } ag_division;

/* Gives at most `limit` parts, the largest first, and then one for the rest if there is any. The shares add up to 1.
 * The users are those of Connect and Thrift operations. It leaves the charges zero. */
ag_cost_part_list ag_divide_run(const ag_run_stats *stats, ag_division by, size_t limit, ag_arena *arena);
