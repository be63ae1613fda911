#pragma once

#include "schemas/schema.h"

/* Puts distinct 32-bit ids, given in order of addition, in the order in which Scala's immutable set yields them.
 * Which task Spark names for a maximum that two stages share depends on it. */
void ag_sort_as_scala_set(ag_i64_list ids);
