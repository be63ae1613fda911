/* The body of a request, as parameters. */
#pragma once

#include "base/error.h"
#include "schemas/schema.h"

/* Appends the members of a JSON object whose values are scalars or arrays of them, in the arena. An array repeats its
 * key, and null is left out. */
bool ag_json_body_parse(ag_str body, ag_arena *arena, ag_str_map *params, ag_error *err);
