/* A logged plan as the graph that Spark draws, in time linear in the plan's size. */
#pragma once

#include "replay/event/sql.h"
#include "schemas/sql.h"

/* Lists go into the arena; texts point into the plan. */
ag_plan_graph ag_plan_graph_of(const ag_plan_info *plan, ag_arena *arena);

ag_metric_kind ag_metric_kind_of(ag_str type); /* An unknown type is a sum. */
