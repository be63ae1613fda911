#pragma once

#include "schemas/finding.h"

/* Formats a number for people, such as "1,204", "3.5 GiB", "4.2 min", "12x" and "35%". */
const char *ag_figure_text(ag_arena *arena, double value, ag_figure_unit unit);
