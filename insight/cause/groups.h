/* Sorts errors into a bounded number of groups. */
#pragma once

#include "insight/cause/clues.h"

/* Errors that failed work may still open groups when tasks have used up their share. */
enum { AG_TASK_GROUP_LIMIT = 200, AG_GROUP_LIMIT = 500 };

/* By its kind and its telling line's pattern. Past the limit, by its exception's name; and further on, all in one. */
ag_group *ag_group_of(ag_clues *clues, const ag_error_text *error, size_t limit);

/* Those of a group's errors that turn out to be of another kind, or to have this cause. With no `base`, it is the one
 * group of the kind. */
ag_group *ag_group_variant(ag_clues *clues, const ag_group *base, ag_error_kind kind, ag_group *cause);

void ag_group_add(ag_clues *clues, ag_group *group, const ag_sighting *seen);
void ag_group_add_host(ag_group *group, const ag_suspect *executor);
void ag_drop_empty_groups(ag_clues *clues);

const ag_group *ag_first_cause(const ag_group *group); /* itself, unless it is a symptom */

/* Whether its first error came when the context was already shutting down. */
bool ag_follows_shutdown(const ag_clues *clues, const ag_group *group);

uint64_t ag_pattern_hash(ag_clues *clues, ag_str line);
ag_str ag_exception_name(ag_str line);

/* Keeps the lowest few ids. */
void ag_sample_add(ag_id_sample *sample, int64_t id, ag_arena *arena);
