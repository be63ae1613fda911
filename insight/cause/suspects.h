/* Lost executors, and the errors that follow from a loss or lead to one. */
#pragma once

#include "insight/cause/clues.h"

ag_suspect *ag_suspect_named(ag_clues *clues, ag_str id, ag_str host);

/* Reads the executors that were removed. One that was released counts as lost only once something fails for it. */
void ag_gather_losses(ag_clues *clues);

/* The group of any error, in view of the losses. Sets seen->executor if the error blames another than its own. */
ag_group *ag_blame(ag_clues *clues, const ag_error_text *error, ag_sighting *seen, size_t group_limit);

/* Once all tasks are read: ties losses to the memory errors that came just before them. */
void ag_link_losses(ag_clues *clues);
