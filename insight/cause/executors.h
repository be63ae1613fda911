/* Lost executors, and the errors that follow from a loss or lead to one. */
#pragma once

#include "insight/cause/run_errors.h"

ag_known_executor *ag_find_executor(ag_run_errors *errors, ag_str id, ag_str host);

/* Reads the executors that were removed. One that was released counts as lost only once something fails for it. */
void ag_gather_losses(ag_run_errors *errors);

/* Gives an error its group, in view of the losses. Sets seen->executor if another executor is to blame. The text is
 * needed only if it may name one. */
ag_group *ag_blame(ag_run_errors *errors, const ag_error_digest *digest, const ag_error_text *error,
                   ag_occurrence *seen, size_t group_limit);
bool ag_may_name_executor(const ag_error_digest *digest);

/* Ties losses to the memory errors that came just before them. Call it once all tasks are read. */
void ag_link_losses(ag_run_errors *errors);
