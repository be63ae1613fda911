#pragma once

#include "insight/cause/run_errors.h"

/* Words what suggests that memory ran short on the group's executors, or without a group on the driver. Gives NULL if
 * nothing does. */
const char *ag_memory_hint(const ag_run_errors *errors, const ag_group *group);
