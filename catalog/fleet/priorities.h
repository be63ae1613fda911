/* Ranks what to mend first, by what it would save each month. */
#pragma once

#include "catalog/fleet/selection.h"

/* The result is in the arena, and borrows texts from the view. */
ag_priorities ag_find_priorities(const ag_view *view, const ag_fleet_query *query, ag_arena *arena);
