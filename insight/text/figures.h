#pragma once

#include "schemas/finding.h"

/* Formats a number for people, such as "1,204", "3.5 GiB", "4.2 min", "12x" and "35%". */
const char *ag_figure_text(ag_arena *arena, double value, ag_figure_unit unit);

/* Formats hours or money with three digits or more, such as "0.0421", "3.50" and "1,204". */
const char *ag_amount_text(ag_arena *arena, double amount);

/* Gives "1.20 core-hours, 4.80 GiB-hours, cost 0.0720 USD". The currency may be absent. */
const char *ag_charge_text(ag_arena *arena, const ag_charge *charge, ag_str currency);
