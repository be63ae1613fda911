#pragma once

#include "insight/cause/run_errors.h"

/* Groups the errors of task attempts and of lost executors. */
void ag_gather_task_errors(ag_run_errors *errors);
