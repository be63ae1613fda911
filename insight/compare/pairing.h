/* Finds the counterparts of one run's queries and stages in another, in linear time. */
#pragma once

#include "insight/compare/parts.h"

/* Sets `partner` on both sides. A query's stages find partners only among those of its own partner. */
void ag_pair_parts(ag_run_parts *before, ag_run_parts *after);

ag_likeness ag_likeness_of(const ag_part *part); /* to its partner */
