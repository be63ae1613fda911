/* An SQL execution as Spark shows it. */
#pragma once

#include "insight/core/executions.h"

/* The metrics are in Spark's words, and the last node comes first, as in Spark. */
ag_shown_node_list ag_show_nodes(const ag_measured_plan *plan, ag_arena *arena);

/* Leaves out what Spark's listener forgets; see ag_execution. */
ag_execution ag_as_spark_remembers(ag_execution execution);
