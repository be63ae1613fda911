#pragma once

#include "insight/cause/verdict.h"

/* The few moments that matter, oldest first. The groups have their roles, and are in the order of weight.
 * `cause` may be NULL. */
ag_timeline_entry_list ag_tell_timeline(const ag_clues *clues, const ag_judgement *judgement,
                                        const ag_root_cause *cause);
