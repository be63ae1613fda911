/* Values of any schema type, compared by walking the type. */
#pragma once

#include "schemas/schema.h"

/* Absent and empty texts differ, and so do 0.0 and -0.0. */
bool same_value(const ag_type *type, const void *a, const void *b);
