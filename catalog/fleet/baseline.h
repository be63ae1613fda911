/* Finds the run that another is best compared with: the last good one of the same name. */
#pragma once

#include "catalog/listing/outcome.h"

/* Opens the store of a candidate, and returns the run that it shows. NULL ends the search. */
typedef const ag_run *ag_candidate_opener(void *context, const ag_listed_log *log);

/* A log's tail may hide a failure, so candidates are opened in turn, newest first. On success the last one opened is
 * the baseline. If there is none, it sets the error. */
bool ag_find_baseline(ag_outcome_context outcomes, const ag_view *view, const ag_run *later, ag_candidate_opener *open,
                      void *context, ag_error *err);
