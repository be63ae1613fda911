/* Reads back what the store has on one occurrence of an error. */
#pragma once

#include "insight/cause/run_errors.h"

/* Fills in the occurrence's job, query, stage and origin. The other functions here need that. */
void ag_locate(const ag_run_errors *errors, ag_occurrence *seen);

ag_error_place ag_place_of(const ag_run_errors *errors, const ag_occurrence *seen);

/* `group` may be NULL. */
ag_error_detail ag_detail_of(const ag_run_errors *errors, ag_error_kind kind, const ag_group *group,
                             const ag_occurrence *seen);

/* Returns the line that tells most, cut to size. */
ag_str ag_message_of(const ag_error_text *error, ag_arena *arena);
