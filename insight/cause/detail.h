/* Reads back what the store has on one sighting, fit to be shown. */
#pragma once

#include "insight/cause/clues.h"
#include "insight/cause/diagnosis.h"

/* Adds what it lacks of its job, query, stage and origin. */
void ag_locate(const ag_clues *clues, ag_sighting *seen);

/* Of a sighting that has been located. */
ag_error_place ag_place_of(const ag_clues *clues, const ag_sighting *seen);

/* `group` may be NULL. The sighting has been located. */
ag_error_detail ag_detail_of(const ag_clues *clues, ag_error_kind kind, const ag_group *group, const ag_sighting *seen);
