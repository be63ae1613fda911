/* The outcomes and costs of the listed runs, for /metrics. Adding them up takes a pass over the listing, which is too
 * long for the event loop, so a thread of its own keeps the text ready. */
#pragma once

#include "catalog/catalog.h"

typedef struct ag_run_metrics ag_run_metrics;

/* Teams come from logs, so without `names_teams` all runs count as of none. NULL on failure. */
ag_run_metrics *ag_run_metrics_start(ag_catalog *catalog, bool names_teams, ag_error *err);
void ag_run_metrics_free(ag_run_metrics *self); /* It accepts NULL. */

/* Appends the latest figures. There are none until the first scan has ended. */
void ag_run_metrics_print(ag_run_metrics *self, ag_buf *out);
