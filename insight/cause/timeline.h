#pragma once

#include "insight/cause/verdict.h"

/* Lists the few moments that matter, oldest first. The groups must have their roles, and be sorted by importance.
 * `cause` may be NULL. */
ag_timeline_entry_list ag_error_timeline(const ag_run_errors *errors, const ag_judgement *judgement,
                                         const ag_root_cause *cause);
