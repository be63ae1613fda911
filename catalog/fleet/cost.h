/* The operator's prices and teams, and what they make of a listed run. */
#pragma once

#include "base/error.h"
#include "schemas/cost.h"
#include "schemas/listing.h"

/* These two set the rules for the whole process, before it starts a thread.
 * A price has the form [LABEL=VALUE:]RESOURCE=AMOUNT. `currency` may be NULL. */
bool ag_set_prices(const char *const *prices, size_t count, const char *currency, ag_error *err);
bool ag_set_team_labels(const char *const *names, size_t count, ag_error *err);

ag_prices ag_prices_of(const ag_listed_log *log);
ag_str ag_currency(void); /* It may be absent. */

/* Gives the first of the team labels that the run has, or an absent text. */
ag_str ag_team_of(const ag_listed_log *log);

/* Gives what an attempt's executors and driver held, with its cost if there are prices. The result is in the arena.
 * It is NULL if the log has no summary, or does not show what was held. */
ag_charge *ag_charge_of(const ag_listed_log *log, ag_arena *arena);
