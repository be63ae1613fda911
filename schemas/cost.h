/* What was held, and what it costs at the operator's prices. */
#pragma once

#include "schemas/schema.h"

enum { AG_MILLIS_PER_HOUR = 3600 * 1000 };

/* Memory counts the heap, overhead, off-heap and Python memory that were asked for. `cost` is absent without prices. */
#define AG_CHARGE_FIELDS(X)                      \
    X(core_hours, "coreHours", number, 0)        \
    X(memory_hours, "memoryGibHours", number, 0) \
    X(gpu_hours, "gpuHours", number, 0)          \
    X(cost, "cost", f64_ref, AG_OPTIONAL | AG_DERIVED)
AG_DECLARE(charge, AG_CHARGE_FIELDS);

/* Each is for one hour, and absent if the operator gave none. */
#define AG_PRICES_FIELDS(X)                \
    X(core, "core", f64_ref, AG_OPTIONAL)  \
    X(memory, "gib", f64_ref, AG_OPTIONAL) \
    X(gpu, "gpu", f64_ref, AG_OPTIONAL)    \
    X(currency, "currency", str, AG_OPTIONAL)
AG_DECLARE(prices, AG_PRICES_FIELDS);

/* Adds a share of `more`, and of its cost if it has one. */
void ag_charge_add(ag_charge *sum, const ag_charge *more, double share, ag_arena *arena);

/* Gives the charge with its cost. A resource without a price costs nothing, unless none has one. */
ag_charge ag_priced(ag_charge charge, const ag_prices *prices, ag_arena *arena);

/* Gives what to rank charges by: the cost, or without one the core-hours. */
static inline double ag_charge_weight(const ag_charge *charge)
{
    return charge->cost ? *charge->cost : charge->core_hours;
}

/* In local mode the one process counts as an executor, and the driver holds nothing. */
#define AG_HOLDINGS_FIELDS(X)            \
    X(executors, "executors", charge, 0) \
    X(driver, "driver", charge, 0)
AG_DECLARE(holdings, AG_HOLDINGS_FIELDS);

ag_charge ag_total_held(const ag_holdings *holdings);

/* A query, a Spark job or a user. Its `share` of the run is that of the core time that tasks used, so it bears that
 * share of the idle time and of the driver too. A part without `id` or `user` is all that is not listed. */
#define AG_COST_PART_FIELDS(X)                        \
    X(id, "id", i64, AG_OPTIONAL)                     \
    X(user, "user", str, AG_OPTIONAL | AG_IDENTIFIER) \
    X(name, "name", str, 0)                           \
    X(share, "share", number, 0)                      \
    X(charge, "charge", charge, AG_FLAT)
AG_DECLARE(cost_part, AG_COST_PART_FIELDS);

/* `tasks`, `idle` and `driver` add up to `total`, and so does each list, which has the dearest first. Where the log
 * does not show what was held, there is only a `reason`. `unpriced` names what was held but has no price. */
#define AG_RUN_COST_FIELDS(X)                    \
    X(team, "team", str, AG_OPTIONAL)            \
    X(prices, "prices", prices, 0)               \
    X(unpriced, "unpriced", str_list, 0)         \
    X(reason, "reason", str, AG_OPTIONAL)        \
    X(total, "total", charge_ref, AG_OPTIONAL)   \
    X(tasks, "tasks", charge_ref, AG_OPTIONAL)   \
    X(idle, "idle", charge_ref, AG_OPTIONAL)     \
    X(driver, "driver", charge_ref, AG_OPTIONAL) \
    X(queries, "queries", cost_part_list, 0)     \
    X(jobs, "jobs", cost_part_list, 0)           \
    X(users, "users", cost_part_list, 0)
AG_DECLARE(run_cost, AG_RUN_COST_FIELDS);
