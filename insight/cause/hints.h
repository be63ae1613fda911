#pragma once

#include "insight/cause/clues.h"

/* A clause on what suggests that memory ran short on the group's executors, or with no group on the driver. NULL if
 * nothing does. */
const char *ag_memory_hint(const ag_clues *clues, const ag_group *group);
