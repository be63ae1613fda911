/* Lost executors, and the errors that follow from a loss or lead to one. */
#pragma once

#include "insight/cause/evidence.h"

ag_suspect *ag_suspect_named(ag_evidence *evidence, ag_str id, ag_str host);

/* Reads the executors that were removed. One that was released counts as lost only once something fails for it. */
void ag_gather_losses(ag_evidence *evidence);

/* The group of any error, in view of the losses. Sets seen->executor if the error blames another than its own. */
ag_group *ag_blame(ag_evidence *evidence, const ag_error_text *error, ag_sighting *seen, size_t group_limit);

/* Once all tasks are read: ties losses to the memory errors that came just before them. */
void ag_link_losses(ag_evidence *evidence);
