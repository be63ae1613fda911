/* The log directories that Spark's settings name, with their names, and which of them are not scanned. */
#pragma once

#include "cli/options/option.h"

/* Adds the directories of the setting as operands. */
void ag_log_directories_take(ag_invocation *invocation);

/* Completes the operands from `first` on by fs.defaultFS, if the setting gave them, and tells the catalog about them.
 * A command that is no server scans a directory that its command line names, whatever the patterns say. */
bool ag_log_directories_apply(ag_invocation *invocation, size_t first, bool is_server, ag_error *err);
