/* Sorts errors into a bounded number of groups. */
#pragma once

#include "insight/cause/run_errors.h"

/* The limit for tasks is lower, so that the error of a failed job still gets a group of its own. */
enum { AG_TASK_GROUP_LIMIT = 200, AG_GROUP_LIMIT = 500 };

/* Groups by kind and pattern. Past the limit it goes by the exception's name, and later still it uses one group. */
ag_group *ag_group_of(ag_run_errors *errors, const ag_error_digest *error, size_t limit);

/* Gives the group for those errors of `base` that turn out to be of another kind, or to have this cause. Without a
 * `base`, it gives the one group of the kind. */
ag_group *ag_group_variant(ag_run_errors *errors, const ag_group *base, ag_error_kind kind, ag_group *cause);

void ag_group_add(ag_run_errors *errors, ag_group *group, const ag_occurrence *seen);
void ag_group_add_host(ag_group *group, const ag_known_executor *executor);
void ag_drop_empty_groups(ag_run_errors *errors);

const ag_group *ag_first_cause(const ag_group *group); /* A group that is no symptom is its own cause. */

/* Whether its first error came when the context was already shutting down. */
bool ag_follows_shutdown(const ag_run_errors *errors, const ag_group *group);

/* Keeps the lowest few ids. */
void ag_sample_add(ag_id_sample *sample, int64_t id, ag_arena *arena);
