/* Hashes of texts, without what drifts from run to run. Each continues from `previous`. */
#pragma once

#include "base/str.h"

/* Leaves out UUIDs, addresses of objects, and the ids of expressions, plans and lambdas. */
uint64_t ag_hash_without_ids(ag_str text, uint64_t previous);

/* Leaves out every digit as well, and with them dates and line numbers. */
uint64_t ag_hash_without_numbers(ag_str text, uint64_t previous);

uint64_t ag_hash_number(uint64_t number, uint64_t previous);

size_t ag_uuid_length(ag_str text); /* of the one that the text starts with, or 0 */
