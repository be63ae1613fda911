#pragma once

#include "insight/core/executions.h"

/* With their metrics in Spark's words, and in its order: the last node first. */
ag_shown_node_list ag_show_nodes(const ag_measured_plan *plan, ag_arena *arena);
