/* Sums up many applications from the listing alone: it opens no log and no store. */
#pragma once

#include "catalog/fleet/selection.h"

/* The result is in the arena, and borrows texts from the view. */
ag_fleet ag_aggregate_fleet(const ag_view *view, const ag_fleet_query *query, ag_arena *arena);
