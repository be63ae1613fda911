/* Finds an operator's metrics by name. */
#pragma once

#include "insight/plan/operator.h"

/* Gives NULL if the metric was never reported. */
const ag_metric_value *ag_named_value(const ag_plan *plan, const ag_operator *op, const char *name);

bool ag_metric_is(const ag_plan_metric *metric, const char *name);

/* Sums over the partitions, each counted once, unless the metric is a maximum or a minimum. */
int64_t ag_metric_total(const ag_plan_metric *metric, const ag_metric_value *value);
double ag_named_total(const ag_plan *plan, const ag_operator *op, const char *name); /* Gives 0 if there is none. */

/* Fills in what the operator's own metrics say. */
ag_operator_work ag_work_of(const ag_plan *plan, const ag_operator *op);
