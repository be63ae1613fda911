#pragma once

#include "insight/cause/evidence.h"

/* A clause on what suggests that memory ran short on the group's executors, or with no group on the driver. NULL if
 * nothing does. */
const char *ag_memory_hint(const ag_evidence *evidence, const ag_group *group);
