/* Prices one run, and divides that among its queries, jobs and users. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/cost.h"

/* Gives resource hours alone. Each list has at most `limit` parts, and one for the rest. */
ag_run_cost ag_read_run_cost(const ag_app_reader *app, size_t limit);

void ag_price_run_cost(ag_run_cost *cost, ag_prices prices, ag_arena *arena);
