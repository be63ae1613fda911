/* Prices one run, and divides that among its queries, jobs and users. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/cost.h"

/* Each list has at most `limit` parts, and one for the rest. It leaves the team to the caller. */
ag_run_cost ag_read_run_cost(const ag_app_reader *app, const ag_prices *prices, size_t limit);
