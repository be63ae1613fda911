/* What each team and user held in each month. */
#pragma once

#include "catalog/fleet/selection.h"

/* Sorts by month, team and user. The result is in the arena, and borrows texts from the view. */
ag_chargeback_list ag_charge_back(const ag_view *view, const ag_fleet_query *query, ag_arena *arena);
