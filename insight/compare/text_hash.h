/* Hashes of texts that ignore the parts which change from run to run. Each hash continues from `previous`. */
#pragma once

#include "base/str.h"

/* Leaves out UUIDs, addresses of objects, and the ids of expressions, plans and lambdas. */
uint64_t ag_hash_without_ids(ag_str text, uint64_t previous);

/* Leaves out every digit as well, and with them dates and line numbers. */
uint64_t ag_hash_without_numbers(ag_str text, uint64_t previous);

uint64_t ag_hash_number(uint64_t number, uint64_t previous);

/* Returns the length of the UUID that the text starts with, or 0. */
size_t ag_uuid_length(ag_str text);
