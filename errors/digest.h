/* Reduces an error to the few numbers by which it is grouped. A replay stores them with each failed task. */
#pragma once

#include "errors/classify.h"
#include "schemas/task.h"

ag_error_digest ag_digest_error(const ag_error_text *error);

/* Errors with equal keys are one group. */
int64_t ag_error_key(const ag_error_digest *digest);

uint64_t ag_pattern_hash(ag_str line);
ag_str ag_exception_name(ag_str line);
