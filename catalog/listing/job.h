/* Names the recurring job that a run belongs to, from the head of its log alone. */
#pragma once

#include "base/error.h"
#include "schemas/replay.h"

/* Sets the rules for the whole process, before it starts a thread. Each has the form REGEX=JOB. */
bool ag_set_job_rules(const char *const *rules, size_t count, ag_error *err);

/* Returns the job in the arena: USER/NAME/PROGRAM, unless a setting of the run or a rule names it. The result is absent
 * for a run that belongs to no job, such as a shell's. The head is masked already. */
ag_str ag_job_of(const ag_log_head *head, ag_arena *arena);
